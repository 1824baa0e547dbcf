"""Agents and their errors go to a new process, as a `spawn` pool sends them."""

import multiprocessing
import operator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from rummy500.agents import Decisions, PolicyAgent, SlotAgent, load_agent
from rummy500.agents.adapter import Adapter, AgentError
from rummy500.env import Game

SAMPLES = Path(__file__).parents[1] / "data" / "formats"
NAMES = ["random", "svaer", "champion-v1", "champion-v2", "search:32", "search:32:champion-v1"]
WEIGHTS = [SAMPLES / "run-1", SAMPLES / "weights-1-plain.safetensors"]
SECONDS = 300  # The other process may have to compile.


def first_allowed(_observations, masks):
    return masks.argmax(axis=-1)


def thirty_decisions():
    game = Game(seed=3)
    agent = load_agent("let", 3)
    views = []
    for _ in range(30):
        views.append(game.view())
        game.apply(agent.act(views[-1]))
    return Decisions.from_views(views)


@pytest.mark.slow
def test_every_agent_plays_the_same_there_and_its_error_comes_back(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])  # So that the new process can import `first_allowed`.
    agents = [load_agent(name, 1) for name in (*NAMES, *WEIGHTS)]
    agents += [SlotAgent(first_allowed, features=2), PolicyAgent(first_allowed)]
    decisions = thirty_decisions()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for agent in agents:
            there = pool.submit(agent.act_decisions, decisions).result(SECONDS)
            assert list(there) == list(agent.act_decisions(decisions))
        view = decisions.views()[-1]
        champion = load_agent("champion-v1")
        assert pool.submit(champion.advise, view).result(SECONDS) == champion.advise(view)
        failing = Adapter(PolicyAgent(operator.matmul), "Mine")
        with pytest.raises(AgentError, match="The agent Mine raised ValueError"):
            pool.submit(failing.act, view).result(SECONDS)
