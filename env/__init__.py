"""The card game 500: rules, single games, and the PettingZoo and batch environments."""

import gymnasium
import pettingzoo

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.environments.aec import env, raw_env
from rummy500.env.environments.batch import BatchEnv, BatchStep, CompactStep
from rummy500.env.errors import IllegalActionError, NotationError, PositionError, RulesError, Rummy500Error
from rummy500.env.formats.notation import action_id, action_name
from rummy500.env.games.game import Game, View
from rummy500.env.intents.parse import parse_move
from rummy500.env.observations.expand import expand_observation
from rummy500.env.observations.layout import observation_layout
from rummy500.env.records.match import MatchRecord
from rummy500.env.rules import Rules

__all__ = [
    "ACTION_COUNT",
    "BatchEnv",
    "BatchStep",
    "CompactStep",
    "Game",
    "IllegalActionError",
    "MatchRecord",
    "NotationError",
    "PositionError",
    "Rules",
    "RulesError",
    "Rummy500Error",
    "View",
    "action_id",
    "action_name",
    "env",
    "expand_observation",
    "observation_layout",
    "parse_move",
    "raw_env",
]

gymnasium.register(
    "Rummy500-v0",
    entry_point="rummy500.train.gym_env:OneSeatEnv",
    vector_entry_point="rummy500.train.gym_vector:OneSeatVectorEnv",
)
gymnasium.register(
    "Rummy500Moves-v0",
    entry_point="rummy500.train.gym.single:MovesEnv",
    vector_entry_point="rummy500.train.gym.vector:MovesVectorEnv",
)
if hasattr(pettingzoo, "register"):  # From PettingZoo 1.27.
    pettingzoo.register("aec", "rummy500-v0", entry_point="rummy500.env:env")
    pettingzoo.register("aec", "rummy500_moves-v0", entry_point="rummy500.train:moves_env")
