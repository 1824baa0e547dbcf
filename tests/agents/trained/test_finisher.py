"""Which agents take a certain win that their policy misses."""

import pickle

import pytest
from model.wins import MISSED_BY_THE_POLICY, follow

from rummy500.agents import Decisions, load_agent
from rummy500.agents.hands.going_out import certain_wins
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.weights import champion_weights
from rummy500.env import Game, Rules, View
from rummy500.eval import playout


def missed(preset):
    return View.from_dict(MISSED_BY_THE_POLICY[preset], Rules.preset(preset)).sample(0)


def wins_this_turn(game, agent):
    return follow(game, agent.act).winner == 0


@pytest.mark.parametrize("preset", MISSED_BY_THE_POLICY)
def test_the_third_champion_takes_the_win_however_it_is_asked(preset):
    game = missed(preset)
    assert wins_this_turn(game, pickle.loads(pickle.dumps(load_agent("champion-v3"))))
    assert wins_this_turn(game, load_agent("champion-v3", 0, temperature=100))
    end = follow(game, load_agent("champion-v3").act).round_scores[0]
    assert playout([game], "champion-v3")[0, 0] == pytest.approx(end[0] - end[1])


def test_in_a_batch_only_the_certain_wins_differ_from_the_policy():
    policy, views = trained_agent(load_agent("champion-v3").networks), [missed("danish").view()]
    for seed in range(6):
        game = Game(Rules(), seed)
        game = Game.from_position(game.rules, game.position() | {"scores": [480, 300]})
        while not game.round_scores:
            views.append(game.view())
            game.apply(policy.act(views[-1]))
    decisions = Decisions.from_views(views)
    wins = certain_wins(decisions.records)
    usual = policy.act_decisions(decisions).tolist()
    expected = [wins[row].actions[0] if row in wins else action for row, action in enumerate(usual)]
    later = load_agent("champion-v3")
    assert later.act_decisions(decisions).tolist() == [later.act(view) for view in views] == expected != usual
    assert 1 < len(wins) < len(views) / 2


@pytest.mark.parametrize("preset", MISSED_BY_THE_POLICY)
def test_the_second_champion_and_a_copy_of_its_weights_play_as_they_were_trained(preset, tmp_path):
    (tmp_path / "champion-v3").write_bytes(champion_weights("champion-v2").to_bytes())
    for name in ("champion-v2", tmp_path / "champion-v3"):
        assert not wins_this_turn(missed(preset), load_agent(name))
