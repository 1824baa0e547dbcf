"""A real game that the person follows: what they have told of it, and the table that this leads to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rummy500.env import Game, View, action_id, action_name
from rummy500.env.engine.actions import DRAW_STOCK, is_draw
from rummy500.env.games import stand_in
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Intent, Move, Way, in_hand, ways
from rummy500.env.rules import all_fields
from rummy500.play.errors import TableError
from rummy500.play.match import scenes
from rummy500.play.match.scenes import PERSON, Json
from rummy500.play.match.turns import Turn

# A step is one thing that the person has told, and is taken back as one. It is saved as it is, with these keys:
#   view    A deal, or a position that was entered or corrected, as `View.to_dict` gives it.
#   moves   A gesture, as a list of [move, meld].
#   drawn   With the person's draw from the stock, the card.
#   points  Each seat's score in the round that has just ended.
Step = Json


@dataclass(frozen=True)
class _Ending:
    """The move that ended a round, with the game before it, and its score sheet by the made-up hands."""

    before: Game
    move: Move
    sheet: list[Json]


class FollowedGame:
    """The others' hidden cards are made up, so nothing but the person's view of `_game` may leave here.

    After an error, load the game again.
    """

    def __init__(self, steps: Sequence[Step]) -> None:
        self.id = self.revision = 0  # The store sets these.
        self._replay(steps)

    @classmethod
    def starting_at(cls, view: View) -> "FollowedGame":
        return cls([_view_step(view)])

    def _replay(self, steps: Sequence[Step]) -> None:
        """A view stands for all that came before it, so only the steps from the last one on are played."""
        start = max(place for place, step in enumerate(steps) if "view" in step)
        self.steps = list(steps[:start])
        for step in steps[start:]:
            self._add(step)

    @property
    def view(self) -> View:
        return self._game.view(PERSON)

    @property
    def stage(self) -> str:
        """What is to be told next: a move (`play`), the hands' points (`count`), a `deal`, or nothing (`over`)."""
        if self._ending is None:
            return "play"
        if "points" not in self.steps[-1]:
            return "count"
        return "over" if self._game.over else "deal"

    @property
    def scores(self) -> list[int]:
        return self._ending.before.scores if self._ending and self.stage == "count" else self._game.scores

    def play(self, intent: Intent, drawn: str | None = None) -> list[Way]:
        """Note what the mover did. If it could have gone several ways, change nothing and return them."""
        self.require("play")
        if intent.verb == "draw":
            self._add_gesture([Move(action_id(f"draw {intent.source}"))], drawn)
            return []
        found = stand_in.attempt(self._game, lambda game: ways(game, intent), played=intent.cards)
        if len(found) > 1:
            return found
        self._add_gesture(found[0].moves)
        return []

    def play_turn(self, moves: Sequence[Move]) -> None:
        """Note that the person played the rest of their turn as a tip gave it."""
        self.require("play")
        if self._game.current_player != PERSON:
            raise TableError("not_your_turn", "It is not your turn.")
        for gesture in Turn(self.view, moves).gestures:
            self._add_gesture(gesture)

    def count(self, held: Sequence[int]) -> None:
        """Score the round, given what the hand of each seat in `uncounted` is worth."""
        self.require("count")
        if len(held) != len(self.uncounted):
            raise TableError("count", "Give the points in each hand that has unseen cards.", 400)
        self._add({"points": self._round_scores(dict(zip(self.uncounted, held, strict=True)))})

    def place(self, values: Json) -> None:
        """Note the next deal or, within a round, put the position right. `values` are those of `View.from_dict`."""
        self.require("deal", "play")
        known = {"round": self.view.to_dict()["round"]} | ({"scores": self.scores} if self.stage == "deal" else {})
        view = View.from_dict(values | known)
        if view.rules.players != self._game.rules.players:
            raise TableError("other_players", "The number of players cannot change. Follow a new game.", 400)
        self._add(_view_step(view))

    def undo(self) -> None:
        if len(self.steps) == 1:
            raise TableError("first_step", "This is where you began to follow. Correct the position instead.")
        self._replay(self.steps[:-1])

    def require(self, *stages: str) -> None:
        if self.stage not in stages:
            raise TableError("stage", f"That cannot be told at the stage {self.stage!r}.", fault=self.stage)

    @property
    def uncounted(self) -> list[int]:
        """The seats whose hands have unseen cards."""
        hidden = stand_in.hidden_cards(self._game)
        return [seat for seat in range(self._game.rules.players) if hidden.room(seat)]

    def _round_scores(self, held: dict[int, int]) -> list[int]:
        """The engine's, with what these seats hold in place of their made-up cards."""
        lines = self._ending.sheet if self._ending else []
        scores = [line["points"] for line in lines]
        for seat, points in held.items():
            scores[seat] -= lines[seat]["held"] + points  # On the sheet, what is held is negative.
        return scores

    def _add_gesture(self, moves: Iterable[Move], drawn: str | None = None) -> None:
        """A round that leaves no unseen card in a hand is scored in the same step."""
        step: Step = {"moves": [[action_name(action), meld] for action, meld in moves]}
        self._add(step | ({"drawn": drawn} if drawn else {}))
        if self._ending and not self.uncounted:
            self.steps[-1]["points"] = self._round_scores({})
            self._score(self.steps[-1]["points"])

    def _add(self, step: Step) -> None:
        if "view" in step:
            self._game = View.from_dict(step["view"]).sample(0)
            self._ending: _Ending | None = None
            self._log: list[Json] = []
            self._picked_up: Counter[str] = Counter()
        events = [self._move(Move(action_id(name), meld), step.get("drawn")) for name, meld in step.get("moves", [])]
        self._log += scenes.gesture_events(events, self.view)
        if "points" in step:
            self._score(step["points"])
        self.steps.append(step)

    def _move(self, move: Move, drawn: str | None) -> Json:
        """Play a move, and give its line in the log."""
        view = self.view
        if move.action == DRAW_STOCK and view.stock_size and DRAW_STOCK in view.legal_actions():
            if drawn is None:
                raise TableError("which_card", "Say which card you drew.", 400)
            self._game = stand_in.with_top_of_stock(self._game, drawn)
        before, after = _played(self._game, move)
        self._game = table_after(before, after)
        if self._game is not after:
            self._ending = _Ending(before, move, scenes.sheet(after))
        hand = Counter(self.view.hand)
        kept = Counter[str]() if is_draw(move.action) else self._picked_up
        self._picked_up = (kept + (hand - Counter(view.hand))) & hand
        return scenes.event(before, move, after)

    def _score(self, points: list[int]) -> None:
        """The round is ended again with the totals put right, so that it is the engine that names a winner."""
        if self._ending is None:
            raise ValueError("Points come only after a round.")
        differences = [told - line["points"] for told, line in zip(points, self._ending.sheet, strict=True)]
        before = stand_in.with_points_added(self._ending.before, differences)
        after = before.clone()
        after.apply(*self._ending.move)
        self._game = table_after(before, after)

    def _next_to_begin(self) -> int:
        """The seat after the one that began the last round, if its deal was seen."""
        views = (step["view"] for step in reversed(self.steps) if "view" in step)
        began = next((view["player"] for view in views if all(view["first_turn"])), PERSON)
        return (began + 1) % self._game.rules.players

    def state(self) -> Json:
        """All that the page shows. The keys that a match's state has too mean the same as there."""
        view = self.view
        stage = self.stage
        rounds = [step["points"] for step in self.steps if "points" in step]
        scene = scenes.scene(view)
        for seat, score in zip(scene["seats"], self.scores, strict=True):
            seat["score"] = score
        return {
            "id": self.id,
            "revision": self.revision,
            "stage": stage,
            "rules": all_fields(view.rules),
            "over": stage == "over",
            "winner": self._game.winner if stage == "over" else None,
            "rounds": rounds,
            "scene": scene,
            "log": list(self._log),
            "draws": scenes.draws(view),
            "fits": scenes.fits(view),
            "picked_up": list(self._picked_up.elements()) if view.phase == "play" else [],
            "warnings": scenes.warnings(view),
            "can_undo": len(self.steps) > 1,
            "view": view.to_dict() if stage == "play" else None,
            "possible": stand_in.possible_cards(self._game) if stage == "play" else [],
            "uncounted": self.uncounted if stage == "count" else [],
            "sheet": _sheet(scene, rounds[-1]) if stage in ("deal", "over") else None,
            "next_to_begin": self._next_to_begin(),
        }


def _view_step(view: View) -> Step:
    if view.seat != PERSON:
        raise TableError("not_your_turn", "The view must be that of your own seat, the first.", 400)
    return {"view": view.to_dict()}


def _played(game: Game, move: Move) -> tuple[Game, Game]:
    """The stand-in before a move, with hidden cards that allow it, and after it."""

    def play(before: Game) -> tuple[Game, Game]:
        after = before.clone()
        after.apply(*move)
        return before, after

    told = scenes.describe_move(game.view(PERSON), move)
    if is_draw(move.action):
        return stand_in.attempt(game, play, taken=told["cards"])
    return stand_in.attempt(game, play, played=map(in_hand, told["cards"]))


def _sheet(scene: Json, points: list[int]) -> list[Json]:
    """A hand is shown only if all of it was seen, or its cards would not add up to its points."""
    lines = scenes.sheet_lines(scene, points)
    lines[PERSON]["shown"] = scene["hand"]
    return [line if len(line["shown"]) == line["size"] else line | {"shown": []} for line in lines]
