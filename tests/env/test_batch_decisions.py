"""Any agent can play a `BatchEnv`."""

import pickle

import numpy as np
import pytest

from rummy500.agents import load_agent
from rummy500.env import BatchEnv, Rules, Rummy500Error


@pytest.mark.parametrize("output", ["dense", "compact"])
def test_decisions_show_what_the_batch_shows_and_later_steps_do_not_change_them(output):
    batch = BatchEnv(4, players=3, output=output, history=8, copy=False)
    batch.reset(seed=1)
    agent = load_agent("svaer", seed=0)
    kept = []
    for _ in range(200):
        kept.append((batch.decisions(), [batch.view(game) for game in range(4)], batch.history))
        batch.step(agent.act_decisions(batch.decisions()))
    for decisions, views, history in kept:
        assert decisions.views() == views
        assert [view.history for view in decisions.views()] == [view.history for view in views]
        assert np.array_equal(decisions.history(8), history)
        assert np.array_equal(decisions.observations(), [view.observe()[0] for view in views])
        assert np.array_equal(decisions.masks(), [view.observe()[1] for view in views])
    assert pickle.loads(pickle.dumps(decisions)).views() == views


@pytest.mark.parametrize("episode", ["match", "round"])
def test_each_seat_is_told_once_of_each_new_round_and_match(episode):
    batch = BatchEnv(4, Rules.preset("wikibooks", 4, target=60, hand_size=3), episode=episode)
    batch.reset(seed=1)
    agent = load_agent("svaer", seed=0)
    matches = set()
    rounds = set()
    for _ in range(300):
        decisions = batch.decisions()
        for index, seat in zip(decisions.game, decisions.seat, strict=True):
            game = batch.game(index)
            match = game.seed, seat
            this_round = match, len(game.round_scores)
            assert decisions.new_match[index] == (match not in matches)
            assert decisions.new_round[index] == (this_round not in rounds)
            matches.add(match)
            rounds.add(this_round)
        batch.step(agent.act_decisions(decisions))
    assert len(rounds) >= len(matches) > 16


@pytest.mark.parametrize("name", ["random", "champion", "cards-v1", "search:32"])
def test_our_agents_play_a_batch(name):
    batch = BatchEnv(3)
    out = batch.reset(seed=1)
    agent = load_agent(name, seed=0)
    for _ in range(12):
        actions = agent.act_decisions(batch.decisions())
        assert out.action_mask[range(3), actions].all()
        out = batch.step(actions)


def test_a_batch_has_no_decisions_before_reset():
    with pytest.raises(Rummy500Error, match="reset"):
        BatchEnv(2).decisions()
