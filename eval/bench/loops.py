"""The loops that the benchmark times. Each is an endless generator that yields how much it has just done."""

import contextlib
import itertools
import warnings
from collections.abc import Callable, Generator
from random import Random
from typing import Any, TypeAlias

import numpy as np

from rummy500.agents import load_agent
from rummy500.agents.baselines.levels import Baseline
from rummy500.env import BatchEnv, Game, View, env
from rummy500.env.engine.streams import new_streams
from rummy500.env.games.game import game_records
from rummy500.eval.bench.calls import play_on
from rummy500.eval.evaluation import evaluate

Loop: TypeAlias = Generator[int, None, None]

CHUNK = 500  # Steps between looks at the clock.
_USUAL_HANDS = 8
_SETTLING_STEPS = 50  # New games all draw and discard in time, which the processor would predict.


def _aec(table: Any, gymnasium_sampler: bool = False) -> Loop:
    random = Random(0).random
    table.reset(seed=0)
    while True:
        steps = 0
        for agent in table.agent_iter(CHUNK):
            observation, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                table.step(None)
                continue
            if gymnasium_sampler:
                table.step(table.action_space(agent).sample(observation["action_mask"]))
            else:
                legal = observation["action_mask"].view(np.bool_).nonzero()[0]
                table.step(legal[int(random() * len(legal))])
            steps += 1
        if not table.agents:
            table.reset()
        yield steps


def our_aec(players: int = 2, gymnasium_sampler: bool = False) -> Loop:
    yield from _aec(env(players=players), gymnasium_sampler)


def pettingzoo_holdem() -> Loop:
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(None):  # pygame greets on import.
        from pettingzoo.classic.rlcard_envs import texas_holdem
    yield from _aec(texas_holdem.env())


def openspiel_gin_rummy(reuse_buffer: bool = False) -> Loop:
    """With `reuse_buffer`, the observation goes into one array in place of a new list."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("gin_rummy")
    random = Random(0).random
    observer = make_observation(game)
    while True:
        state = game.new_initial_state()
        steps = 0
        while not state.is_terminal():
            if not state.is_chance_node():
                if reuse_buffer:
                    observer.set_from(state, state.current_player())
                else:
                    state.observation_tensor()
                state.legal_actions_mask()
                steps += 1
            legal = state.legal_actions()  # At a chance node, these are equally likely.
            state.apply_action(legal[int(random() * len(legal))])
        yield steps


def rlcard_gin_rummy() -> Loop:
    import rlcard

    table = rlcard.make("gin-rummy", {"seed": 0})
    random = Random(0).random
    while True:
        state, _ = table.reset()
        steps = 0
        while not table.is_over():
            legal = list(state["legal_actions"])
            state, _ = table.step(legal[int(random() * len(legal))])
            steps += 1
        yield steps


def batch(size: int, **options: Any) -> Loop:
    with contextlib.closing(BatchEnv(size, **options)) as games:
        _held = games.reset(seed=0)
        for step in itertools.count():
            _held = games.step(games.random_actions())  # Like a learner, we still hold the last step during the next.
            if step >= _SETTLING_STEPS:
                yield size


def svaer_against_svaer() -> Loop:
    games = game_records(Game(seed=0))
    habits = Baseline("svaer").habits
    streams = new_streams(0, 1)
    while True:
        play_on(games, habits, streams, 20 * CHUNK)
        yield 20 * CHUNK


def evaluation(threads: int) -> Loop:
    for seed in itertools.count():
        yield evaluate("svaer", "svaer", matches=4 * CHUNK, seed=seed, threads=threads).matches


def _middle_of_a_round() -> Game:
    game = Game(seed=0)
    agent = Baseline("svaer", seed=0)
    while not game.view().melds:
        game.apply(agent.act(game.view()))
    return game


def clone() -> Loop:
    game = _middle_of_a_round()
    while True:
        for _ in range(CHUNK):
            game.clone()
        yield CHUNK


def sample() -> Loop:
    view = _middle_of_a_round().view()
    while True:
        for seed in range(CHUNK):
            view.sample(seed)
        yield CHUNK


def usual_hands() -> list[View]:
    """The first decisions after a draw in a game of Svær against Svær."""
    game = Game(seed=0)
    agent = Baseline("svaer", seed=0)
    views: list[View] = []
    while len(views) < _USUAL_HANDS:
        view = game.view()
        if view.phase == "play":
            views.append(view)
        game.apply(agent.act(view))
    return views


def largest_hand() -> list[View]:
    """The mover holds every card but the opponent's last."""
    game = Game(seed=0)
    deal = game.position()
    cards = deal["stock"] + deal["pile"] + deal["hands"][0] + deal["hands"][1]
    position = {"hands": [cards[1:], cards[:1]], "stock": [], "pile": [], "phase": "play", "first_turn": [False, False]}
    return [Game.from_position(game.rules, position).view()]


def advice(hands: Callable[[], list[View]]) -> Loop:
    champion: Any = load_agent("champion")
    views = hands()
    while True:
        for view in views:
            champion.advise(view)
        yield len(views)
