"""A little of everything that a user can do, so that it all gets compiled.

An entry is compiled for the types that it is called with, so the way to compile it is to use it.
`tests/cli/test_compile.py` fails if some entry is not reached from here.
"""

import importlib
import importlib.util
import sys
import tempfile
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from rummy500.agents import Decisions, batch_move_features, load_agent, move_features
from rummy500.agents.features.versions import FEATURE_SETS
from rummy500.agents.trained.weights import CHAMPIONS
from rummy500.env import BatchEnv, Game, Rules, Rummy500Error, env
from rummy500.env.chance.episode import CHANCE, FINISHED, Episode, Opening
from rummy500.env.compiling import cache, progress
from rummy500.env.engine.episodes import MARGIN, ROUND
from rummy500.env.engine.state import Array
from rummy500.eval import evaluate, playout
from rummy500.eval.bench.loops import svaer_against_svaer
from rummy500.play.match.card_worth import worth
from rummy500.train import train

_PACKAGES = ("env", "agents", "eval", "train", "play")
_SMALL_RUN: dict[str, Any] = {"decisions": 1, "games": 8, "minibatches": 1, "judge_matches": 8, "device": "cpu"}
_KINDS_OF_RUN: tuple[dict[str, Any], ...] = (
    {"belief": True, "win_weight": 0.5},
    {"learner": "rollouts"},
    {"network": "cards"},
)


class _AsksForEverything:
    """A user's agent."""

    def act_decisions(self, decisions: Decisions) -> Array:
        decisions.observations()
        decisions.masks()
        decisions.history(1)
        decisions.views()
        return decisions.actions[decisions.offsets[:-1]]


def _play_one_round() -> None:
    table = env(episode="round")
    table.reset(seed=0)
    svaer = load_agent("svaer", seed=0)
    for _ in table.agent_iter():
        _, _, terminated, truncated, _ = table.last()
        table.step(None if terminated or truncated else svaer.act(table.view()))


def _use_one_game() -> None:
    game = Game(seed=0)
    svaer = load_agent("svaer", seed=0)
    while not game.view().melds:
        game.apply(svaer.act(game.view()))
    view = game.view()
    view.observe()
    view.sample(0)
    worth(view, view.hand)
    view.melds_taking(view.legal_actions()[0])
    Game.from_position(game.rules, game.clone().position())
    playout([game])


def _let_chance_deal() -> None:
    """What the OpenSpiel game calls, without needing OpenSpiel."""
    episode = Episode(Rules(), ROUND, MARGIN, Opening())
    while episode.player != FINISHED:
        episode.apply(episode.chances()[0][0] if episode.player == CHANCE else episode.legal_actions()[0])


def _use_batches() -> None:
    for output in ("dense", "compact"):
        batch = BatchEnv(2, output=output, history=1)
        batch.reset(seed=0)
        batch.step(batch.random_actions())
        batch.game(0)
        batch.view(0)
        np.asarray(batch.history)


def _use_gymnasium() -> None:
    for name in [name for name in gymnasium.registry if name.startswith("Rummy500")]:
        single = gymnasium.make(name)
        single.reset(seed=0)
        single.step(0)
        vector = gymnasium.make_vec(name, 2)
        vector.reset(seed=0)
        vector.step(np.zeros(2, np.int64))


def _use_trained_agent() -> None:
    game = Game(seed=0)
    for version in CHAMPIONS:
        champion = load_agent(version, seed=0)
        champion.advise(game.view())
        champion.belief(game.view())
        champion.sample(game.view(), 0)
    load_agent("cards-v1", temperature=1).act(game.view())
    for rules in (Rules(), Rules(target=1)):  # A win is looked for only when the target is within reach.
        load_agent("search:64", seed=0).act(Game(rules, seed=0).view())


def _use_features() -> None:
    for version in FEATURE_SETS:
        move_features(Game(seed=0).view(), version)
    batch = BatchEnv(2)
    batch.reset(seed=0)
    batch_move_features(batch)


def _train() -> None:
    for settings in _KINDS_OF_RUN:
        with tempfile.TemporaryDirectory() as folder:
            train(Path(folder, "run"), threads=1, quiet=True, **_SMALL_RUN, **settings)


def games() -> None:
    _play_one_round()
    _use_one_game()
    _let_chance_deal()
    _use_batches()
    evaluate("svaer", "let", matches=2, threads=1)
    evaluate(_AsksForEverything(), "let", matches=2, threads=1)
    next(svaer_against_svaer())


def networks() -> None:
    _use_trained_agent()
    _use_features()
    _use_gymnasium()
    evaluate("champion", "let", matches=2, threads=1)
    if can_train():
        _train()


def can_train() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "tensorboard", "tomli_w"))


def import_compiled_modules() -> None:
    """Import every module that has an entry."""
    for package in _PACKAGES:
        folder = Path(importlib.import_module(f"rummy500.{package}").__path__[0])
        for file in folder.rglob("*.py"):
            if "\n@entry\n" in file.read_text(encoding="utf-8"):
                inner_name = ".".join(file.relative_to(folder).with_suffix("").parts)
                importlib.import_module(f"rummy500.{package}.{inner_name}")


def main(parts: list[str]) -> None:
    progress.skip_notice()
    cache.CodeCache.must_write = True
    try:
        for part in parts:
            {"games": games, "networks": networks}[part]()
    except Rummy500Error as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
