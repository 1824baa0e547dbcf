"""What both ids do alike: Gymnasium's conventions, start positions and the history."""

import copy
import multiprocessing
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import iterate

from rummy500.env import Game, IllegalActionError, PositionError, Rules, Rummy500Error

FLAT = "rummy500.env:Rummy500-v0"
MOVES = "rummy500.env:Rummy500Moves-v0"
POSITION = {"hands": [["2C", "9D"], ["7H", "8H", "KS"]], "pile": ["9H"], "player": 1}
pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeits the episode|infinity)")


@pytest.fixture(params=[FLAT, MOVES])
def name(request):
    return request.param


def same(first, second):
    return data_equivalence(first, second, exact=True)


def any_legal(info, random):
    masks = info["action_mask"]
    return (random.random(masks.shape) + masks).argmax(axis=-1)


def trajectory(table, steps=30, **start):
    random = np.random.default_rng(0)
    seen = [table.reset(**start)]
    for _ in range(steps):
        seen.append(table.step(any_legal(seen[-1][-1], random)))
    return tuple(seen)


def each_info(tables, info):
    """Gymnasium's own reading of a vector environment's info, which heeds the flags."""
    return tuple(gymnasium.wrappers.vector.DictInfoToList(tables)._convert_info_to_list(info))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_vector_equals_gymnasiums_own_under_a_step_limit(name, mode):
    options = {"episode": "round", "reward": "margin", "history": 3, "max_episode_steps": 14}
    options |= {"slots": 5, "skip_forced": True} if name == MOVES else {}
    ours = gymnasium.make_vec(name, 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.autoreset_mode is theirs.autoreset_mode
    random, endings = np.random.default_rng(0), np.zeros(2)
    observations, info = ours.reset(seed=5, options={"position": POSITION})
    assert same(observations, theirs.reset(seed=5, options={"position": POSITION})[0])
    for _ in range(100):
        assert observations in ours.observation_space
        assert (ours.action_masks() == info["action_mask"]).all()
        actions = any_legal(info, random)
        observations, rewards, terminated, truncated, info = ours.step(actions)
        *expected, their_info = theirs.step(actions)
        assert same((observations, rewards, terminated, truncated), tuple(expected))
        assert same(each_info(ours, info), each_info(theirs, their_info))
        endings += terminated.sum(), truncated.sum()
        if mode is AutoresetMode.DISABLED and (done := terminated | truncated).any():
            observations, info = ours.reset(options={"reset_mask": done})
            assert same(observations, theirs.reset(options={"reset_mask": done})[0])
    assert endings.all()


def test_a_step_limit_in_the_spec_reaches_the_native_vector(name):
    tables = gymnasium.make_vec(gymnasium.make(name, max_episode_steps=1).spec, 2)
    assert trajectory(tables, 1, seed=0)[-1][3].all()
    assert not trajectory(gymnasium.make_vec(name, 2, max_episode_steps=-1), 1, seed=0)[-1][3].any()


@pytest.mark.parametrize("rules", [{"players": 3, "target": 200}, Rules.preset(players=3, target=200)])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_spec_survives_json(name, make, rules):
    table = make(name, rules=rules, opponents=["let", "svaer"], history=2, max_episode_steps=50)
    twin = make(EnvSpec.from_json(table.spec.to_json()))
    assert twin.unwrapped.rules == Rules.preset(players=3, target=200)
    assert same(trajectory(table, 5, seed=1), trajectory(twin, 5, seed=1))


@pytest.mark.parametrize(
    ("single", "vector"),
    [
        ("rummy500.train.gym_env:OneSeatEnv", "rummy500.train.gym_vector:OneSeatVectorEnv"),
        ("rummy500.train.gym.single:MovesEnv", "rummy500.train.gym.vector:MovesVectorEnv"),
    ],
)
def test_the_classes_live_where_saved_specs_look_for_them(single, vector):
    spec = EnvSpec("Saved-v0", single, vector_entry_point=vector)
    tables = gymnasium.make(spec).unwrapped, gymnasium.make_vec(spec, 2)
    assert [f"{type(table).__module__}:{type(table).__name__}" for table in tables] == [single, vector]
    for table in tables:
        table.reset(seed=3)
    assert tables[0].view() == tables[1].view(0)


def test_numpy_values_work_as_their_python_equals(name):
    options = {"opponents": ["let", "svaer"], "players": 3, "seat": 1, "history": 2, "max_episode_steps": 9}
    options |= {"episode": "round", "reward": "margin", "autoreset_mode": "SameStep"}
    options |= {"slots": 8, "features": 2, "skip_forced": True} if name == MOVES else {}
    expected = trajectory(gymnasium.make_vec(name, 3, **options), 5, seed=[0, 1, 2])
    tables = gymnasium.make_vec(name, np.int64(3), **{key: np.array(value)[()] for key, value in options.items()})
    for seed in (np.arange(3), np.arange(3, dtype=np.uint8), list(np.arange(3)), np.int32(0), np.array(0)):
        assert same(trajectory(tables, 5, seed=seed), expected)
    for seed in (np.arange(3.0), np.arange(2), np.ones(3, bool), np.zeros((3, 1), int)):
        with pytest.raises(Rummy500Error, match="seed"):
            tables.reset(seed=seed)


@pytest.mark.parametrize("action", [0.0, 0.7, np.float32(1), True, np.True_, "0", torch.tensor(0.0)])
def test_a_value_of_the_wrong_type_is_never_a_move(name, action):
    for table, given in ((gymnasium.make(name), action), (gymnasium.make_vec(name, 2), [0, action])):
        table.reset(seed=0)
        with pytest.raises(IllegalActionError):
            table.unwrapped.step(given)


def spoil(value):
    """Overwrite every array in it."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        value.fill(1)
    elif isinstance(value, dict | tuple | np.ndarray):
        for part in value.values() if isinstance(value, dict) else value:
            spoil(part)


@pytest.mark.parametrize("mode", [None, "NextStep", "SameStep"])
def test_all_that_is_returned_belongs_to_the_caller(name, mode):
    """One caller keeps what it gets, and the other writes over it. They must see the same."""

    def make():
        options = {"rules": Rules.preset(stall_turns=2, hand_size=3), "episode": "round", "history": 2}
        if mode is None:
            return gymnasium.wrappers.Autoreset(gymnasium.make(name, **options))
        return gymnasium.make_vec(name, 3, autoreset_mode=mode, **options)

    kept = trajectory(make(), 60, seed=1)
    assert any(np.any(step[2]) for step in kept[1:])
    table, random = make(), np.random.default_rng(0)
    returned = table.reset(seed=1)
    for expected in kept:
        assert same(returned, expected)
        actions = any_legal(returned[-1], random)
        spoil((returned, table.unwrapped.action_masks(), table.move_features() if mode else None))
        returned = table.step(actions)
        spoil(actions)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_plays_on_by_itself(name, make, clone):
    table = make(name, history=4, opponents="champion")
    info = trajectory(table, 5, seed=1)[-1][-1]
    twin = clone(table)
    action = any_legal(info, np.random.default_rng(0))
    assert same((table.step(action), trajectory(table)), (twin.step(action), trajectory(twin)))


@pytest.mark.slow
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_forked_workers_play_as_the_native_vector_does(name):
    expected = trajectory(gymnasium.make_vec(name, 2, history=2), seed=1)
    workers = gymnasium.make_vec(name, 2, "async", {"context": "fork"}, history=2)
    try:
        assert same(trajectory(workers, seed=1), expected)
    finally:
        workers.close()


def test_the_stock_wrappers_count_and_restart_episodes(name):
    table = gymnasium.make(name, episode="round", reward="points", max_episode_steps=1000, render_mode="ansi_list")
    table = gymnasium.wrappers.Autoreset(gymnasium.wrappers.RecordEpisodeStatistics(table))
    ends = [step for step in trajectory(table, 150, seed=0)[1:] if step[2]]
    assert len(ends) > 1
    assert [info["episode"]["r"] for *_, info in ends] == [reward for _, reward, *_ in ends]
    assert all(isinstance(frame, str) for frame in table.render())


def test_attributes_that_are_set_take_effect_or_are_refused(name):
    table = gymnasium.make(name).unwrapped
    table.reset(seed=0)
    with pytest.warns(UserWarning, match="without a render_mode"):
        assert table.render() is None
    table.set_wrapper_attr("render_mode", "ansi")
    assert isinstance(table.render(), str)
    with pytest.raises(AttributeError):
        table.set_wrapper_attr("rules", Rules.preset("pagat"))


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_generator_that_is_put_in_seeds_the_next_episode(name, make):
    table, starts = make(name), []
    for seed in (1, 2):
        table.reset(seed=seed)
        table.np_random = np.random.default_rng(7)
        starts.append(table.reset())
    assert same(*starts)
    assert not same(table.reset(), starts[0])


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_unknown_options_are_ignored_but_a_misspelling_is_pointed_out(name, make):
    table = make(name).unwrapped
    with warnings.catch_warnings(action="error"):
        assert same(table.reset(seed=0, options={"low": 1, 2: 3}), table.reset(seed=0))
    with pytest.warns(UserWarning, match="Did you mean 'position'"):
        table.reset(options={"positions": POSITION})
    with pytest.raises(Rummy500Error, match="dictionary"):
        table.reset(options=[POSITION])
    with pytest.raises(TypeError, match="oponents"):
        make(name, oponents="let")


def test_a_legal_move_in_another_wrapping_never_forfeits(name):
    table, tables = gymnasium.make(name), gymnasium.make_vec(name, 2)

    def step(target, action):
        target.reset(seed=0)
        return target.step(action)

    for action in (np.array(0), np.int32(0), np.uint8(0), torch.tensor(0), torch.tensor([0])):
        assert same(step(table, action), step(table, 0))
    for actions in (np.zeros(2, np.int32), np.zeros(2, np.uint8), torch.tensor([0, 0]), [np.array(0), 0], (0, 0)):
        assert same(step(tables, actions), step(tables, np.zeros(2, np.int64)))
    for target, wrong in ((table, [np.array([0]), [0], 0.0, False, "0", None]), (tables, [[[0], [0]], np.zeros(2)])):
        for action in wrong:
            with pytest.raises(IllegalActionError, match="whole number"):
                step(target, action)
            assert not np.any(target.step([0, 0] if target is tables else 0)[-1]["illegal"])


def test_a_position_is_played_from_the_seat_to_move(name):
    table = gymnasium.make(name).unwrapped
    assert table.reset(seed=4, options={"position": POSITION})[1]["seat"] == 1
    game = Game.from_position(Rules(), POSITION, seed=4)
    assert table.view() == game.view()
    table.step(0)
    game.apply(0)
    assert table.view() == game.view()  # The seed has shuffled the stock.
    table.reset()
    assert len(table.view().hand) == 7


def test_opponents_play_from_a_position_up_to_a_given_seat(name):
    table = gymnasium.make(name, seat=0, episode="round").unwrapped
    table.reset(seed=0, options={"position": POSITION | {"pile": ["4S"]}})
    assert table.view().hand == ["2C", "9D"] and {seat for seat, _ in table.view().history} == {1}
    going_out = POSITION | {"hands": [["2C", "9D"], ["7H", "8H", "9H", "KS"]], "pile": ["4S"], "phase": "play"}
    with pytest.raises(Rummy500Error, match="ended before the learner"):
        table.reset(seed=0, options={"position": going_out})


def test_a_vector_takes_a_position_for_each_game_and_a_bad_one_changes_nothing(name):
    tables = gymnasium.make_vec(name, 3)
    dealt = list(iterate(tables.observation_space, tables.reset(seed=0)[0]))
    placed = list(iterate(tables.observation_space, tables.reset(seed=0, options={"position": POSITION})[0]))
    assert same(tables.reset(seed=0, options={"position": [None] * 3}), tables.reset(seed=0))
    mixed = tables.reset(seed=0, options={"position": [None, POSITION, None]})[0]
    assert same(tuple(iterate(tables.observation_space, mixed)), (dealt[0], placed[1], dealt[2]))
    tables.reset(options={"position": POSITION, "reset_mask": np.array([True, False, False])})
    assert [len(tables.view(game).hand) for game in range(3)] == [3, 3, 7]
    twin = copy.deepcopy(tables)
    for bad in ([POSITION], [None, None, {"hands": 3}]):
        with pytest.raises(PositionError):
            tables.reset(options={"position": bad})
    assert same(trajectory(tables), trajectory(twin))


def test_the_history_is_the_end_of_the_views_and_is_absent_unless_asked_for(name):
    assert "history" not in gymnasium.make(name).reset(seed=0)[1]
    table = gymnasium.make(name, players=3, history=9, opponents="let")
    random, lengths = np.random.default_rng(0), set()
    observation, info = table.reset(seed=0)
    for _ in range(120):
        moves = [[(seat - info["seat"]) % 3, action] for seat, action in table.unwrapped.view().history]
        lengths.add(len(moves))
        assert info["history"].tolist() == ([[-1, -1]] * 9 + moves)[-9:]
        assert name == FLAT or same(observation["history"], info["history"])
        observation, *_, info = table.step(any_legal(info, random))
    assert min(lengths) < 9 < max(lengths)
