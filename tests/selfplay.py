"""What the tests of training share."""

import dataclasses
import time

import numpy as np

from rummy500.agents import load_agent
from rummy500.agents.moves import offsets_of
from rummy500.train.collect.batch import Batch
from rummy500.train.collect.games import Opponent, TrainingGames


def played_games(rules, steps, on_rewards=lambda games, rewards: None):
    """200 games of self-play in which Svær has made the learner's moves."""
    games = TrainingGames(rules, [Opponent(None, 200)], seed=4)
    agent = load_agent("svaer", 0)
    for _ in range(steps):
        on_rewards(games, games.advance())
        games.arena.play(games.waiting, agent.act_decisions(games.arena.decisions(games.waiting)))
    on_rewards(games, games.advance())
    return games


def batch_of(counts, first=0):
    """Decisions with so many moves. Every array holds the number of its row's decision, from `first` on."""
    numbers = np.arange(first, first + len(counts))
    arrays = {field.name: numbers for field in dataclasses.fields(Batch)}
    per_move = np.repeat(numbers, counts)
    arrays |= dict.fromkeys(("actions", "moves", "scores"), per_move)
    return Batch(**arrays | {"offsets": offsets_of(np.array(counts)), "notes": {"kept": per_move}})


def wait_for(path, process, seconds=300):
    deadline = time.monotonic() + seconds
    while not path.exists():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            raise AssertionError(f"{path} never came")
        time.sleep(0.05)
