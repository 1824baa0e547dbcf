"""Following a real game, checked against a true one whose hidden cards the follower never sees."""

import json
import random

import pytest
from telling import deal_of, play_and_tell, points_held

from rummy500.agents import load_agent
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.env import Game, IllegalActionError, PositionError, Rules, View, action_id
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Intent, Move
from rummy500.env.rules import PRESETS
from rummy500.play.errors import TableError
from rummy500.play.match.followed import FollowedGame

TABLES = [Rules.preset(name, players, target=150) for name in PRESETS for players in (2, 3)] + [
    Rules.preset("danish", 6, target=50),
    Rules.preset("pagat", 5, target=50),
    Rules.preset("danish", 4, top_must_be_laid=True, hand_size=12, target=50),
]
TURNS_A_TABLE = 100


class Follower:
    """Tells each move of a true game, and checks that the followed one then looks the same from seat 0."""

    def __init__(self, rules, seed):
        self.true = Game(rules, seed)
        self.followed = FollowedGame.starting_at(View.from_dict(deal_of(self.true)))

    def tell(self, action):
        before = self.true.clone()
        assert self.followed.play(*play_and_tell(self.true, action)) == []
        self.catch_up(before)

    def play_turn(self, moves):
        before = self.true.clone()
        for move in moves:
            self.true.apply(*move)
        self.followed.play_turn(moves)
        self.catch_up(before)

    def catch_up(self, before):
        true, followed = self.true, self.followed
        if table_after(before, true) is not true:
            if followed.stage == "count":
                assert followed.scores == before.scores
                followed.count(points_held(true, followed.uncounted))
            state = followed.state()
            assert (state["rounds"], state["over"], state["winner"]) == (true.round_scores, true.over, true.winner)
            assert FollowedGame(json.loads(json.dumps(followed.steps))).state() == state
            if not true.over:
                assert state["next_to_begin"] == true.current_player
                followed.place(deal_of(true))
        assert followed.view == true.view(0)


def advised_turns(service, follower):
    """Each line of the tip, which must be a whole turn of the true game."""
    turns = []
    for line in service.advise(follower.followed.view, "champion")["turns"]:
        moves = [Move(**move) for move in line["moves"]]
        game = follower.true.clone()
        for move in moves:
            game.apply(*move)
        turn_passed = game.current_player != 0 or game.round_scores != follower.true.round_scores
        assert turn_passed or moves == [Move(action_id("draw stock"))]
        turns.append(moves)
    return turns


@pytest.mark.slow
@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_every_advised_turn_is_legal_in_the_true_game(service, monkeypatch, rules):
    """Over 1,000 turns in all. Some moves are random, which leads to duties, swaps, penalties and reshuffles."""
    monkeypatch.setattr(ScorerAgent, "advice_rollouts", 48)  # These two have no bearing on what is legal.
    monkeypatch.setattr("rummy500.play.match.tips.reasons", lambda *_: [])
    chance = random.Random(0)
    agent = load_agent("mellem", 0)
    follower = Follower(rules, 0)
    turns = advised = 0
    while turns < TURNS_A_TABLE:
        if follower.true.over:
            follower = Follower(rules, turns)
        view = follower.true.view()
        turns += view.phase == "draw"
        lines = advised_turns(service, follower) if view.seat == 0 else []
        advised += len(lines)
        if lines and view.phase == "play" and chance.random() < 0.5:
            follower.play_turn(chance.choice(lines))
        else:
            follower.tell(chance.choice(view.legal_actions()) if chance.random() < 0.3 else agent.act(view))
    assert advised > TURNS_A_TABLE // 2


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_a_round_is_followed_until_the_stock_has_run_out(preset):
    follower = Follower(Rules.preset(preset, hand_size=22, max_rounds=1), 0)
    while not follower.true.over:
        view = follower.true.view()
        follower.tell(view.legal_actions()[0 if view.phase == "draw" else -1])
    assert min(follower.true.view().hand_sizes) > 0 and follower.followed.stage == "over"


def at(rules="danish", **seen):
    usual = {"hand": "7h 8h kc", "pile": "2c 9s", "hand_sizes": [3, 5], "player": 1, "rules": rules}
    return FollowedGame.starting_at(View.from_dict(usual | seen))


def tell(game, *moves):
    for move in moves:
        verb, *words = move.split()
        game.play(Intent(verb, source=words[0]) if verb == "draw" else Intent(verb, tuple(words)))


def test_another_players_duty_binds_whatever_their_hidden_cards_are():
    game = at(melds=[{"cards": "4d 5d 6d", "owners": 1}])
    tell(game, "draw pile", "lay 7D", "lay 3D")
    assert game.view.known[1] == ["2C", "9S"] and game.view.melds[0]["cards"] == ["3D", "4D", "5D", "6D", "7D"]
    with pytest.raises(IllegalActionError, match="must lay a new meld"):
        tell(game, "discard 2C")
    tell(game, "meld QC QD QS", "discard 2C")
    assert (game.view.known[1], game.view.hand_sizes, game.view.current_player) == (["9S"], [3, 1], 0)


def test_a_draw_that_no_hidden_cards_could_allow_is_refused():
    with pytest.raises(IllegalActionError, match="only if you can then lay a new meld"):
        tell(at(hand_sizes=[3, 1]), "draw pile")


@pytest.mark.parametrize(("decks", "allowed"), [(1, False), (2, True)])
def test_the_top_card_may_be_put_back_only_if_there_can_be_another(decks, allowed):
    game = at({"preset": "pagat", "decks": decks})
    tell(game, "draw top")
    if allowed:
        tell(game, "discard 9S")
        assert game.view.pile == ["2C", "9S"]
    else:
        with pytest.raises(IllegalActionError, match="just took"):
            tell(game, "discard 9S")


def test_a_card_that_lies_elsewhere_is_refused():
    with pytest.raises(PositionError, match="7H cannot be there"):
        tell(at(phase="play"), "discard 7H")
    with pytest.raises(PositionError, match="QS cannot be there"):
        tell(at(phase="play", hand_sizes=[3, 2], known=["", "3c 4c"]), "discard QS")
    with pytest.raises(PositionError, match="9S cannot be there"):
        at(player=0).play(Intent("draw", source="stock"), "9S")
    with pytest.raises(TableError, match="which card"):
        at(player=0).play(Intent("draw", source="stock"))


@pytest.mark.parametrize(("held", "stage", "winner"), [(5, "over", 1), (60, "deal", None)])
def test_the_points_that_are_told_decide_the_match(held, stage, winner):
    game = at(hand="kc", hand_sizes=[1, 5], player=0, phase="play", scores=[0, 510])
    tell(game, "discard KC")
    state = game.state()
    assert (state["stage"], state["over"], state["winner"]) == ("count", False, None)
    assert [(seat["score"], seat["shown"]) for seat in state["scene"]["seats"]] == [(0, []), (510, [])]
    game.count([held])
    state = game.state()
    assert (state["stage"], state["winner"], game.scores) == (stage, winner, [0, 510 - held])
    assert [line["held"] for line in state["sheet"]] == [0, -held]


def test_undo_goes_back_through_a_correction_a_deal_and_a_count():
    game = at(hand="kc", hand_sizes=[1, 5], player=0, phase="play")
    deal = deal_of(Game(seed=1))
    states = []
    for step in (
        lambda: tell(game, "discard KC"),
        lambda: game.count([40]),
        lambda: game.place(deal),
        lambda: tell(game, "draw top"),
        lambda: game.place(game.view.to_dict() | {"scores": [5, -45]}),
    ):
        states.append(game.state())
        step()
    assert (game.scores, game.state()["rounds"], game.state()["scene"]["round"]) == ([5, -45], [[0, -40]], 2)
    for state in reversed(states):
        game.undo()
        assert game.state() == state
    with pytest.raises(TableError, match="began to follow"):
        game.undo()
