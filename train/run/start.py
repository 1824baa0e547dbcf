"""A run's first checkpoint. Everything that can be refused is tried here, before the run's folder is made."""

import dataclasses

import torch

from rummy500.agents.names import CHAMPION, agent_name
from rummy500.agents.plugins import shown_class
from rummy500.agents.trained.weights import CHAMPIONS, Weights, champion_weights, load_weights, with_features
from rummy500.env import Game, Rummy500Error
from rummy500.eval.arena.seating import seated
from rummy500.train.learn.checked import CheckedLearner
from rummy500.train.learn.model import Model
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import Config
from rummy500.train.run.update import agent_of, load_opponents
from rummy500.train.run.user_code import UserCode


def first_checkpoint(config: Config, code: UserCode) -> Checkpoint:
    settings = config.settings
    load_opponents(config, code, seed=0)
    seated(code.agent(settings.judge.strip()), config.tables[0], 0, code.network)
    CheckedLearner(settings, code.learner)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(settings.seed)
        model = Model(config.design, config.tables, code.network)
    if settings.init:
        model.load(_initial_weights(config))
    weights = model.weights()
    if code.network:
        for rules in config.tables:
            agent_of(weights, code).policy(Game(rules, seed=0).view())
    return Checkpoint(config, weights)


def _initial_weights(config: Config) -> Weights:
    name = config.settings.init
    candidates = [with_features(weights, config.design.features) for weights in _named(name)]
    for start in candidates:
        same = start.design.shapes(start.rules[0].players) == config.design.shapes(config.tables[0].players)
        if same and start.design.features == config.design.features:
            return start
    design = dataclasses.asdict(candidates[0].design)
    needed = " ".join(f"--{key.replace('_', '-')} {shown_class(str(value))}" for key, value in design.items())
    raise Rummy500Error(f"{name} has another shape. Use {needed}, and for a plain network its --players.")


def _named(name: str) -> list[Weights]:
    """`champion` is any version, the newest first, so that settings written for an older one's shape still work."""
    plain = name.strip().lower()
    if plain not in (CHAMPION, *CHAMPIONS):
        return [load_weights(name)]
    version = agent_name(name)
    return [champion_weights(each) for each in (reversed(CHAMPIONS) if plain == CHAMPION else [version])]
