import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

from rummy500.agents import PolicyAgent, load_agent, move_features
from rummy500.env import ACTION_COUNT, IllegalActionError, Rules, Rummy500Error, action_id, env

ID = "rummy500.env:Rummy500-v0"
DISCARD = action_id("discard 2C")  # Illegal before a draw.
pytestmark = pytest.mark.filterwarnings("ignore:.*forfeits the episode")


class Lowest:
    """Plays its lowest action, and notes the seats it was asked for."""

    def __init__(self):
        self.seats = set()

    def act(self, view):
        self.seats.add(view.seat)
        return view.legal_actions()[0]


def random_legal(masks, random):
    return (random.random(masks.shape) * masks).argmax(axis=-1)


def play_out(table, agent, seed):
    table.reset(seed=seed)
    total, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        _, reward, terminated, truncated, _ = table.step(agent.act(table.unwrapped.view()))
        total += reward
    return total, terminated, truncated


@pytest.mark.parametrize("options", [{}, {"players": 5, "rules": "pagat", "opponents": "let", "episode": "round"}])
def test_check_env(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("reward", ["win", "points", "margin"])
@pytest.mark.parametrize(("players", "seat"), [(2, 0), (3, 2)])
def test_it_is_one_seat_of_the_aec_environment(players, seat, reward):
    options = {"rules": Rules.preset(players=players, target=150), "reward": reward}
    table, reference = gymnasium.make(ID, opponents=Lowest(), seat=seat, **options), env(**options)
    observation, info = table.reset(seed=3)
    reference.reset(seed=3)
    gained, over = 0.0, (False, False)
    for agent in reference.agent_iter():
        seen, paid, *ended, _ = reference.last()
        if agent == f"player_{seat}":
            assert (seen["observation"] == observation).all()
            assert (paid, tuple(ended)) == (gained, over)
            if any(ended):
                return
            assert (seen["action_mask"] == info["action_mask"]).all()
            assert (seen["action_mask"] == table.unwrapped.action_masks()).all()
            observation, gained, terminated, truncated, info = table.step(Lowest().act(reference.view()))
            over = terminated, truncated
        reference.step(None if any(ended) else Lowest().act(reference.view()))
    pytest.fail("The learner was never told of the end.")


def test_the_named_opponent_is_the_one_that_plays():
    learner = load_agent("let", seed=0)
    tables = [gymnasium.make(ID, opponents=name) for name in ("random", "Svær")]
    weak, strong = (sum(play_out(table, learner, seed)[0] for seed in range(20)) for table in tables)
    assert weak > 0 > strong


def test_the_seat_is_random_unless_given():
    for seat, expected in ((None, {0, 1, 2}), (1, {1})):
        table = gymnasium.make(ID, players=3, seat=seat)
        table.reset(seed=0)
        assert {table.reset()[1]["seat"] for _ in range(30)} == expected


def test_listed_opponents_sit_in_turn_after_the_learner():
    first, second = Lowest(), Lowest()
    play_out(gymnasium.make(ID, players=3, seat=1, opponents=[first, second], episode="round"), Lowest(), 0)
    assert (first.seats, second.seats) == ({2}, {0})


def test_truncation_is_told_apart():
    assert play_out(gymnasium.make(ID, rules=Rules.preset(max_rounds=1)), Lowest(), 0) == (0, False, True)


def test_an_episode_without_a_move_for_the_learner_is_passed_over():
    hasty = gymnasium.make(ID, rules=Rules.preset("swedish", hand_size=2), seat=1, episode="round")
    hasty.reset(seed=0)
    for _ in range(300):
        hasty.reset()
        assert hasty.unwrapped.view().legal_actions()
    stalled = gymnasium.make(
        ID,
        rules=Rules.preset(stall_turns=1),
        opponents=PolicyAgent(lambda _, mask: mask.nonzero()[0][-1]),
        seat=1,
        episode="round",
    )
    with pytest.raises(Rummy500Error, match="before the learner's first move"):
        stalled.reset(seed=0)


def test_an_illegal_action_forfeits_with_a_warning():
    table = gymnasium.make(ID)
    table.reset(seed=0)
    with pytest.warns(UserWarning, match="discard 2C"):
        _, reward, terminated, _, info = table.step(DISCARD)
    assert (reward, terminated, info["illegal"]) == (-1, True, True)
    with pytest.raises(Rummy500Error, match="reset"):
        table.step(0)


def test_a_refused_step_changes_no_game():
    tables = gymnasium.make_vec(ID, 2, illegal="raise")
    tables.reset(seed=0)
    before = [tables.view(0), tables.view(1)]
    for actions in ([0, DISCARD], [0, ACTION_COUNT], [0, -1], [0], [0.0, 0.0], None):
        with pytest.raises(IllegalActionError):
            tables.step(actions)
    assert [tables.view(0), tables.view(1)] == before


@pytest.mark.parametrize("answer", [DISCARD, ACTION_COUNT, -1])
def test_an_opponent_cannot_cheat(answer):
    table = gymnasium.make(ID, seat=1, opponents=PolicyAgent(lambda *_: answer)).unwrapped
    with pytest.raises(Rummy500Error, match="The agent PolicyAgent") as caught:
        table.reset(seed=0)
    assert not isinstance(caught.value, IllegalActionError)  # That is kept for the learner's own moves.
    with pytest.raises(Rummy500Error, match="reset"):
        table.step(0)


def test_an_opponents_exception_is_the_cause_of_an_error_that_names_it():
    table = gymnasium.make(ID, seat=1, opponents=PolicyAgent(lambda *_: 1 / 0)).unwrapped
    with pytest.raises(Rummy500Error, match="The agent PolicyAgent raised ZeroDivisionError") as caught:
        table.reset(seed=0)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": "svear"}, "Did you mean 'svaer'"),
        ({"opponents": ["let", "let"]}, "do not fit 2 players"),
        ({"opponents": 3}, "not an agent"),
        ({"seat": 2}, "from 0 to 1"),
        ({"autoreset_mode": "never"}, "NextStep"),
        ({"num_envs": 0}, "num_envs"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(Rummy500Error, match=message):
        gymnasium.make_vec(ID, **options)


def test_a_pickled_environment_plays_on():
    table, agent = gymnasium.make(ID).unwrapped, Lowest()
    table.reset(seed=1)
    twin = pickle.loads(pickle.dumps(table))
    for _ in range(50):
        action = agent.act(table.view())
        assert (table.step(action)[0] == twin.step(action)[0]).all()


def assert_same_info(ours, theirs):
    for key in (key for key in theirs if not key.startswith("_")):
        present = theirs[f"_{key}"]
        assert (ours[f"_{key}"][present]).all()
        if key == "final_info":
            assert_same_info(ours[key], theirs[key])
        else:
            assert (np.stack(ours[key][present]) == np.stack(theirs[key][present])).all()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_environment_equals_gymnasiums_own(mode):
    options = {"players": 3, "opponents": ["let", "svaer"], "episode": "round", "reward": "margin"}
    ours = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] is mode
    random, endings, info = np.random.default_rng(0), 0, ours.reset(seed=5)[1]
    assert_same_info(info, theirs.reset(seed=5)[1])
    for step in range(200):
        assert (ours.action_masks() == info["action_mask"]).all()
        actions = random_legal(info["action_mask"], random)
        actions[0] = DISCARD if step % 50 == 0 else actions[0]
        (*mine, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        assert all(a.dtype == b.dtype and (a == b).all() for a, b in zip(mine, expected, strict=True))
        assert info.keys() == their_info.keys()
        assert_same_info(info, their_info)
        done = mine[2] | mine[3]
        endings += done.sum()
        if mode is AutoresetMode.DISABLED and done.any():
            with pytest.raises(Rummy500Error, match="reset_mask"):
                ours.step(actions)
            observations, info = ours.reset(options={"reset_mask": done})
            assert (observations == theirs.reset(options={"reset_mask": done})[0]).all()
    assert endings > 10


def test_vector_seeds_may_be_listed_or_left_out():
    tables = gymnasium.make_vec(ID, 2)
    assert len({row.tobytes() for row in tables.reset()[0]}) == 2
    assert (tables.reset(seed=[8, 7])[0][::-1] == tables.reset(seed=7)[0]).all()


def test_vector_features_are_those_of_each_running_game():
    tables = gymnasium.make_vec(ID, 3)
    tables.reset(seed=0)
    tables.step([0, DISCARD, 0])
    features = tables.move_features()
    assert features.offsets[1] == features.offsets[2]
    for index in (0, 2):
        alone, rows = move_features(tables.view(index)), slice(*features.offsets[index : index + 2])
        assert features.actions[rows].tolist() == tables.view(index).legal_actions()
        assert (features.moves[rows] == alone.moves).all()
        assert (features.state[index] == alone.state).all()


def test_gymnasiums_vector_wrappers_work():
    tables = gymnasium.make_vec(ID, 3, episode="round", reward="points", render_mode="rgb_array")
    tables = gymnasium.wrappers.vector.RecordEpisodeStatistics(tables)
    random, info = np.random.default_rng(0), tables.reset(seed=0)[1]
    for _ in range(10_000):
        _, rewards, _, _, info = tables.step(random_legal(info["action_mask"], random))
        if "episode" in info:
            break
    assert (info["episode"]["r"] == rewards).all()
    assert [frame.ndim for frame in tables.render()] == [3, 3, 3]


def test_record_video(tmp_path):
    moviepy = pytest.importorskip("moviepy", reason="make integrations runs this")
    table = gymnasium.make(ID, episode="round", render_mode="rgb_array")
    table = gymnasium.wrappers.RecordVideo(table, str(tmp_path / "videos"), episode_trigger=lambda _: True)
    play_out(table, load_agent("svaer", seed=0), 0)
    last = table.render()
    table.close()
    with moviepy.VideoFileClip(str(next(tmp_path.glob("videos/*.mp4")))) as clip:
        assert np.abs(clip.get_frame(clip.duration - 0.25).astype(int) - last).mean() < 5


@pytest.mark.slow
def test_it_needs_no_torch():
    code = f"import sys, gymnasium; gymnasium.make_vec({ID!r}, 2).reset(); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=600)
