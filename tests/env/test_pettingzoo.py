"""The AEC environment keeps PettingZoo's promises, and its own about options, rewards and forfeits."""

import random
from functools import partial

import numpy as np
import pytest
from model.chance import STYLES, choose
from pettingzoo.test import api_test, seed_test

from rummy500.env import BatchEnv, Game, IllegalActionError, Rules, action_id, env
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
