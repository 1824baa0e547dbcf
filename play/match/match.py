"""A person's match: its settings and moves, and the game that they lead to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rummy500.env import Game, MatchRecord, Rules
from rummy500.env.engine.actions import is_draw
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move, move_words
from rummy500.env.rules import all_fields
from rummy500.play.errors import TableError
from rummy500.play.match import scenes
from rummy500.play.match.opponents import full_name, shown_label, with_version
from rummy500.play.match.scenes import PERSON, Json
from rummy500.play.match.turns import Gesture, Turn, ends_turn


@dataclass
class _Round:
    dealt: Game
    gestures: list[Gesture] = field(default_factory=list)


class Match:
    """One that starts from a `position` is practice: it has no record, and is not counted."""

    def __init__(
        self,
        rules: Rules,
        opponent: str,
        seed: int | None,
        gestures: Iterable[Gesture] = (),
        position: Json | None = None,
    ) -> None:
        self.position = position
        self.opponent = with_version(opponent)
        self.id = self.revision = 0  # The store sets these.
        self.game = Game(rules, seed) if position is None else Game.from_position(rules, position, seed)
        self._rounds = [_Round(self.game.clone())]
        for gesture in gestures:
            self.play(gesture)

    @property
    def gestures(self) -> list[Gesture]:
        return [gesture for played in self._rounds for gesture in played.gestures]

    @property
    def persons_turn(self) -> bool:
        return not self.game.over and self.game.current_player == PERSON

    def play(self, gesture: Sequence[Move]) -> None:
        """Make all of these moves or none."""
        if not gesture:
            raise ValueError("A gesture has at least one move.")
        game = self.game.clone()
        for move in gesture:
            game.apply(*move)
        self.game = game
        self._rounds[-1].gestures.append(tuple(gesture))
        if len(game.round_scores) == len(self._rounds):
            self._rounds.append(_Round(game.clone()))

    @property
    def can_undo(self) -> bool:
        """Only within the person's turn, and never a draw from the stock, which showed them a card."""
        if not self.persons_turn or self.game.view().phase == "draw" or not self._rounds[-1].gestures:
            return False
        return move_words(self._rounds[-1].gestures[-1][0].action) != ("draw", ["stock"])

    def undo(self) -> None:
        if not self.can_undo:
            raise TableError("no_undo", "There is nothing to take back. A card drawn from the stock stays drawn.")
        current = self._rounds.pop()
        self.game = current.dealt.clone()
        self._rounds.append(_Round(current.dealt))
        for gesture in current.gestures[:-1]:
            self.play(gesture)

    def first_turn(self) -> Turn:
        """The person's, who is the first to move in every match. It raises if that turn is not over yet."""
        dealt = self._rounds[0].dealt
        game = dealt.clone()
        moves = []
        for move in (move for gesture in self.gestures for move in gesture):
            before = game.clone()
            game.apply(*move)
            moves.append(move)
            if ends_turn(before, move.action, game):
                break
        return Turn(dealt.view(PERSON), moves)

    def _picked_up(self) -> list[str]:
        """The cards that the person has drawn or swapped for in this turn, and still holds."""
        if not self.persons_turn or self.game.view().phase == "draw":
            return []
        game = self._rounds[-1].dealt.clone()
        picked: Counter[str] = Counter()
        for move in (move for gesture in self._rounds[-1].gestures for move in gesture):
            if is_draw(move.action):
                picked.clear()
            held = Counter(game.view(PERSON).hand)
            game.apply(*move)
            hand = Counter(game.view(PERSON).hand)
            picked = (picked + (hand - held)) & hand
        return list(picked.elements())

    def record(self) -> MatchRecord:
        if self.position is not None:
            raise TableError("practice", "A record begins with a deal, so practice from a position has none.")
        if not self.game.over:
            raise TableError("not_over", "A record shows every card, so it comes only when the match is over.")
        names = ["person"] + [full_name(self.opponent)] * (self.game.rules.players - 1)
        moves = [move.action if move.meld is None else move for gesture in self.gestures for move in gesture]
        return MatchRecord.from_moves(self.game.rules, self.game.seed, moves, names)

    def state(self) -> Json:
        """All that the person may see. Between rounds, `ended` has the last one as its cards lay."""
        game = self.game
        view = game.view(PERSON)
        last = None if self._rounds[-1].gestures else game.last_round
        return {
            "id": self.id,
            "revision": self.revision,
            "opponent": shown_label(self.opponent),
            "practice": self.position is not None,
            "rules": all_fields(game.rules),
            "over": game.over,
            "winner": game.winner,
            "rounds": game.round_scores,
            "scene": scenes.scene(view),
            "log": _log(self._rounds[-1]),
            "draws": scenes.draws(view),
            "fits": scenes.fits(view),
            "picked_up": self._picked_up(),
            "warnings": scenes.warnings(view),
            "can_undo": self.can_undo,
            "ended": last
            and {"scene": scenes.open_scene(last), "log": _log(self._rounds[-2]), "sheet": scenes.sheet(game)},
        }


def _log(played: _Round) -> list[Json]:
    game = played.dealt.clone()
    log = []
    for gesture in played.gestures:
        events = []
        for move in gesture:
            before = game.clone()
            game.apply(*move)
            events.append(scenes.event(before, move, game))
        log += scenes.gesture_events(events, table_after(before, game).view(PERSON))
    return log
