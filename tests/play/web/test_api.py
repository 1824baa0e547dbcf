import json
import mimetypes
import re
from collections import Counter

import pytest

from rummy500.agents import load_agent
from rummy500.env import MatchRecord, Rules, action_id, action_name
from rummy500.env.intents.search import Move, in_hand
from rummy500.play.match.opponents import Opponents
from rummy500.play.match.scenes import describe_move
from rummy500.play.match.service import MatchService
from rummy500.play.web.access import Access
from rummy500.play.web.app import MAX_REQUEST_BYTES, create_app

CARD = re.compile(r"(?<![\w*])[A2-9TJQK][CDHS]\b")  # *9H is a joker, and says nothing of where 9H is.


def start(client, opponent="let", **rules):
    return client.post("/api/matches", json={"opponent": opponent, "rules": rules}).json


def ask(client, state, action, **body):
    return client.post(f"/api/matches/{state['id']}/{action}", json={"revision": state["revision"], **body})


def intent_for(view, action):
    told = describe_move(view, Move(action))
    if "source" in told:
        return {"verb": "draw", "source": told["source"]}
    cards = [in_hand(card) for card in told["cards"]]
    return {"verb": told["verb"].replace("swap", "lay"), "cards": cards, "meld": told.get("meld")}


def can(move):
    return lambda game: any(action_name(action).startswith(move) for action in game.legal_actions())


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "players"), [("danish", 3), ("pagat", 2)])
def test_no_response_names_a_hidden_card_or_the_seed(client, store, reach, preset, players):
    match_id = reach(lambda game: True, Rules.preset(preset, players, target=200)).id
    agent, seen, rounds, checked = load_agent("mellem", seed=0), set(), 0, 0
    response = client.get(f"/api/matches/{match_id}")
    while not (game := store.load(match_id).game).over:
        state, view = response.json, game.view(0)
        if len(game.round_scores) > rounds:
            rounds, seen = rounds + 1, set()
        seen |= set(CARD.findall(json.dumps([view.hand, view.pile, view.melds])))
        if state["ended"]:  # The round before, whose hands are shown on its sheet, but never its stock.
            last = game.last_round.position()
            assert not set(CARD.findall(json.dumps(state["ended"]))) & set(last["stock"]) - set(last["reshuffled"])
        others = [client.get("/api/lobby"), client.get(f"/api/matches/{match_id}/record")]
        if state["revision"] % 10 == 0:
            others += [ask(client, state, "tip", adviser="svaer"), ask(client, state, "play", verb="meld")]
        for text in [json.dumps(state | {"ended": None}), *(other.text for other in others)]:
            assert set(CARD.findall(text)) <= seen
            assert "seed" not in text
            checked += 1
        if game.current_player:
            response = ask(client, state, "advance")
        else:
            intent = intent_for(view, agent.act(view))
            response = ask(client, state, "play", **intent)
            if "choices" in response.json:
                response = ask(client, state, "play", **intent, shape=response.json["choices"][0])
    assert rounds and checked > 100


def test_answers_do_not_depend_on_the_hidden_cards_or_the_seed(service, reach):
    match = reach(lambda game: len(game.view().melds) > 2 and game.view().phase == "play")
    real, answers = match.game, []
    for game in (real, real.view(0).sample(seed=2**60)):
        match.game = game
        answers.append((match.state() | {"rounds": None}, service.tip(match, "champion")))
    assert match.game.position()["hands"] != real.position()["hands"]
    assert answers[0] == answers[1]


def test_a_repeated_or_stale_request_changes_nothing(client):
    state = start(client)
    first, second = (ask(client, state, "play", verb="draw", source="top") for _ in range(2))
    assert (first.status_code, second.status_code, second.json["error"]) == (200, 409, "stale")
    assert ask(client, state, "undo").json["error"] == "stale"
    assert ask(client, first.json, "advance").json["error"] == "no_computer"
    assert client.get(f"/api/matches/{state['id']}").json == first.json


def test_the_person_cannot_move_for_a_computer(client):
    state = ask(client, start(client), "play", verb="draw", source="top").json
    state = ask(client, state, "play", verb="discard", cards=state["scene"]["hand"][:1]).json
    assert ask(client, state, "play", verb="draw", source="stock").json["error"] == "not_your_turn"
    assert ask(client, state, "tip", adviser="svaer").json["error"] == "not_your_turn"
    assert ask(client, state, "undo").json["error"] == "no_undo"


@pytest.mark.parametrize(
    "body",
    [
        *("", "[]", "{", "null", "[" * 100_000, '{"revision": 1e999}', '{"revision": ' + "9" * 5000 + "}"),
        *(
            json.dumps({"revision": 0, "verb": "draw", "source": "stock"} | change)
            for change in (
                *({"revision": "0"}, {"revision": False}, {"verb": "win"}, {"verb": ["draw"]}, {"source": 3}),
                *({"source": "hand"}, {"cards": "7H"}, {"cards": [7]}, {"cards": ["7H"] * 500}, {"meld": -1}),
                *({"meld": 99}, {"shape": [[]]}, {"source": "\ud800"}),
            )
        ),
    ],
    ids=lambda body: body[-30:],
)
def test_a_malformed_request_is_explained_and_changes_nothing(client, body):
    state = start(client)
    answer = client.post(f"/api/matches/{state['id']}/play", data=body, content_type="application/json")
    assert answer.status_code == 400 and answer.json["message"]
    assert client.get(f"/api/matches/{state['id']}").json == state


def test_other_bad_requests(client, send):
    assert client.get(f"/api/matches/{10**30}").status_code == 404
    assert "players" in start(client, players=9)["message"]
    assert "line 1" in send("replay", "hello")["message"]
    assert send("replay", "x" * (MAX_REQUEST_BYTES + 1))["error"] == "too_large"
    assert client.post("/api/replay", data="rummy500 record 1").status_code == 400
    assert client.post("/api/matches", data='{"opponent": "let", "rules": {}}').status_code == 400
    assert client.get("/api/lobby").json["matches"] == []


def test_undo_takes_back_a_gesture_at_a_time_and_stops_at_the_stock(client, store, reach):
    dealt = reach(can("draw pile")).state()
    taken = ask(client, dealt, "play", verb="draw", source="pile").json
    match = store.load(dealt["id"])
    intent = intent_for(match.game.view(), load_agent("svaer", 0).act(match.game.view()))
    state = ask(client, taken, "play", **intent).json
    if "choices" in state:
        state = ask(client, taken, "play", **intent, shape=state["choices"][0]).json
    for earlier in (taken, dealt):
        state = ask(client, state, "undo").json
        assert state | {"revision": 0} == earlier | {"revision": 0}
    assert not state["can_undo"]
    state = ask(client, state, "play", verb="draw", source="stock").json
    assert ask(client, state, "undo").json["error"] == "no_undo"


def test_the_record_replays_and_the_sheet_adds_up(client, send, reach):
    match = reach(lambda game: game.over, Rules.preset("wikibooks", 3, target=150))
    text = client.get(f"/api/matches/{match.id}/record").text
    assert list(MatchRecord.parse(text).steps())[-1].after.scores == match.game.scores
    frames, ended = send("replay", text)["frames"], match.state()["ended"]
    assert len(frames) == len(match.gestures) + len(match.game.round_scores)
    assert frames[-1]["scene"] == ended["scene"]
    assert [line["bonus"] for line in ended["sheet"]] == [0 if line["size"] else 50 for line in ended["sheet"]]
    assert all((line["held"] < 0) == bool(line["shown"]) for line in ended["sheet"])


def test_the_review_finds_a_blunder(send, reach):
    def could_win_at_once(game):
        hand = game.view().hand
        lead = game.view().laid[0] - game.view().laid[1]  # Small, so that playing on is a real risk.
        return len(hand) == 2 and can("lay")(game) and "*" not in hand and 0 < lead <= 20

    match = reach(could_win_at_once, Rules.preset(target=1))
    card = next(iter(match.state()["fits"]))
    moves = [*(move for gesture in match.gestures for move in gesture), action_id(f"discard {card}")]
    record = MatchRecord.from_moves(match.game.rules, match.game.seed, moves)
    review = send("review", record)
    starts = [number + 1 for number, step in enumerate(record.steps()) if step.before.view().phase == "draw"]
    (blunder,) = (mistake for mistake in review["errors"] if mistake["move"] == max(starts))
    assert [blunder[turn]["steps"][-1]["cards"] == [card] for turn in ("played", "better")] == [True, False]
    assert blunder["reasons"] == [{"key": "goes_out"}]
    assert all(0 <= point["chance"] <= 1 for point in review["chances"])


def test_wins_are_counted_by_level_and_number(client, reach):
    for players, opponent, winner in [(2, "let", 0), (2, "let", 1), (3, "svaer", 0)]:
        reach(lambda game, winner=winner: game.winner == winner, Rules.preset(players=players, target=50), opponent)
    start(client)
    counted = Counter(tuple(line.values()) for line in client.get("/api/lobby").json["statistics"])
    assert counted == Counter([("let", 1, 2, 1), ("svaer", 2, 1, 1)])


@pytest.mark.parametrize("opponent", ["champion", "search"])
def test_the_strong_agents_take_a_seat(client, opponent):
    state = ask(client, start(client, opponent, players=8), "play", verb="draw", source="top").json
    state = ask(client, state, "play", verb="discard", cards=state["scene"]["hand"][:1]).json
    assert ask(client, state, "advance").json["log"][-1]["seat"] == 1


def test_only_the_agents_offered_at_the_start_can_be_chosen(client, store, tmp_path, monkeypatch):
    (tmp_path / "clumsy.py").write_text("class Agent:\n    def act(self, view):\n        return 900\n")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("clumsy:Agent", str(tmp_path), "search:5", "random"):
        assert start(client, name)["error"] == "no_opponent"
    offering = create_app(MatchService(store, Opponents(["clumsy:Agent"])), Access()).test_client()
    state = ask(offering, start(offering, "clumsy:Agent"), "play", verb="draw", source="top").json
    state = ask(offering, state, "play", verb="discard", cards=state["scene"]["hand"][:1]).json
    assert ask(offering, state, "advance").json["error"] == "agent_failed"
    assert ask(client, state, "advance").json["error"] == "no_opponent"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_records_bytes_give_what_its_text_gives(client, send, reach, encoding):
    text = str(reach(lambda game: game.over, Rules.preset(target=1), "Søren").record())
    shown = client.post("/api/replay", data=text.encode(encoding), content_type="application/octet-stream").json
    assert shown == send("replay", text)
    assert shown["names"][1] == "Søren" and shown["finished"]


def test_a_review_reports_its_progress_a_line_at_a_time(client, reach):
    record = str(reach(lambda game: game.over, Rules.preset(target=1)).record())
    lines = client.post("/api/review", data=record, content_type="application/octet-stream").text.splitlines()
    *progress, findings = map(json.loads, lines)
    assert [(line["done"], line["total"]) for line in progress] == [(n, len(progress)) for n in range(1, len(lines))]
    assert progress and findings.keys() == {"chances", "errors", "seats", "error_rates"}


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("index.html", "text/html"),
        ("css/base.css", "text/css"),
        ("js/main.js", "text/javascript"),
        ("art.svg", "image/svg+xml"),
        ("lang/da.json", "application/json"),
    ],
)
def test_a_files_type_does_not_come_from_the_windows_registry(service, name, right):
    mimetypes.add_type("application/x-wrong", "." + name.partition(".")[2])
    with create_app(service, Access()).test_client().get(f"/static/{name}") as answer:
        assert answer.mimetype == right


@pytest.mark.parametrize(("language", "told"), [("en", "nobody could ever"), ("da", "kan ingen"), ("sv", "någonsin")])
def test_rules_without_melds_are_refused_but_a_saved_match_with_them_opens(client, service, language, told):
    rules = {"hand_size": 2, "top_only": True}
    view = {"hand": "7h 8h", "pile": "2c", "hand_sizes": [2, 2], "rules": rules}
    for path, body in (("matches", {"rules": rules}), ("practice", {"view": view})):
        answer = client.post(f"/api/{path}", json=body | {"opponent": "let"}, headers={"Accept-Language": language})
        assert (answer.status_code, answer.json["field"]) == (400, "hand_size")
        assert told in answer.json["text"]
    assert service.store.recent() == []
    saved = service.start(Rules.from_dict(rules), "let")
    assert client.get(f"/api/matches/{saved.id}").json["rules"]["hand_size"] == 2
