"""Agents: the interface, the baselines, the trained champion and search. None of them needs torch."""

from rummy500.agents.base import Agent, PolicyAgent
from rummy500.agents.names import load_agent

__all__ = ["Agent", "PolicyAgent", "load_agent"]
