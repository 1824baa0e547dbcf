"""A run's first checkpoint. Everything that can be refused is tried here, before the run's folder is made."""

from rummy500.agents.names import named_weights
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import Weights, with_features
from rummy500.env import Game, Rummy500Error
from rummy500.eval.arena.seating import seated
from rummy500.train.learn.checked import CheckedLearner
from rummy500.train.learn.model import Model
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import Config
from rummy500.train.run.update import agent_of, load_opponents
from rummy500.train.run.user_code import UserCode
from rummy500.train.settings import Settings


def first_checkpoint(config: Config, code: UserCode) -> Checkpoint:
    settings = config.settings
    with code.seeded(config, settings.seed):
        load_opponents(config, code, seed=0)
        seated(code.agent(settings.judge.strip()), config.tables[0], 0, code.network)
        _require_one_lambda(settings, CheckedLearner(settings, code.learner))
        model = Model(config.design, config.tables, code.network, settings.seed)
        if settings.init:
            model.load(_initial_weights(config))
        weights = model.weights()
        if code.network:
            for rules in config.tables:
                agent_of(weights, code).policy(Game(rules, seed=0).view())
    return Checkpoint(config, weights)


def _require_one_lambda(settings: Settings, learner: CheckedLearner) -> None:
    if settings.gae_lambda not in (learner.gae_lambda, Settings.gae_lambda):
        raise Rummy500Error(
            f"gae_lambda is {settings.gae_lambda}, but the {learner.title} has its own of {learner.gae_lambda}. "
            "Leave out the setting."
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
