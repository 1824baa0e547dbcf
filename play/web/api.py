"""The requests that the page makes. They are private to it."""

import dataclasses
import functools
import json
import time
from collections.abc import Iterator

from flask import Blueprint, Response, jsonify, request

from rummy500.env import Rules, View
from rummy500.env.errors import whole_number
from rummy500.env.rules import HOUSE_RULES, PRESETS, RANGES, all_fields, check_playable
from rummy500.play.match import review
from rummy500.play.match.export import record_file_name
from rummy500.play.match.followed_store import FollowedStore
from rummy500.play.match.opponents import DEFAULT_LEVEL
from rummy500.play.match.scenes import Json
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import LISTED
from rummy500.play.web.bodies import (
    AskedAdvice,
    AskedMove,
    AskedTip,
    AskedTurn,
    AskedVerdict,
    InMatch,
    NewMatch,
    NewPractice,
    as_moves,
    read_body,
    read_record,
)

LINES_TYPE = "application/x-ndjson"
MAX_PAGES = 1_000_000


class Lobby:
    """All that the page shows outside a match: the form for a new one, the saved ones, and the wins.

    `rules` and `language` are what the command line asked for, if anything.
    """

    def __init__(self, service: MatchService, rules: Rules | None, language: str | None) -> None:
        self._service = service
        self._started = time.time()  # Tells this start's --language from an earlier one's.
        self._asked = {"opponent": service.opponents.chosen, "rules": rules and all_fields(rules), "language": language}

    def forget_asked_match(self) -> None:
        """From now on, the page offers what was played last."""
        self._asked.update(opponent=None, rules=None)

    def describe(self, pages: int) -> Json:
        """With this many pages of finished matches."""
        store = self._service.store
        statistics = store.statistics()
        listed = pages * LISTED
        return _form() | {
            "opponents": self._service.opponents.labels,
            "asked": self._asked,
            "started": self._started,
            "matches": store.recent(listed),
            "followed": FollowedStore(store).recent(),
            "older": sum(line["played"] for line in statistics) > listed,
            "statistics": statistics,
            "error_rates": store.error_rates(),
        }


@functools.cache
def _form() -> Json:
    fewest, most = RANGES["players"]
    counts = range(fewest, most + 1)
    return {
        "usual": {"opponent": DEFAULT_LEVEL, "rules": all_fields(Rules())},
        "presets": {name: {count: all_fields(Rules.preset(name, count)) for count in counts} for name in PRESETS},
        "house_rules": [dataclasses.asdict(rule) for rule in HOUSE_RULES.values()],
    }


def api(service: MatchService, lobby: Lobby) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.get("/lobby")
    def describe_lobby() -> Json:
        return lobby.describe(whole_number("pages", request.args.get("pages", 1, type=int), 1, MAX_PAGES))

    @routes.get("/compiling")
    def compiling() -> Response:
        return jsonify(service.warm_up.progress)

    @routes.post("/matches")
    def start() -> Json:
        body = read_body(NewMatch)
        match = service.start(Rules.load(body.rules), body.opponent)
        lobby.forget_asked_match()
        return match.state()

    @routes.post("/advice")
    def advise() -> Json:
        body = read_body(AskedAdvice)
        return service.advise(View.from_dict(body.view), body.adviser)

    @routes.post("/practice")
    def practise() -> Json:
        body = read_body(NewPractice)
        view = View.from_dict(body.view)
        check_playable(view.rules)
        return service.practise(view.sample(), body.opponent).state()

    @routes.get("/matches/<int:match_id>")
    def state(match_id: int) -> Json:
        return service.store.load(match_id).state()

    @routes.post("/matches/<int:match_id>/play")
    def play(match_id: int) -> Json:
        body = read_body(AskedMove)
        match = service.load(match_id, body.revision)
        if ways := service.play(match, body.intent()):
            return {"choices": [way.shape for way in ways], "melds": [way.meld for way in ways]}
        return match.state()

    @routes.post("/matches/<int:match_id>/turn")
    def play_turn(match_id: int) -> Json:
        body = read_body(AskedTurn)
        match = service.load(match_id, body.revision)
        service.play_turn(match, as_moves(body.moves))
        return match.state()

    @routes.post("/matches/<int:match_id>/verdict")
    def judge_retry(match_id: int) -> Json:
        body = read_body(AskedVerdict)
        return service.judge_retry(service.store.load(match_id), as_moves(body.played), as_moves(body.better))

    @routes.post("/matches/<int:match_id>/remove")
    def remove(match_id: int) -> Json:
        service.store.remove_practice(match_id)
        return {}

    @routes.post("/matches/<int:match_id>/undo")
    def undo(match_id: int) -> Json:
        match = service.load(match_id, read_body(InMatch).revision)
        service.undo(match)
        return match.state()

    @routes.post("/matches/<int:match_id>/advance")
    def advance(match_id: int) -> Json:
        match = service.load(match_id, read_body(InMatch).revision)
        service.advance(match)
        return match.state()

    @routes.post("/matches/<int:match_id>/tip")
    def tip(match_id: int) -> Json:
        body = read_body(AskedTip)
        return service.tip(service.load(match_id, body.revision), body.adviser)

    @routes.get("/matches/<int:match_id>/record")
    def record(match_id: int) -> Response:
        saved_as = {"Content-Disposition": f'attachment; filename="{record_file_name(match_id)}"'}
        return Response(str(service.store.load(match_id).record()), mimetype="text/plain", headers=saved_as)

    @routes.post("/replay")
    def replay() -> Json:
        record = read_record()
        return review.replay(record) | {"cut_at": record.cut_at}

    @routes.post("/review")
    def review_record() -> Response:
        return _review_answer(service.review(read_record()))

    @routes.post("/matches/<int:match_id>/review")
    def review_match(match_id: int) -> Response:
        return _review_answer(service.review(service.store.load(match_id).record(), match_id))

    @routes.post("/retry/<int:moves_made>")
    def retry(moves_made: int) -> Json:
        return service.retry(read_record(), moves_made).state()

    return routes


def _review_answer(reports: Iterator[Json]) -> Response:
    """A line at a time, which shows progress and stops the work when the page leaves."""
    return Response((json.dumps(report) + "\n" for report in reports), mimetype=LINES_TYPE)
