"""Different opponents at one table, and playouts."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from own_code import Highest

from rummy500.agents import load_agent
from rummy500.cli.main import rummy500
from rummy500.env import Game, IllegalActionError, MatchRecord, Rules, Rummy500Error, action_id
from rummy500.eval import evaluate, playout, save_results, tournament


def test_opponents_sit_in_turn_after_the_agent(tmp_path):
    result = evaluate("svaer", ["let", "champion-v1", "mellem"], matches=4, record=tmp_path)
    order = ("svaer", "let", "champion-v1", "mellem")
    assert [MatchRecord.load(path).names for path in sorted(tmp_path.iterdir())] == [
        order[-seat:] + order[:-seat] for seat in range(4)
    ]
    assert result.opponent == "let+champion-v1+mellem"
    assert result == evaluate("svaer", ("let", "champion-v1", "mellem"), matches=4)


def test_each_opponent_plays_its_own_seat():
    def margin(opponents):
        return evaluate("svaer", opponents, players=3, matches=60).margin

    assert margin(["let", "let"]) == margin("let") > margin(["let", "svaer"]) > margin("svaer")
    with pytest.raises(Rummy500Error, match="2 opponents do not fit 4 players"):
        evaluate("svaer", ["let", "let"], players=4)


def test_the_command_seats_them_and_reads_arguments():
    against = "let+own_code:Lowest(place=+0),random"
    done = CliRunner().invoke(
        rummy500, ["eval", "let", "--against", against, "--house", "max_rounds=1", "--matches=3", "--json"]
    )
    results = json.loads(done.stdout)["results"]
    assert [(each["opponent"], each["players"]) for each in results] == [
        ("let+own_code:Lowest(place=+0)", 3),
        ("random", 3),
    ]


@pytest.mark.parametrize("episode", ["round", "match"])
def test_a_playout_is_what_playing_move_by_move_gives(episode):
    rules = Rules.preset(players=3, target=150)
    games = [Game(rules, seed) for seed in range(4)]
    first = [0, 1, 1, 0]
    found = playout(games, "champion", actions=first, episode=episode, reward="points")
    agent = load_agent("champion")
    for game, action, points in zip(games, first, found.tolist(), strict=True):
        game.apply(action)  # The playout left it alone.
        while not (game.over if episode == "match" else game.round_scores):
            game.apply(agent.act(game.view()))
        assert game.scores == points


def test_a_playouts_luck_follows_its_seed():
    games = [Game(seed=1)] * 30
    margins = playout(games, "let", seed=1)
    assert np.array_equal(margins, playout(games, "let", seed=1))
    assert not np.array_equal(margins, playout(games, "let", seed=2))
    assert len(np.unique(margins[:, 0])) > 5 and not margins.sum(axis=1).any()


def test_the_history_goes_on_through_a_long_round():
    class Counts(Highest):
        moves = 1

        def act_decisions(self, decisions):
            (view,) = decisions.views()
            assert view.history[0] == (0, 1) and len(view.history) == self.moves
            self.moves += 1
            return [view.legal_actions()[1 if view.phase == "draw" else -1]]

    game = Game(Rules.preset(stall_turns=300), 1)
    game.apply(action_id("draw top"))
    agent = Counts()
    playout([game], agent)
    assert agent.moves == 600


def test_bad_playouts_are_refused():
    with pytest.raises(IllegalActionError, match="Game 1: 'discard 2C' is illegal"):
        playout([Game(seed=1)] * 2, actions=[0, action_id("discard 2C")])
    for games in ([], Game(), [Game().view()], [Game(), Game(Rules(players=3))]):
        with pytest.raises(Rummy500Error):
            playout(games)


def test_numpy_values_work_as_their_python_equals(tmp_path):
    games = [Game(seed=1), Game(seed=2)]
    found = playout(np.array(games), np.str_("let"), actions=np.array([0, 1], np.uint8), seed=np.int64(3))
    assert np.array_equal(found, playout(games, "let", actions=[0, 1], seed=3))
    numbers = {"players": 3, "matches": 3, "seed": 5, "threads": 1}
    as_numpy = {key: np.int16(value) for key, value in numbers.items()}
    result = evaluate("let", np.array(["let", "mellem"]), **as_numpy)
    assert result == evaluate("let", ["let", "mellem"], **numbers)
    assert tournament(np.array(["let"]), **as_numpy).results == tournament(["let"], **numbers).results
    save_results(np.array([result]), tmp_path / "saved.json")
    assert json.loads((tmp_path / "saved.json").read_text())["results"] == [result.to_dict()]


@pytest.mark.parametrize("actions", [[0, 1.0], [0, True], np.array([0.2, 0.9])])
def test_a_first_move_of_the_wrong_type_is_refused(actions):
    with pytest.raises(IllegalActionError):
        playout([Game(seed=1)] * 2, actions=actions)


def test_an_agent_that_writes_over_its_decisions_changes_no_game():
    class Scribbles(Highest):
        def act_decisions(self, decisions):
            chosen = np.array(super().act_decisions(decisions))
            shown = [getattr(decisions, name) for name in ("actions", "offsets", "game", "seat", "new_round")]
            for array in (*shown, decisions.history(4), decisions.observations()):
                array.fill(0)
            return chosen

    games = [Game(Rules(stall_turns=3), seed) for seed in range(3)]
    assert np.array_equal(playout(games, Scribbles()), playout(games, Highest()))
