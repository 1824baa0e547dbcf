"""No public call lets a bad index, shape or dtype through to compiled code."""

import json

import numpy as np
import pytest

from rummy500.env import (
    ACTION_COUNT,
    BatchEnv,
    Game,
    IllegalActionError,
    Rules,
    Rummy500Error,
    action_id,
    action_name,
    env,
    observation_layout,
)
from rummy500.env.support.validation import checked

NO_NUMBERS = (-1, 2**64, True, 1.0, float("nan"), "1", b"1", [1], np.array([1, 1]), np.float32(1), np.True_, object())
NO_NUMBERS += (np.array(1.0), np.array(True), np.array("1"), np.array([1]))
POSITION = {"hands": [["2C"], ["3C"]], "pile": ["4C"]}


def started(thing):
    thing.reset(seed=0)
    return thing


# Each call with the first number that is too large for it.
NUMBER_CALLS = {
    "Game seed": (lambda n: Game(seed=n), 2**64),
    "from_position seed": (lambda n: Game.from_position(Rules(), POSITION, n), 2**64),
    "apply": (lambda n: Game().apply(n), ACTION_COUNT),
    "apply meld": (lambda n: Game().apply(0, meld=n), 0),
    "view": (lambda n: Game().view(n), 2),
    "melds_taking": (lambda n: Game().view().melds_taking(n), ACTION_COUNT),
    "sample": (lambda n: Game().view().sample(n), 2**64),
    "action_name": (action_name, ACTION_COUNT),
    "observation_layout": (observation_layout, 9),
    "env players": (lambda n: env(players=n), 9),
    "env reset": (lambda n: env().reset(seed=n), 2**64),
    "env step": (lambda n: started(env()).step(n), ACTION_COUNT),
    "env observe": (lambda n: started(env()).observe(n), "player_2"),
    "env view": (lambda n: started(env()).view(n), "player_2"),
    "batch size": (BatchEnv, 1_000_001),
    "batch threads": (lambda n: BatchEnv(2, threads=n), 1025),
    "batch reset": (lambda n: BatchEnv(2).reset(n), 2**64),
    "batch game": (lambda n: started(BatchEnv(2)).game(n), 2),
    "batch view": (lambda n: started(BatchEnv(2)).view(n), 2),
}


@pytest.mark.parametrize(("call", "too_large"), NUMBER_CALLS.values(), ids=NUMBER_CALLS)
def test_a_bad_number_is_refused(call, too_large):
    for value in (too_large, *NO_NUMBERS):
        with pytest.raises(Rummy500Error):
            call(value)


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.int64, np.uint64, np.array])
def test_numpy_integers_are_taken(kind):
    game = Game(seed=kind(1))
    game.apply(kind(action_id("draw top")))
    assert game.view(kind(1)).sample(kind(1)).view(0).phase == "play"


@pytest.mark.parametrize("scalar", [np.array, lambda value: np.array(value)[()]], ids=["0-d array", "scalar"])
def test_numpy_names_and_switches_are_taken(scalar):
    house = {"players": 3, "wrap": True, "pile_draw": "deep", "target": 200}
    given = {name: scalar(value) for name, value in house.items()}
    expected = json.dumps(Rules.preset("swedish", **house).to_dict())
    for rules in (Rules.preset(scalar("swedish"), **given), Rules.load(scalar("swedish"), **given)):
        assert json.dumps(rules.to_dict()) == expected
    table = started(env(scalar("pagat"), episode=scalar("round"), render_mode=scalar("ansi")))
    assert table.view(scalar("player_1")).seat == 1
    assert started(BatchEnv(scalar(2), output=scalar("compact"), copy=scalar(False))).size == 2


def test_arrays_are_taken_for_lists():
    batch = BatchEnv(2)
    batch.reset(0, np.array([None, POSITION]))
    assert batch.view(1).hand == ["2C"]
    assert checked("rates", tuple[float, ...], np.array([0.5, 2], np.float32)) == (0.5, 2.0)
    assert checked("names", list[str], np.array(["a", "b"])) == ["a", "b"]
    assert checked("rate", float, np.array(0.5)) == 0.5


def test_a_bool_of_torch_is_no_move():
    torch = pytest.importorskip("torch")
    table = started(env(illegal="forfeit"))
    for value in (torch.tensor(True), torch.tensor([True]), torch.tensor(1.0)):
        with pytest.raises(IllegalActionError, match="whole number"):
            table.step(value)
    table.step(torch.tensor(1))
    assert table.view().pile == []


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: Game("danish"), "must be a Rules object"),
        (lambda: Game.from_position({}, POSITION), "must be a Rules object"),
        (lambda: Game.from_position(Rules(), None), "must be an object"),
        (lambda: Rules.from_dict([]), "table of fields"),
        (lambda: env(episode="game"), "Choose from: match, round"),
        (lambda: env(reward="wins"), "Did you mean 'win'"),
        (lambda: env(illegal="ignore"), "Choose from: raise, forfeit"),
        (lambda: env(render_mode="3d"), "Choose from: .*ansi"),
        (lambda: BatchEnv(2, reward=0), "Choose from: win, points, margin"),
        (lambda: BatchEnv(2, copy="no"), "copy must be true or false"),
        (lambda: env().step(0), "reset"),
        (lambda: env().last(), "reset"),
        (lambda: env().observe("player_0"), "reset"),
        (lambda: env().state(), "reset"),
        (lambda: BatchEnv(2).step([0, 0]), "reset"),
        (lambda: BatchEnv(2).random_actions(), "reset"),
        (lambda: BatchEnv(2).view(0), "reset"),
    ],
)
def test_a_bad_option_or_an_early_call_is_refused(call, complaint):
    with pytest.raises(Rummy500Error, match=complaint):
        call()


@pytest.mark.parametrize(
    "actions",
    [
        *(0, None, "00", [], [0], [0, 0, 0], [[0, 0]], [[0], [0]], [0, [0]], [0.0, 0.0], [False, False], [0, None]),
        *([0, True], (np.True_, 0), [0, np.array(True)], [0, 1.0], np.array([0, True], object), np.zeros(2, bool)),
        *([0, -1], [0, ACTION_COUNT], [0, 2**16], [0, 2**32], [0, 2**70], np.array([0, 2**63], np.uint64), [0, 2]),
    ],
    ids=str,
)
def test_a_batch_refuses_bad_actions_and_no_game_changes(actions):
    batch = started(BatchEnv(2))
    before = batch.game(0).position()
    with pytest.raises(IllegalActionError):
        batch.step(actions)
    assert batch.game(0).position() == before


def test_a_batch_names_the_game_and_the_rule():
    with pytest.raises(IllegalActionError, match="Game 1: 'draw pile' is illegal") as caught:
        started(BatchEnv(2)).step([0, action_id("draw pile")])
    assert caught.value.rule == "quiet_first_turn"


@pytest.mark.parametrize(
    "actions",
    [
        *((0, 1), range(2), [np.uint64(0), np.int64(1)], [np.array(0), 1], np.array([0, 1], object)),
        *(np.array([0, 1], np.uint8), np.array([0, 1], ">i4"), np.array([1, 9, 0])[::-2]),
    ],
    ids=repr,
)
def test_a_batch_takes_whole_numbers_in_any_layout(actions):
    batch = started(BatchEnv(2))
    batch.step(actions)
    assert [len(batch.view(index).pile) for index in range(2)] == [1, 0]


@pytest.mark.parametrize("copy", [True, False])
def test_changing_what_a_batch_returned_does_not_mislead_it(copy):
    batch, twin = BatchEnv(2, copy=copy), started(BatchEnv(2))
    out = batch.reset(seed=0)
    out.action_mask[:], out.player[:], out.observation[:] = 1, 99, 7
    with pytest.raises(IllegalActionError):
        batch.step([0, action_id("discard *")])
    assert all(map(np.array_equal, batch.step([0, 0]), twin.step([0, 0])))
