"""The requests that the page makes while it follows a real game. They are private to it."""

from dataclasses import dataclass
from typing import Annotated, Any

from annotated_types import Interval, MaxLen
from flask import Blueprint

from rummy500.env import Rules, View
from rummy500.env.engine.state import MAX_SEATS
from rummy500.env.formats.typed_cards import normal_card
from rummy500.env.rules import all_fields, check_playable
from rummy500.play.match.followed import FollowedGame
from rummy500.play.match.followed_store import FollowedStore
from rummy500.play.match.scenes import Json
from rummy500.play.match.service import MatchService
from rummy500.play.web.bodies import AskedMove, AskedTip, AskedTurn, InMatch, as_moves, read_body

MAX_HELD_POINTS = 9999


@dataclass(frozen=True, kw_only=True)
class ChosenRules:
    rules: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class NewGame:
    view: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class ToldPosition(InMatch):
    view: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class ToldMove(AskedMove):
    drawn: str | None = None


@dataclass(frozen=True, kw_only=True)
class ToldHands(InMatch):
    held: Annotated[tuple[Annotated[int, Interval(ge=0, le=MAX_HELD_POINTS)], ...], MaxLen(MAX_SEATS)]


def follow_api(service: MatchService) -> Blueprint:
    routes = Blueprint("followed", __name__, url_prefix="/api/followed")
    store = FollowedStore(service.store)

    def saved(game: FollowedGame) -> Json:
        store.update(game)
        return game.state()

    @routes.post("/rules")
    def check_rules() -> Json:
        """Asked before the first deal is entered, since they say how many cards it has."""
        rules = Rules.from_dict(read_body(ChosenRules).rules)
        check_playable(rules)
        return all_fields(rules)

    @routes.post("")
    def start() -> Json:
        view = View.from_dict(read_body(NewGame).view)
        check_playable(view.rules)
        game = FollowedGame.starting_at(view)
        store.add(game)
        return game.state()

    @routes.get("/<int:game_id>")
    def state(game_id: int) -> Json:
        return store.load(game_id).state()

    @routes.post("/<int:game_id>/play")
    def play(game_id: int) -> Json:
        body = read_body(ToldMove)
        game = store.load(game_id, body.revision)
        if ways := game.play(body.intent(), body.drawn and normal_card(body.drawn)):
            return {"choices": [way.shape for way in ways], "melds": [way.meld for way in ways]}
        return saved(game)

    @routes.post("/<int:game_id>/turn")
    def play_turn(game_id: int) -> Json:
        body = read_body(AskedTurn)
        game = store.load(game_id, body.revision)
        game.play_turn(as_moves(body.moves))
        return saved(game)

    @routes.post("/<int:game_id>/count")
    def count(game_id: int) -> Json:
        body = read_body(ToldHands)
        game = store.load(game_id, body.revision)
        game.count(body.held)
        return saved(game)

    @routes.post("/<int:game_id>/position")
    def place(game_id: int) -> Json:
        body = read_body(ToldPosition)
        game = store.load(game_id, body.revision)
        game.place(body.view)
        return saved(game)

    @routes.post("/<int:game_id>/undo")
    def undo(game_id: int) -> Json:
        game = store.load(game_id, read_body(InMatch).revision)
        game.undo()
        return saved(game)

    @routes.post("/<int:game_id>/tip")
    def tip(game_id: int) -> Json:
        body = read_body(AskedTip)
        game = store.load(game_id, body.revision)
        game.require("play")
        return service.advise(game.view, body.adviser)

    @routes.post("/<int:game_id>/remove")
    def remove(game_id: int) -> Json:
        store.remove(game_id)
        return {}

    return routes
