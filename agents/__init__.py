"""Agents: the interface, the baselines, the trained champion and search. None of them needs torch."""

from rummy500.agents.decisions import Decisions
from rummy500.agents.features.packed import MoveFeatures, batch_move_features, move_features
from rummy500.agents.interface import Agent, BatchAgent, PolicyAgent
from rummy500.agents.names import load_agent
from rummy500.agents.slots import SlotAgent
from rummy500.agents.text.agent import TextAgent
from rummy500.agents.trained.advice import Advice

__all__ = [
    "Advice",
    "Agent",
    "BatchAgent",
    "Decisions",
    "MoveFeatures",
    "PolicyAgent",
    "SlotAgent",
    "TextAgent",
    "batch_move_features",
    "load_agent",
    "move_features",
]
