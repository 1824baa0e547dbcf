"""A run's first checkpoint. Everything that can be refused is tried here, before the run's folder is made."""

import dataclasses

import torch

from rummy500.agents.names import CHAMPION, agent_name, named_weights
from rummy500.agents.plugins import shown_class
from rummy500.agents.trained.champions import CHAMPIONS
from rummy500.agents.trained.weights import Weights, load_weights, with_features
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
    start = named_weights(agent_name(name)) if name.strip().lower() in (CHAMPION, *CHAMPIONS) else load_weights(name)
    start = with_features(start, config.design.features)
    same = start.design.shapes(start.rules[0].players) == config.design.shapes(config.tables[0].players)
    if not same or start.design.features != config.design.features:
        design = dataclasses.asdict(start.design)
        needed = " ".join(f"--{key.replace('_', '-')} {shown_class(str(value))}" for key, value in design.items())
        raise Rummy500Error(f"{name} has another shape. Use {needed}, and for a plain network its --players.")
    return start
