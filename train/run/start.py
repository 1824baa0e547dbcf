"""A run's first checkpoint. Everything that can be refused is tried here, before the run's folder is made."""

from rummy500.agents.names import named_weights
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import Weights, with_features
from rummy500.env import Game, Rummy500Error
from rummy500.env.rules import check_playable
from rummy500.eval.arena.seating import seated
from rummy500.train.learn.checked import CheckedLearner
from rummy500.train.learn.model import Model
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import Config, suited_defaults
from rummy500.train.run.update import agent_of, load_opponents
from rummy500.train.run.user_code import UserCode


def first_checkpoint(config: Config, code: UserCode) -> Checkpoint:
    settings = config.settings
    for rules in config.tables:
        check_playable(rules)
    with code.seeded(config, settings.seed):
        load_opponents(config, code, seed=0)
        seated(code.agent(settings.judge.strip()), config.tables[0], 0, code.network)
        learner = CheckedLearner(settings, code.learner)
        _refuse_unused(config, learner)
        model = Model(config.design, config.tables, code.network, settings.seed)
        if settings.init:
            model.load(_initial_weights(config))
        weights = model.weights()
        if code.network:
            for rules in config.tables:
                agent_of(weights, code).policy(Game(rules, seed=0).view())
    # A learner's own parameters must start the same in every process.
    return Checkpoint(config, weights, learner=learner.state() if learner.parameters() else None)


def _refuse_unused(config: Config, learner: CheckedLearner) -> None:
    """Settings that were changed from their defaults, but that another setting would make void."""
    settings = config.settings
    defaults = suited_defaults(settings.network, settings.learner, config.tables)
    if settings.gae_lambda not in (learner.gae_lambda, defaults["gae_lambda"]):
        raise Rummy500Error(
            f"gae_lambda is {settings.gae_lambda}, but the {learner.title} has its own of {learner.gae_lambda}. "
            "Leave out the setting."
        )
    if settings.optimizer == "adam" and settings.weight_decay not in (0, defaults["weight_decay"]):
        raise Rummy500Error(
            f"weight_decay is {settings.weight_decay}, but the optimizer is adam, and only muon decays weights. "
            "Change one of them."
        )


def _initial_weights(config: Config) -> Weights:
    name = config.settings.init
    weights = with_features(named_weights(name), config.design.features)
    if weights.design.features != config.design.features:
        raise Rummy500Error(
            f"--init {name} reads version {weights.design.features} of the features, and cannot be given version "
            f"{config.design.features}. Leave out --features."
        )
    if not weights.design.custom:
        Networks(weights).check_rules(config.tables[0])
    return weights
