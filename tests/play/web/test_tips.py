"""A tip is a whole turn, and is played as one."""

import pytest

from rummy500.agents import load_agent
from rummy500.env import Game, Rules, action_id
from rummy500.env.intents.search import Move
from rummy500.play.match.match import Match
from rummy500.play.match.turns import Turn

pytestmark = pytest.mark.usefixtures("champion_v2")

LONG_RUN = {"hands": ["5h 6h 7h 8h 9h kc 2s", "3c 4d 9s jd qs"], "pile": "2c", "phase": "play"}


def post(client, match, action, **body):
    return client.post(f"/api/matches/{match.id}/{action}", json={"revision": match.revision} | body)


def sent(*names):
    return [{"action": action_id(name)} for name in names]


@pytest.fixture
def practice(store):
    match = Match(Rules(), "let", 0, position=Game.from_position(Rules(), LONG_RUN).position())
    store.add(match)
    return match


def test_a_long_meld_is_one_step_even_when_it_was_laid_in_parts():
    melds = [{"cards": "4d *5d 6d", "owners": 1}]
    position = {"hands": ["5h 6h 7h 8h 5d 7d 8d kc 2s", "3c"], "pile": "2c", "phase": "play", "melds": melds}
    names = "meld 5h 6h 7h, lay 7d high, lay 8h high, lay 8d high, swap 5d, lay *9h high, discard kc"
    moves = [Move(action_id(name)) for name in names.split(", ")]
    steps = Turn(Game.from_position(Rules(), position).view(), moves).describe()["steps"]
    assert [(step["verb"], " ".join(step["cards"]), " ".join(step.get("onto", []))) for step in steps] == [
        ("meld", "5H 6H 7H 8H", ""),
        ("lay", "7D 8D", "4D *5D 6D"),
        ("swap", "5D", "4D *5D 6D 7D 8D"),
        ("lay", "*9H", "5H 6H 7H 8H"),
        ("discard", "KC", ""),
    ]


@pytest.mark.parametrize("adviser", ["svaer", "champion"])
def test_a_tips_lines_are_different_whole_turns_and_one_margin_marks_them(service, reach, adviser):
    marks = set()
    for melds in (1, 3, 5):
        match = reach(lambda game, melds=melds: len(game.view().melds) >= melds and len(game.legal_actions()) > 5)
        view = match.game.view()
        tip = service.tip(match, adviser)
        turns = [Turn(view, [Move(**move) for move in turn["moves"]]) for turn in tip["turns"]]
        assert len({str(turn.ending) for turn in turns}) == len(turns) > 1
        advice = load_agent("champion-v2").advise(view)
        assert [move.action for move in turns[0].moves] == [advice.action, *advice.turns[advice.action]]
        best, *chances = [round(1000 * turn["chance"]) for turn in tip["turns"]]
        assert [best, *chances] == sorted([round(1000 * advice.win_chance), *chances], reverse=True)
        close = [turn["close"] for turn in tip["turns"][1:]]
        assert close == [best - chance <= round(1000 * tip["margin"]) for chance in chances]
        marks |= set(close)
    assert marks == {True, False}


def test_svaers_tip_is_the_turn_that_svaer_plays(service, practice, monkeypatch):
    actions = [action_id(name) for name in ("meld 5h 6h 7h", "discard 8h")]
    script = iter(actions)
    monkeypatch.setattr(service.opponents.agent("svaer"), "act", lambda view: next(script))
    tip = service.tip(practice, "svaer")
    own = tip["turns"][tip["advised"]]
    assert [move["action"] for move in own["moves"]] == actions
    assert tip["advised"] > 0 and own["chance"] < tip["turns"][0]["chance"] and own["reasons"]


def test_a_turn_is_played_whole_or_not_at_all(client, store, practice):
    whole = ("meld 5h 6h 7h", "lay 8h high", "discard kc")
    for names in [(), whole[:2], (*whole, "draw stock"), (*whole[:2], "discard 8h")]:
        assert post(client, practice, "turn", moves=sent(*names)).status_code in (400, 422)
    assert post(client, practice, "tip", adviser="search").status_code == 400
    assert store.load(practice.id).state() == practice.state()
    state = post(client, practice, "turn", moves=sent(*whole)).json
    assert [event["cards"] for event in state["log"]] == [["5H", "6H", "7H", "8H"], ["KC"]]
    assert post(client, practice, "turn", moves=sent(*whole)).json["error"] == "stale"
