"""A batch's compact output, start positions and threads."""

import multiprocessing
import random

import numpy as np
import pytest
from model.chance import random_rules

from rummy500.env import (
    BatchEnv,
    Game,
    IllegalActionError,
    PositionError,
    Rules,
    Rummy500Error,
    expand_observation,
    observation_layout,
)
from rummy500.env.support.threads import Threads

POSITION = {"hands": [["7H", "8H", "KC"], ["QS", "4D"]], "pile": ["9H"], "player": 1}


def same_bits(first, second):
    return (first.dtype, first.shape, first.tobytes()) == (second.dtype, second.shape, second.tobytes())


@pytest.mark.slow
def test_expanded_compact_output_is_the_dense_output_under_random_rules():
    rng = random.Random(0)
    used = set()
    for seed in range(40):
        options = {"rules": random_rules(rng), "episode": rng.choice(["match", "round"]), "reward": "margin"}
        dense = BatchEnv(8, **options)
        compact = BatchEnv(8, output="compact", threads=rng.choice([1, 1, 3]), **options)
        expected = dense.reset(seed)
        out = compact.reset(seed)
        for _ in range(100):
            assert same_bits(expand_observation(out.packed), expected.observation)
            games, actions = expected.action_mask.nonzero()
            assert out.actions.tolist() == actions.tolist()
            assert np.repeat(range(8), np.diff(out.offsets)).tolist() == games.tolist()
            assert all(map(same_bits, out[3:], expected[2:]))
            moves = compact.random_actions()
            assert np.array_equal(moves, dense.random_actions())
            expected = dense.step(moves)
            out = compact.step(moves)
            seen = expected.observation.any(axis=0)
            used |= {name for name, part in observation_layout(dense.rules.players).items() if seen[part].any()}
        compact.close()
    assert used == set(observation_layout())


def test_the_deepest_pile_and_the_most_jokers_are_packed():
    rules = Rules.preset("pagat", decks=2, jokers=4)
    deck = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"] * 2
    positions = [
        {"hands": [["*"] * 4, deck[:1]], "pile": deck[1:], "scores": [-(10**9), 10**9]},
        {"hands": [deck[:1], deck[1:2]], "pile": ["*"] * 4 + deck[2:]},
    ]
    dense, compact = (BatchEnv(2, rules, output=output).reset(0, positions) for output in ("dense", "compact"))
    assert same_bits(expand_observation(compact.packed), dense.observation)


@pytest.fixture(scope="module")
def rows():
    batch = BatchEnv(6, players=3, output="compact")
    batch.reset(seed=0)
    for _ in range(60):
        out = batch.step(batch.random_actions())
    return out.packed, np.array([batch.view(index).observe()[0] for index in range(6)])


SELECTIONS = {
    "all": lambda rows: rows,
    "one row": lambda rows: rows[3],
    "none": lambda rows: rows[:0],
    "every other": lambda rows: rows[1::2],
    "chosen": lambda rows: rows[[4, 0, 4]],
    "by time": lambda rows: rows.reshape(2, 3, -1).swapaxes(0, 1),
}


@pytest.mark.parametrize("select", SELECTIONS.values(), ids=SELECTIONS)
def test_any_rows_expand_in_numpy_and_in_torch(select, rows):
    packed, expected = rows
    assert same_bits(expand_observation(select(packed)), select(expected))
    assert same_bits(expand_observation(select(np.asfortranarray(packed))), select(expected))
    torch = pytest.importorskip("torch")
    assert same_bits(expand_observation(select(torch.tensor(packed))).numpy(), select(expected))


def test_a_tensor_stays_on_its_device(rows):
    torch = pytest.importorskip("torch")
    expanded = expand_observation(torch.tensor(rows[0], device="meta"))
    assert (expanded.device.type, expanded.shape) == ("meta", rows[1].shape)


def test_what_is_no_packed_row_is_refused(rows):
    packed, observations = rows
    for given in (packed[:, 1:], packed.astype(np.float32), observations, packed.tolist(), packed[0, 0], None):
        with pytest.raises(Rummy500Error, match="whole rows"):
            expand_observation(given)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("output", ["dense", "compact"])
def test_steps_that_are_kept_stay_as_they_were(output, threads):
    def steps(**options):
        batch = BatchEnv(8, "swedish", episode="round", output=output, threads=threads, **options)
        yield batch.reset(seed=0)
        for _ in range(300):
            yield batch.step(batch.random_actions())
        batch.close()

    kept = list(steps())
    assert 0 < sum(step.done.sum() for step in kept) < 100
    for step, reused in zip(kept, steps(copy=False), strict=True):
        assert all(map(same_bits, step, reused))


@pytest.mark.parametrize("output", ["dense", "compact"])
@pytest.mark.parametrize("players", [2, 3])
def test_without_copy_a_step_overwrites_every_byte_of_the_last(output, players):
    batch = BatchEnv(4, players=players, output=output, copy=False)
    first = batch.reset(seed=0)
    expected = [array.copy() for array in first]
    for array in first:
        array.view(np.uint8).fill(255)
    second = batch.reset(seed=0)
    assert all(map(np.shares_memory, first, second))
    assert all(map(same_bits, second, expected))


def test_changing_the_compact_output_does_not_mislead_the_batch():
    batch = BatchEnv(2, output="compact")
    out = batch.reset(seed=0)
    out.actions[:] = 1098
    out.offsets[:] = 10**9
    with pytest.raises(IllegalActionError):
        batch.step([1098, 1098])
    assert set(batch.random_actions().tolist()) <= {0, 1}


def test_games_start_from_their_positions_and_later_episodes_are_dealt():
    batch = BatchEnv(3, episode="round")
    batch.reset(seed=0)
    dealt = batch.game(1).position()
    out = batch.reset(seed=0, positions=[POSITION, None, POSITION])
    assert out.player.tolist() == [1, 0, 1]
    assert batch.game(1).position() == dealt
    expected = Game.from_position(batch.rules, POSITION, batch.game(0).seed)
    assert batch.game(0).position() == expected.position() != batch.game(2).position()
    assert np.array_equal(out.observation[0], expected.view().observe()[0])
    while not out.done[0]:
        out = batch.step(batch.random_actions())
    assert batch.view(0).hand_sizes == [7, 7]
    assert batch.reset(seed=0, positions=POSITION).player.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("positions", "complaint"),
    [
        ([POSITION], "a list of 2, not a list of 1"),
        (5, "not 5"),
        ([POSITION, {"hands": [["2C"], ["2C"]], "pile": ["3C"]}], "Position 1: .*2C"),
        ([POSITION | {"phase": "play", "duty": {"cards": []}}, None], "Position 0: Seat 1 has no legal move"),
    ],
)
def test_a_bad_position_is_named_and_changes_nothing(positions, complaint):
    batch = BatchEnv(2)
    batch.reset(seed=0)
    before = batch.game(0).position()
    with pytest.raises(PositionError, match=complaint):
        batch.reset(seed=1, positions=positions)
    assert batch.game(0).position() == before


@pytest.mark.slow
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_batch_with_threads_plays_on_in_a_forked_child():
    batch = BatchEnv(64, threads=2)
    batch.reset(seed=0)
    context = multiprocessing.get_context("fork")
    received, sent = context.Pipe()

    def step():
        observation = batch.step(batch.random_actions()).observation
        batch.close()
        return observation

    child = context.Process(target=lambda: sent.send(step()), daemon=True)
    child.start()
    try:
        assert received.poll(60)
        assert np.array_equal(received.recv(), step())
    finally:
        child.kill()


def test_threads_share_out_every_row_once_and_pass_on_an_error():
    threads = Threads(3)
    assert threads.share(range, 8) == [range(2), range(2, 5), range(5, 8)]
    assert threads.share(range, 2) == [range(1), range(1, 2)]
    with pytest.raises(ZeroDivisionError):
        threads.share(lambda start, stop: 1 / (8 - stop), 8)
    threads.close()
