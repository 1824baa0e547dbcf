"""Copies play on identically and independently, and a seed gives the same match anywhere."""

import copy
import hashlib
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from model.chance import STYLES, choose

from rummy500.env import BatchEnv, Game, MatchRecord, Rules, Rummy500Error, action_id, env

RULES = Rules.preset("danish", 3, max_rounds=6, target=100_000)
COPIERS = pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))], ids=["deepcopy", "pickle"]
)


def play_game(game, moves):
    rng = random.Random(moves)
    for _ in range(moves):
        game.apply(choose(rng, game.legal_actions(), STYLES["goes out"]))
    return game.position(), game.round_scores, game.last_round.position()


def play_aec(table, moves):
    digest = hashlib.sha256()
    for _ in range(moves):
        observation, reward, terminated, truncated, _ = table.last()
        digest.update(observation["observation"].tobytes() + repr(reward).encode())
        table.step(None if terminated or truncated else np.flatnonzero(observation["action_mask"])[0])
        if not table.agents:
            table.reset()
    return digest.hexdigest()


def play_batch(batch, moves):
    digest = hashlib.sha256()
    for _ in range(moves):
        digest.update(b"".join(array.tobytes() for array in batch.step(batch.random_actions())))
    batch.close()
    return digest.hexdigest()


def started(thing):
    thing.reset(seed=5)
    return thing


PLAYERS = {
    "Game": (lambda: Game(RULES, seed=5), play_game),
    "AEC": (lambda: started(env(RULES, episode="round", reward="points")), play_aec),
    "BatchEnv": (lambda: started(BatchEnv(4, RULES, episode="round", threads=2)), play_batch),
    "reusing BatchEnv": (lambda: started(BatchEnv(4, RULES, output="compact", copy=False)), play_batch),
}


def traces():
    return repr([play(make(), 200) for make, play in PLAYERS.values()])


@COPIERS
@pytest.mark.parametrize(("make", "play"), PLAYERS.values(), ids=PLAYERS)
def test_a_copy_made_mid_game_plays_on_alike_and_apart(make, play, duplicate):
    original, untouched = make(), make()
    assert play(original, 151) == play(untouched, 151)
    twin = duplicate(original)
    expected = play(untouched, 150)
    assert play(twin, 150) == expected
    assert play(original, 150) == expected


@pytest.mark.parametrize("duplicate", [Game.clone, copy.copy])
def test_a_clone_is_independent(duplicate):
    game = Game(RULES, seed=5)
    before = play_game(game, 151)
    future = play_game(duplicate(game), 150)
    assert play_game(game, 0) == before
    assert play_game(game, 150) == future


@COPIERS
def test_a_view_is_a_snapshot_and_can_be_copied(duplicate):
    game = Game(RULES, seed=5)
    view = game.view()
    before = view.to_dict()
    game.apply(action_id("draw stock"))
    assert view.to_dict() == before
    assert duplicate(view) == view != game.view()
    assert duplicate(view).sample(1).position() == view.sample(1).position()


class ErrorWithItsOwnArguments(Rummy500Error):
    def __init__(self, name, *, index):
        super().__init__(f"{name} failed.", fault="agent")
        self.index = index


def raise_own_error():
    raise ErrorWithItsOwnArguments("Let", index=3)


@COPIERS
@pytest.mark.parametrize(
    "fail",
    [
        lambda: Rules(jokers=9),
        lambda: Game(seed=0).apply(action_id("draw pile")),
        lambda: Game.from_position(Rules(), {}),
        lambda: action_id("pass"),
        raise_own_error,
    ],
)
def test_an_error_is_copied_with_its_details(fail, duplicate):
    with pytest.raises(Rummy500Error) as caught:
        fail()
    error = caught.value
    error.add_note("In match 7.")
    twin = duplicate(error)
    assert (type(twin), str(twin), vars(twin)) == (type(error), str(error), vars(error))


@COPIERS
def test_rules_and_records_can_be_copied(duplicate):
    record = MatchRecord.from_moves(RULES, 0, [0])
    assert duplicate(RULES) == RULES
    assert str(duplicate(record)) == str(record)


def scribble(thing):
    """Spoil every list, dictionary and array in it."""
    if isinstance(thing, np.ndarray):
        thing.fill(1)
    elif isinstance(thing, dict | list | tuple):
        for part in thing.values() if isinstance(thing, dict) else thing:
            scribble(part)
        if not isinstance(thing, tuple):
            thing.clear()


def test_all_that_a_call_returns_belongs_to_the_caller():
    game = Game(RULES, seed=5)
    play_game(game, 151)
    view = game.view()
    table = started(env(RULES))
    table.infos[table.agent_selection]["note"] = 1
    batch = started(BatchEnv(2, history=4))
    batch.step([0, 0])

    def answers():
        found = [game.position(), game.legal_actions(), view.to_dict(), view.observe(), RULES.to_dict()]
        found += [table.last(), table.state()]
        for thing in (game, view, RULES, batch):
            names = [name for name in dir(type(thing)) if isinstance(getattr(type(thing), name), property)]
            found += [getattr(thing, name) for name in names if not name.startswith("_")]
        return [answer for answer in found if isinstance(answer, dict | list | tuple | np.ndarray)]

    before = copy.deepcopy(answers())
    scribble(answers())
    table.possible_agents.reverse()
    np.testing.assert_equal(answers(), before)


def test_what_is_kept_of_each_aec_step_stays_as_it_was():
    table = started(env(RULES, episode="round", reward="points"))
    kept, copied = [], []
    for _ in table.agent_iter(10_000):
        observation, _, terminated, _, _ = table.last()
        table.step(None if terminated else np.flatnonzero(observation["action_mask"])[0])
        kept.append((table.agents, table.rewards, table.terminations, table.truncations, table.infos))
        copied.append(copy.deepcopy(kept[-1]))
    assert kept == copied
    assert any(any(rewards.values()) for _, rewards, *_ in kept)


@pytest.mark.slow
def test_a_seed_gives_the_same_play_in_another_process_whatever_the_global_random_state():
    code = (
        "import random, runpy, sys, numpy; random.seed(99); numpy.random.seed(99);"
        "print(runpy.run_path(sys.argv[1])['traces']())"
    )
    variables = os.environ | {"PYTHONHASHSEED": "99", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run([sys.executable, "-c", code, __file__], env=variables, capture_output=True, text=True)
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert other.stdout.strip() == traces(), other.stderr
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_deal_depends_only_on_the_seed_and_the_round():
    def deals(seed, style):
        game, rng, found = Game(RULES, seed), random.Random(0), {}
        while not game.over:
            found.setdefault(len(game.round_scores), str(game.position()["hands"] + game.position()["stock"]))
            game.apply(choose(rng, game.legal_actions(), STYLES[style]))
        return list(found.values())

    assert deals(1, "goes out") == deals(1, "empties the stock")
    assert len(set(deals(1, "goes out") + deals(2, "goes out"))) == 2 * RULES.max_rounds


def test_a_game_in_a_batch_does_not_depend_on_its_size_or_threads():
    small, large = started(BatchEnv(2, RULES)), started(BatchEnv(7, RULES, threads=3))
    play_batch(small, 300), play_batch(large, 300)
    assert small.game(1).position() == large.game(1).position() != large.game(2).position()
