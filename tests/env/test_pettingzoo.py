"""The AEC environment keeps PettingZoo's promises, and its own about options, rewards and forfeits."""

import json
import random
from functools import partial

import numpy as np
import pettingzoo
import pytest
from model.chance import STYLES, choose
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils import turn_based_aec_to_parallel, wrappers

from rummy500.env import BatchEnv, Game, IllegalActionError, Rules, Rummy500Error, action_id, env
from rummy500.env.rules import PRESETS

# api_test advises against what its own card games do: Dict observations that hold a mask.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")
GOING_OUT = {"hands": [["9D"], ["QS", "4H"], ["2D"]], "pile": ["2C"], "phase": "play"}


def play_out(table, seed=0):
    """Play an episode. Returns each seat's sum of the rewards from `last()`, and the ways that they ended."""
    rng, totals, endings = random.Random(seed), dict.fromkeys(table.possible_agents, 0.0), []
    for agent in table.agent_iter():
        observation, reward, terminated, truncated, _ = table.last()
        totals[agent] += reward
        if terminated or truncated:
            assert not observation["action_mask"].any()
            endings.append("truncated" if truncated else "terminated")
            table.step(None)
        else:
            table.step(choose(rng, np.flatnonzero(observation["action_mask"]).tolist(), STYLES["goes out"]))
    return list(totals.values()), endings


def payoffs(game, episode, reward):
    totals, others = np.array(game.scores), game.rules.players - 1
    if reward != "win":
        return totals if reward == "points" else totals - (totals.sum() - totals) / others
    winners = totals == totals.max() if episode == "round" else np.arange(others + 1) == game.winner
    if winners.all() or not winners.any():
        return np.zeros(others + 1)
    return np.where(winners, 1 / winners.sum(), -1 / (~winners).sum())


@pytest.mark.parametrize(
    ("preset", "players"), [("danish", 3), ("danish", 4), *((p, n) for p in PRESETS for n in (2, 5, 8))]
)
def test_api(preset, players):
    api_test(env(Rules.preset(preset, players, max_rounds=2)), num_cycles=150)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_seeding(players):
    seed_test(partial(env, players=players), num_cycles=100)


@pytest.mark.parametrize("reward", ["win", "points", "margin"])
@pytest.mark.parametrize("episode", ["match", "round"])
@pytest.mark.parametrize("players", [2, 3, 5])
def test_rewards_from_last_add_up_to_the_payoff(players, episode, reward):
    table = env(Rules.preset("danish", players, target=150), episode=episode, reward=reward)
    for seed in range(2):
        table.reset(seed=seed)
        totals, endings = play_out(table, seed)
        assert endings == ["terminated"] * players
        assert totals == pytest.approx(payoffs(table.game, episode, reward), abs=1e-3)
        assert any(totals)


def test_a_match_that_is_cut_off_is_truncated_with_no_winner():
    table = env(Rules.preset("danish", 3, max_rounds=2, target=100_000))
    table.reset(seed=0)
    assert play_out(table) == ([0, 0, 0], ["truncated"] * 3)


@pytest.mark.parametrize(("other_hand", "expected"), [(["2H"], [0.5, -1, 0.5]), (["3H", "3S"], [1, -0.5, -0.5])])
def test_the_best_scores_of_a_round_share_its_win(other_hand, expected):
    table = env(Rules.preset("pagat", 3), episode="round")
    position = {"hands": [["2D"], ["KS"], other_hand], "stock": [], "pile": []}
    held = [card for hand in position["hands"] for card in hand]
    position["pile"] = [r + s for r in "A23456789TJQK" for s in "CDHS" if r + s not in held] + ["*", "*"]
    table.reset(options={"position": position})
    table.step(action_id("draw stock"))
    assert play_out(table)[0] == expected


def test_options_survive_a_seeded_reset():
    rules = Rules.preset("pagat", 3, wrap=True)
    table = env(rules, episode="round", reward="points", render_mode="ansi", illegal="forfeit")
    table.reset(seed=1, options={"position": GOING_OUT, "unknown": 1})
    for seed in (5, 6):
        table.reset(seed=seed)
        assert table.game.position() == Game(rules, seed).position()
        assert isinstance(table.render(), str)
        assert play_out(table)[0] == table.game.scores
        assert table.game.position()["round"] == 1
    table.reset(seed=7)
    table.step(action_id("discard *"))
    assert all(table.terminations.values())


def test_resets_without_a_seed_follow_from_the_last_seed():
    def deals():
        table = env()
        return [(table.reset(seed=seed), table.game.position()["stock"])[1] for seed in (3, None, None)]

    first = deals()
    assert first == deals()
    assert len(set(map(tuple, first))) == 3


def test_an_illegal_action_changes_nothing():
    table = env(players=3)
    table.reset(seed=0)
    before = table.game.position(), table.agent_selection, dict(table.rewards), dict(table.terminations)
    with pytest.raises(IllegalActionError, match="a turn starts with a draw"):
        table.step(action_id("discard *"))
    assert (table.game.position(), table.agent_selection, table.rewards, table.terminations) == before


@pytest.mark.parametrize("action", [action_id("draw stock"), -1, None])
@pytest.mark.parametrize(("reward", "stake"), [("win", 1), ("points", 500), ("margin", 500)])
def test_a_forfeit_ends_the_episode_at_the_offenders_cost(action, reward, stake):
    table = env(players=3, reward=reward, illegal="forfeit")
    table.reset(options={"position": GOING_OUT | {"player": 1}})
    table.step(action)
    assert play_out(table) == ([stake / 2, -stake, stake / 2], ["terminated"] * 3)


def torch_tensor(value):
    return pytest.importorskip("torch").tensor(value)


@pytest.mark.parametrize("wrap", [np.array, np.uint8, torch_tensor, lambda action: torch_tensor([action])])
def test_a_whole_number_in_any_wrapping_is_played_or_forfeits_as_the_number_would(wrap):
    table = env(illegal="forfeit")
    table.reset(seed=0)
    table.step(wrap(1))
    assert (table.view().pile, any(table.terminations.values())) == ([], False)
    table.step(wrap(1))
    assert table.rewards == {"player_0": -1, "player_1": 1}


@pytest.mark.parametrize("action", [np.array([0]), [0], (0,), 0.0, np.float32(0), False, np.False_, "0"], ids=repr)
def test_a_legal_move_of_the_wrong_type_is_refused_and_does_not_forfeit(action):
    table = env(illegal="forfeit")
    table.reset(seed=0)
    with pytest.raises(IllegalActionError, match="whole number"):
        table.step(action)
    assert (table.view().phase, any(table.terminations.values())) == ("draw", False)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo has a registry from 1.27")
def test_the_registry_passes_max_cycles_and_rules_that_went_through_json():
    rules = Rules.preset("pagat", 3, wrap=True)
    table = pettingzoo.make("aec", "rummy500-v0", max_cycles=5, rules=json.loads(json.dumps(rules.to_dict())))
    assert (table.max_cycles, table.rules) == (5, rules)
    assert pettingzoo.make("aec", "rummy500-v0", max_cycles=-1).max_cycles is None


def test_max_cycles_truncates_after_as_many_turns_of_each_seat():
    table = env(players=3, max_cycles=2)
    for seed in range(2):
        table.reset(seed=seed)
        assert play_out(table) == ([0, 0, 0], ["truncated"] * 3)
        discarders = [seat for seat, action in table.view().history if action >= action_id("discard AC")]
        assert discarders == [0, 1, 2] * 2
    api_test(table, num_cycles=50)
    with pytest.raises(Rummy500Error, match="max_cycles"):
        env(max_cycles=0)


def test_an_episode_that_ends_on_the_last_cycle_is_terminated_and_paid():
    table = env("swedish", episode="round", max_cycles=1)
    table.reset(options={"position": {"hands": [["9D", "JS"], ["QS", "KS"]], "pile": ["AS"], "phase": "play"}})
    for move in ("discard JS", "draw pile", "meld JS QS KS", "lay AS high"):
        table.step(action_id(move))
    assert play_out(table) == ([-1, 1], ["terminated"] * 2)


def test_the_stock_wrappers_of_pettingzoos_own_card_games():
    table = wrappers.TerminateIllegalWrapper(env(episode="round"), illegal_reward=-7)
    table = wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(table))
    api_test(table, num_cycles=100)
    table.reset(seed=0)
    table.step(action_id("discard *"))
    assert {agent: (table.last()[1], table.step(None))[0] for agent in table.agent_iter()} == {
        "player_0": -7,
        "player_1": 0,
    }


def test_a_wrapper_may_end_the_episode():
    table = env(illegal="forfeit")
    table.reset(seed=0)
    table.unwrapped.truncations = dict.fromkeys(table.agents, True)
    assert [(table.last()[1:4], table.step(None))[0] for _ in table.agent_iter()] == [(0, False, True)] * 2


def test_other_stock_wrappers():
    table = wrappers.MultiEpisodeEnv(env(episode="round"), num_episodes=2)
    table.reset(seed=0)
    assert play_out(table)[1] == ["terminated"] * 4
    table = wrappers.CaptureStdoutWrapper(env(render_mode="human"))
    table.reset(seed=0)
    assert table.render().startswith("Round 1")
    parallel = turn_based_aec_to_parallel(env())
    parallel.reset(seed=0)
    assert parallel.step({"player_0": 0})[4]["player_1"]["active_agent"] == "player_0"


def test_rendering():
    render_test(env)
    table = env()
    table.reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert table.render() is None


def test_state_is_every_seats_observation():
    table = env(players=3)
    table.reset(seed=0)
    assert table.state_space.contains(table.state())
    assert np.array_equal(table.state().reshape(3, -1), [table.game.view(seat).observe()[0] for seat in range(3)])


@pytest.mark.parametrize(("episode", "reward"), [("match", "win"), ("match", "points"), ("round", "margin")])
def test_a_batch_plays_as_the_aec_environment_does(episode, reward):
    rules = Rules.preset("danish", 3, max_rounds=1, target=130)
    batch, endings = BatchEnv(3, rules, episode=episode, reward=reward, threads=2), set()
    out, tables = batch.reset(seed=0), [env(rules, episode=episode, reward=reward) for _ in range(3)]
    for index, table in enumerate(tables):
        table.reset(seed=batch.game(index).seed)
    for _ in range(800):
        actions = batch.random_actions()
        out = batch.step(actions)
        for index, table in enumerate(tables):
            table.step(actions[index])
            assert out.rewards[index].tolist() == list(table.rewards.values())
            assert out.truncated[index] == table.truncations["player_0"]
            assert out.done[index] == (table.truncations["player_0"] or table.terminations["player_0"])
            if out.done[index]:
                endings.add(bool(out.truncated[index]))
                table.reset()
            assert table.agent_selection == f"player_{out.player[index]}"
            assert np.array_equal(out.observation[index], table.last()[0]["observation"])
            assert np.array_equal(out.action_mask[index], table.last()[0]["action_mask"])
    batch.close()
    assert endings == {False, episode == "match"}
