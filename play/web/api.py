"""The requests that the page makes. They are private to it, and change with it."""

import functools
from typing import Any

from flask import Blueprint, Response, request

from rummy500.env import MatchRecord, Rules, Rummy500Error
from rummy500.env.engine.state import MAX_CARDS, MAX_MELDS
from rummy500.env.errors import one_of, whole_number
from rummy500.env.formats.notation import normal_card
from rummy500.env.intents.search import VERBS, Intent
from rummy500.env.rules import HOUSE_RULES, PRESETS, RANGES, all_fields
from rummy500.play.match import review
from rummy500.play.match.match import Match
from rummy500.play.match.opponents import DEFAULT_LEVEL, JUDGE
from rummy500.play.match.scenes import Json
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import MAX_ID


def _body() -> Json:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise Rummy500Error("The request must be a JSON object, sent as application/json.")
    return body


def _field(name: str, kind: type, default: Any = None) -> Any:
    value = _body().get(name, default)
    if not isinstance(value, kind):
        raise Rummy500Error(f"The request needs {name!r}, as a {kind.__name__}.")
    return value


def _cards(name: str) -> tuple[str, ...]:
    cards = _field(name, list, [])
    whole_number("The number of cards", len(cards), 0, MAX_CARDS)
    return tuple(map(normal_card, cards))


def _intent() -> Intent:
    meld = _body().get("meld")
    return Intent(
        verb=one_of("verb", _field("verb", str), VERBS),
        cards=_cards("cards"),
        source=_field("source", str, ""),
        meld=None if meld is None else whole_number("meld", meld, 0, MAX_MELDS - 1),
        shape=_cards("shape") or None,
    )


@functools.cache
def _presets() -> Json:
    seats = range(RANGES["players"][0], RANGES["players"][1] + 1)
    return {name: {players: all_fields(Rules.preset(name, players)) for players in seats} for name in PRESETS}


def api(service: MatchService, rules: Rules | None, language: str | None) -> Blueprint:
    """`rules` and `language` are what the command line asked for, if anything."""
    routes = Blueprint("api", __name__, url_prefix="/api")
    asked = {"opponent": service.opponents.chosen, "rules": rules and all_fields(rules), "language": language}

    def current(match_id: int) -> Match:
        return service.load(match_id, whole_number("revision", _body().get("revision"), 0, MAX_ID))

    @routes.get("/lobby")
    def lobby() -> Json:
        return {
            "opponents": service.opponents.labels,
            "usual": {"opponent": DEFAULT_LEVEL, "rules": all_fields(Rules())},
            "asked": asked,
            "presets": _presets(),
            "ranges": RANGES,
            "choices": {name: rule.choices for name, rule in HOUSE_RULES.items() if rule.choices},
            "matches": service.store.recent(),
            "statistics": service.store.statistics(),
        }

    @routes.post("/matches")
    def start() -> Json:
        match = service.start(Rules.from_dict(_field("rules", dict)), _field("opponent", str))
        asked.update(opponent=None, rules=None)  # From now on, the page offers what was played last.
        return match.state()

    @routes.get("/matches/<int:match_id>")
    def state(match_id: int) -> Json:
        return service.store.load(match_id).state()

    @routes.post("/matches/<int:match_id>/play")
    def play(match_id: int) -> Json:
        intent = _intent()
        match = current(match_id)
        choices = service.play(match, intent)
        return {"choices": [way.shape for way in choices]} if choices else match.state()

    @routes.post("/matches/<int:match_id>/undo")
    def undo(match_id: int) -> Json:
        service.undo(match := current(match_id))
        return match.state()

    @routes.post("/matches/<int:match_id>/advance")
    def advance(match_id: int) -> Json:
        service.advance(match := current(match_id))
        return match.state()

    @routes.post("/matches/<int:match_id>/tip")
    def tip(match_id: int) -> Json:
        return service.tip(current(match_id), _field("adviser", str))

    @routes.get("/matches/<int:match_id>/record")
    def record(match_id: int) -> Response:
        saved_as = {"Content-Disposition": f'attachment; filename="500-match-{match_id}.txt"'}
        return Response(str(service.store.load(match_id).record()), mimetype="text/plain", headers=saved_as)

    @routes.post("/replay")
    def replay() -> Json:
        return review.replay(MatchRecord.parse(_field("record", str)))

    @routes.post("/review")
    def judged() -> Json:
        return review.review(MatchRecord.parse(_field("record", str)), service.opponents.agent(JUDGE))

    return routes
