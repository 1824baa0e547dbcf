"""The examples that need no more than the development set-up. `make integrations` runs the others."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch

from rummy500.env import Rules
from rummy500.eval import evaluate

EXAMPLES = Path(__file__).parents[2] / "examples"


def wins_of(script, *flags):
    """In percent, by opponent."""
    command = [sys.executable, EXAMPLES / f"{script}.py", *map(str, flags)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True, timeout=900)
    return {name: float(rate) for rate, name in re.findall(r"won ([\d.]+)% .* against ([\w-]+)", done.stdout)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "steps", "floor"),
    [("selfplay_ppo", 400_000, 30), ("sb3_maskable_ppo", 140_000, 42), ("recurrent_ppo", 140_000, 52)],
)
def test_an_example_learns_in_seconds_and_is_scored(script, steps, floor):
    """Seeds 0 and 1 win 42 and 38, 59 and 49, and 63 and 66%. With about half the steps, most runs fall short."""
    wins = wins_of(script, "--steps", steps, "--matches", 200)
    assert list(wins) == ["svaer", "champion-v1"]
    assert wins["svaer"] > floor


@pytest.mark.slow
@pytest.mark.parametrize("command", ["cards_ppo", "sb3_maskable_ppo --network cards"])
def test_an_example_on_the_cards_trains_and_is_scored(command):
    """They take a minute to beat anybody. That the network learns is tested with our own trainer."""
    assert list(wins_of(*command.split(), "--steps", 1, "--matches", 8)) == ["svaer", "champion-v1"]


@pytest.fixture
def recurrent(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module("recurrent_ppo")


@pytest.fixture
def network(recurrent):
    torch.manual_seed(0)
    space = gymnasium.make("rummy500.env:Rummy500Moves-v0").observation_space
    return recurrent.Network(*recurrent.common.sizes_of(space))


class Witness:
    """Compares the agent's memories with those of agents that each see one seat of one round, and nothing else.

    It tells rounds apart by the views' histories, and does not rely on `new_round`.
    """

    def __init__(self, agent, make_agent, disguise):
        self.agent = agent
        self.make_agent = make_agent
        self.disguise = disguise
        self.alone = {}
        self.rounds = 0
        self.worst = 0.0

    def act_decisions(self, decisions):
        shown = self.disguise(decisions)
        actions = self.agent.act_decisions(shown)
        for index, view in enumerate(decisions.views()):
            key = decisions.game[index], view.seat
            if all(seat != view.seat for seat, _ in view.history):
                self.alone[key] = self.make_agent()
                self.rounds += 1
            self.alone[key].act_decisions(decisions.take(np.array([index])))
            (expected,) = self.alone[key].memories.values()
            kept = self.agent.memories[shown.game[index], shown.seat[index]]
            self.worst = max(self.worst, float((kept - expected).abs().max()))
        return actions


class Muddled:
    """Decisions with one field zeroed, as they look to an agent that overlooks it."""

    def __init__(self, decisions, field):
        self.decisions = decisions
        if field:
            setattr(self, field, np.zeros_like(getattr(decisions, field)))

    def __getattr__(self, name):
        return getattr(self.decisions, name)


@pytest.mark.parametrize("overlooked", [None, "game", "seat", "new_round"])
def test_the_recurrent_agents_memory_never_crosses_to_another_game_seat_or_round(recurrent, network, overlooked):
    """One agent sits at both seats of several matches. With any of the three fields overlooked, its memory crosses."""

    def make_agent():
        return recurrent.RecurrentAgent(network)

    witness = Witness(make_agent(), make_agent, lambda decisions: Muddled(decisions, overlooked))
    evaluate(witness, witness, rules=Rules.preset(max_rounds=2, stall_turns=4, hand_size=4), matches=4, threads=1)
    assert witness.rounds > 8
    assert (witness.worst < 1e-4) == (overlooked is None)


def test_in_training_the_memory_is_cleared_between_episodes_and_replayed_alike(recurrent, network, monkeypatch):
    monkeypatch.setattr(recurrent, "NUM_STEPS", 60)
    envs = recurrent.common.make_envs(8, autoreset_mode="SameStep", history=recurrent.HISTORY)
    rollout, _, _ = recurrent.collect(network, envs, envs.reset(seed=0)[0], torch.zeros(8, recurrent.MEMORY))
    assert rollout.done[:-1].any()
    assert (rollout.memory[1:].any(dim=-1) == ~rollout.done[:-1]).all()
    replayed = []
    network.register_forward_hook(lambda _module, _inputs, outputs: replayed.append(outputs[1]))
    recurrent.ppo_loss(network, rollout, recurrent.advantages_of(rollout))
    assert torch.allclose(replayed[0], rollout.value, atol=1e-5)
