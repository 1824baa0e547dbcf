"""The requests for following a real game, and its saves."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rummy500.play.match.followed_store import FollowedStore
from rummy500.play.match.store import FILE_NAME, Store

SEEN = {"hand": "7h 8h kc", "pile": "2c 9h", "hand_sizes": [3, 5]}


@pytest.fixture
def tell(client):
    game_id = client.post("/api/followed", json={"view": SEEN}).json["id"]

    def post(action, **body):
        revision = client.get(f"/api/followed/{game_id}").json["revision"]
        return client.post(f"/api/followed/{game_id}/{action}", json={"revision": revision} | body)

    return post


@pytest.mark.parametrize(
    ("action", "body", "error"),
    [
        ("play", {"verb": "draw", "source": "stock"}, "which_card"),
        ("play", {"verb": "draw", "source": "stock", "drawn": "1x"}, "invalid"),
        ("play", {"verb": "draw", "source": "stock", "drawn": "*9h"}, "invalid"),
        ("play", {"verb": "draw", "source": "floor"}, "invalid"),
        ("play", {"verb": "draw", "source": "50"}, "no_deep_draw"),
        ("play", {"verb": "discard", "cards": ["KC"]}, "draw_first"),
        ("play", {"verb": "draw", "source": "top", "revision": 7}, "stale"),
        ("turn", {"moves": []}, "not_a_turn"),
        ("count", {"held": [5]}, "stage"),
        ("count", {"held": [-5]}, "invalid"),
        ("position", {"view": SEEN | {"hand_sizes": [3, 5, 5]}}, "other_players"),
        ("position", {"view": SEEN | {"seat": 1, "hand_sizes": [5, 3]}}, "not_your_turn"),
        ("position", {"view": {}}, "invalid"),
        ("undo", {}, "first_step"),
    ],
)
def test_what_cannot_be_is_refused_and_changes_nothing(client, tell, action, body, error):
    before = client.get("/api/followed/1").json
    answer = tell(action, **body)
    assert (answer.status_code // 100, answer.json["error"]) == (4, error)
    assert client.get("/api/followed/1").json == before


def test_a_followed_game_is_listed_is_no_match_and_can_be_removed(client, tell):
    tell("play", verb="draw", source="top")
    tell("play", verb="meld", cards=["7H", "8H", "9H"])
    assert tell("play", verb="discard", cards=["KC"]).json["uncounted"] == [1]
    assert tell("count", held=[]).json["error"] == "count"
    assert tell("tip", adviser="champion").json["text"] == "The round is over. Score it, or press Undo."
    tell("count", held=[35])
    lobby = client.get("/api/lobby").json
    assert [line["scores"] for line in lobby["followed"]] == [[15, -35]]
    assert lobby["matches"] == lobby["statistics"] == []
    tell("remove")
    assert client.get("/api/followed/1").status_code == 404
    assert client.post("/api/followed", json={"view": SEEN}).json["id"] == 2


@pytest.mark.parametrize("steps", ["{", "7", "[]", '[{"view": 1}]', '["view"]'])
def test_a_damaged_game_says_so_and_is_still_listed(client, store, tell, steps):
    with store.database() as database:
        database.execute("UPDATE followed SET steps = ?, scores = ?", (steps, steps))
    assert client.get("/api/followed/1").json["error"] == "damaged"
    assert len(client.get("/api/lobby").json["followed"]) == 1


def test_saves_of_version_3_still_open(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript(Path(__file__).with_name("saves-3.sql").read_text(encoding="utf-8"))
    game = FollowedStore(Store(tmp_path)).load(1)
    assert (game.scores, game.view.hand, game.view.known[1]) == ([15, -35], ["2C", "3C", "4C", "AS"], ["KD"])
    for _ in range(3):
        game.undo()
    assert (game.stage, game.view.melds[0]["cards"]) == ("deal", ["7H", "8H", "9H"])
