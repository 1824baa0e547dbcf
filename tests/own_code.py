"""A user's networks, learners and agents, on public names alone."""

import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from rummy500.env import ACTION_COUNT


class Net(nn.Module):
    def __init__(self, move_size, state_size, width=8):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(move_size + state_size, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, moves, state, rows):
        return self.layers(torch.cat([moves, state[rows]], dim=1))


class ReadsEverything(nn.Module):
    history_length = 5

    def __init__(self, move_size, state_size, observation_size):
        super().__init__()
        self.table = nn.Sequential(nn.Linear(observation_size, 8), nn.BatchNorm1d(8), nn.Dropout(0.1))
        self.past = nn.Embedding(ACTION_COUNT + 1, 8)
        self.move = nn.Linear(move_size, 8)

    def forward(self, moves, state, rows, observation, history):
        assert history.shape == (len(state), 5, 2)
        context = self.table(observation) + self.past(history[..., 1] + 1).mean(dim=1)
        return (self.move(moves) * context[rows]).sum(dim=1)


class Breaks(Net):
    """Goes wrong once it has been trained."""

    def __init__(self, move_size, state_size, how):
        super().__init__(move_size, state_size)
        self.how = how
        self.steps = 0

    def forward(self, moves, state, rows):
        self.steps += self.training
        scores = super().forward(moves, state, rows)
        if self.steps <= 3:
            return scores
        return {"shape": lambda: scores[:-1], "nan": lambda: scores / 0 * 0, "raise": lambda: 1 // 0}[self.how]()


class Reinforce:
    def __init__(self, settings, scale=1.0):
        self.scale = scale

    def choose(self, batch, rng):
        return batch.argmax(batch.scores + rng.gumbel(size=len(batch.scores)))

    def losses(self, policy, batch, progress):
        log_probs = batch.log_softmax(policy(batch))[batch.chosen]
        return {"policy": -self.scale * (log_probs * torch.as_tensor(batch.advantages)).mean()}


class Sloppy(Reinforce):
    def __init__(self, how):
        self.how = how
        self.scale = float("nan") if how == "nan" else 1.0

    def choose(self, batch, rng):
        choice = super().choose(batch, rng)
        return {"short": choice[1:], "actions": batch.actions[batch.chosen] + 50}.get(self.how, choice)

    def losses(self, policy, batch, progress):
        losses = super().losses(policy, batch, progress)
        return {"vector": {"policy": policy(batch)}, "detached": {"policy": torch.zeros(())}}.get(self.how, losses)


class Lowest:
    def __init__(self, place=0):
        self.place = place

    def act(self, view):
        return view.legal_actions()[self.place]


class Highest:
    def act_decisions(self, decisions):
        return decisions.actions[decisions.offsets[1:] - 1]


class Cheats:
    def act_decisions(self, decisions):
        return np.full(len(decisions), ACTION_COUNT - 2)


class Raises:
    def act(self, view):
        raise KeyError("lost")


class Hangs:
    """Says in a file that it has been asked."""

    def act(self, view):
        Path("asked").touch()
        time.sleep(3600)
