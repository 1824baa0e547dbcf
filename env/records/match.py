"""Match records: the rules, every deal and every move, so that a match replays without the random generator."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rummy500.env.errors import Rummy500Error, plain, shown
from rummy500.env.formats.describe import stack_names
from rummy500.env.formats.notation import card_id
from rummy500.env.formats.position import read_position
from rummy500.env.games.game import Game, game_records
from rummy500.env.records.cuts import begins, legal_moves, split_last_line
from rummy500.env.records.text import (
    MAX_BYTES,
    MAX_LINE_LENGTH,
    Deal,
    Event,
    Move,
    RecordReader,
    Reshuffle,
    Score,
    at_line,
    seat_name,
    split_lines,
    write_record,
)
from rummy500.env.rules import Rules
from rummy500.env.support.files import StrPath, read_text, write_atomically

_UNSAVED = "The record"


class Step(NamedTuple):
    """One move. The games are copies. If the move ended a round, `after.last_round` shows how its cards lay."""

    before: Game
    action: int
    meld: int | None  # None: the oldest that takes it.
    after: Game


class MatchRecord:
    """A match, finished or not, whose every move is legal. Make one with `from_moves`, `parse` or `load`."""

    def __init__(self, rules: Rules, names: dict[int, str], events: list[Event], source: object = _UNSAVED) -> None:
        self._rules = rules
        self._names = names
        self._events = events
        self._source = source
        self._cut_at: int | None = None

    @classmethod
    def from_moves(
        cls,
        rules: Rules,
        seed: int,
        moves: Iterable[int | tuple[int, int | None]],
        names: Sequence[str] | None = None,
    ) -> "MatchRecord":
        """The record of `Game(rules, seed)` with these moves: action ids, or pairs of an action and a meld."""
        game = Game(rules, seed)
        if names is not None and (isinstance(names, str) or len(names) != game.rules.players):
            raise Rummy500Error(f"Give one name for each of the {game.rules.players} seats, not {shown(names)}.")
        events: list[Event] = [_deal_of(game)]
        for number, move in enumerate(map(plain, moves), 1):
            action, meld = move if isinstance(move, tuple | list) and len(move) == 2 else (move, None)
            seat = game.current_player
            stage = _stage(game)
            try:
                game.apply(action, meld)
            except Rummy500Error as error:
                raise Rummy500Error(f"Move {number}: {error}") from None
            events.append(Move(seat, int(action), None if meld is None else int(meld)))
            events += _consequences(game, stage)
        return cls(game.rules, dict(enumerate(map(seat_name, () if names is None else names))), events)

    @classmethod
    def parse(cls, text: str) -> "MatchRecord":
        """Read a record and check its whole match. An error names the line, and `cut_at` a cut."""
        return cls._checked(text, _UNSAVED)

    @classmethod
    def load(cls, path: StrPath) -> "MatchRecord":
        return cls._checked(read_text(path, MAX_BYTES), path)

    @classmethod
    def _checked(cls, text: str, source: object) -> "MatchRecord":
        if not isinstance(text, str) or len(text) > MAX_BYTES:
            raise Rummy500Error(f"A record is text of at most {MAX_BYTES:,} characters, not {shown(text)}.")
        try:
            reader = RecordReader(text, source)
            missing = _Replay(reader.rules, reader.events, source).finish() if reader.events else []
            is_cut = any(not isinstance(event, Score) for event in missing)
        except Rummy500Error:
            if (whole_part := _whole_part(text, source)) is None:
                raise
            reader = whole_part
            is_cut = True
        last_line = len(split_lines(text.rstrip()))
        if not reader.events:
            message = f"{source} ends at line {last_line} with no deal that is whole. Has it been cut short?"
            raise Rummy500Error(message, fault="no_deal", line=last_line)
        record = cls(reader.rules, reader.names, reader.events, source)
        record._cut_at = last_line if is_cut else None
        return record

    @property
    def cut_at(self) -> int | None:
        """The line in which the text broke off, if it ended within a line or a deal. The record has all before it."""
        return self._cut_at

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def names(self) -> tuple[str, ...]:
        """A name for each seat; `Seat 0` and so on where the record gives none."""
        return tuple(self._names.get(seat, f"Seat {seat}") for seat in range(self._rules.players))

    def start(self) -> Game:
        """The game before the first move."""
        return _Replay(self._rules, self._events, self._source).game

    def steps(self) -> Iterator[Step]:
        """For each move: the game before it, the action, the meld, and the game after it."""
        replay = _Replay(self._rules, self._events, self._source)
        while replay.waiting:
            yield replay.step()

    def save(self, path: StrPath) -> None:
        data = str(self).encode()
        if len(data) > MAX_BYTES:
            raise Rummy500Error(f"Cannot write {path}: a record may be at most {MAX_BYTES:,} bytes. Lower max_rounds.")
        write_atomically(path, data)

    def __str__(self) -> str:
        return write_record(self._rules, self._names, self._events)

    def __repr__(self) -> str:
        return f"<MatchRecord: {self._rules}; {sum(isinstance(event, Move) for event in self._events)} moves>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MatchRecord) and str(self) == str(other)


def _whole_part(text: str, source: object) -> RecordReader | None:
    """A faulty text read as far as it is whole, if its only fault is that it breaks off."""
    lines, last_line = split_last_line(text)
    if len(last_line) > MAX_LINE_LENGTH or not lines.strip():
        return None
    reader = RecordReader(lines, source)
    events = reader.events
    if not events:
        return reader
    last = events[-1]
    deal = last if isinstance(last, Deal) and not last.stock else None
    if deal:
        events.pop()
    replay = _Replay(reader.rules, events, source)
    due = replay.finish()
    if all(isinstance(event, Score) for event in due):
        due += legal_moves(replay.game)
    return reader if any(begins(event, deal, last_line) for event in due) else None


def _stage(game: Game) -> tuple[int, int]:
    """Rounds finished and reshuffles in this round: they change just when cards are shuffled or scored."""
    table = game_records(game)[0]["table"]
    return int(table["round"]), int(table["stock_outs"])


def _deal_of(game: Game) -> Deal:
    position = game.position()
    return Deal(position["round"] + 1, position["hands"], position["pile"], position["stock"])


def _consequences(game: Game, before: tuple[int, int]) -> list[Event]:
    """The scoring, deal or reshuffle that the latest move led to."""
    now = _stage(game)
    if now == before:
        return []
    if now[0] == before[0]:
        record = game_records(game)[0]
        return [Reshuffle(stack_names(record["stock"], record["table"]["stock_size"]))]
    return [Score(game.round_scores[-1]), *([] if game.over else [_deal_of(game)])]


class _Replay:
    """Plays a record's events. Wherever the engine shuffles, the record's cards take the place of its own."""

    def __init__(self, rules: Rules, events: list[Event], source: object) -> None:
        self.game = Game(rules, 0)
        self.waiting = deque(events)
        self._source = source
        self._line = 0
        self._missing: list[Event] = []  # What was due when the events ran out.
        self._follow(_deal_of(self.game))

    def finish(self) -> list[Event]:
        """Play all that is left, and return the score, deal or reshuffle that should have come next."""
        while self.waiting:
            self.step()
        return self._missing

    def step(self) -> Step:
        move = self._next()
        game = self.game
        before = game.clone()
        stage = _stage(game)
        with at_line(self._source, move.line):
            if game.over:
                raise Rummy500Error("The match is over. Remove the lines from here on.", fault="over")
            if not isinstance(move, Move):
                raise Rummy500Error(f"No {type(move).__name__.lower()} is due: seat {game.current_player} is to move.")
            if move.seat != game.current_player:
                raise Rummy500Error(f"Seat {game.current_player} is to move, not seat {move.seat}.", fault="turn")
            game.apply(move.action, move.meld)
        for due in _consequences(game, stage):
            self._follow(due)
        return Step(before, move.action, move.meld, game.clone())

    def _next(self) -> Event:
        self._line = self.waiting[0].line
        return self.waiting.popleft()

    def _follow(self, due: Event) -> None:
        """Take the record's event in place of the engine's. Only a score may be left out, except at the end."""
        if not self.waiting:
            self._end_before(due)
            return
        given = self._next() if type(self.waiting[0]) is type(due) else None
        with at_line(self._source, self._line):
            if isinstance(due, Score):
                if isinstance(given, Score) and given.points != due.points:
                    points = " ".join(map(str, due.points))
                    raise Rummy500Error(f"The round scores {points}. Correct the line.", fault="score", points=points)
            elif isinstance(due, Deal) and isinstance(given, Deal):
                self._put_deal(given, due.number)
            elif isinstance(due, Reshuffle) and isinstance(given, Reshuffle):
                self._put_stock(given.stock, due.stock)
            elif isinstance(due, Deal):
                raise Rummy500Error(
                    f"The round ends here, so 'round {due.number}' and its deal must come next.", fault="no_deal"
                )
            else:
                raise Rummy500Error(
                    "The stock runs out here, so 'reshuffle' and the new stock must come next.", fault="reshuffle"
                )

    def _end_before(self, due: Event) -> None:
        """The cards of a round that has ended stay where they lie, since the next deal is unknown."""
        self._missing.append(due)
        if isinstance(due, Deal) and (ended := self.game.last_round):
            game_records(self.game)[:] = game_records(ended)

    def _put_deal(self, deal: Deal, number: int) -> None:
        rules = self.game.rules
        if deal.number != number:
            raise Rummy500Error(f"This is round {number}, not round {deal.number}. Correct the number.")
        if [len(cards) for cards in (*deal.hands, deal.pile)] != [rules.hand_size] * rules.players + [1]:
            raise Rummy500Error(
                f"A deal is {rules.players} hands of {rules.hand_size}, a pile of 1 card and a stock.", fault="deal"
            )
        if not deal.stock:
            raise Rummy500Error(
                "This deal has no stock. Add a line with 'stock' and the rest of the deck.", fault="deal"
            )
        dealt = read_position(rules, {"hands": deal.hands, "pile": deal.pile, "stock": deal.stock}, 0)
        games = game_records(self.game)
        for key in ("hands", "stock"):
            games[key] = dealt[key]
        for key in ("pile", "pile_cards"):
            games["table"][key] = dealt["table"][key]

    def _put_stock(self, stock: list[str], recycled: list[str]) -> None:
        if sorted(stock) != sorted(recycled):
            raise Rummy500Error(
                f"The new stock is the pile less its top card, in any order: {' '.join(recycled)}.", fault="reshuffle"
            )
        game_records(self.game)[0]["stock"][: len(stock)] = [card_id(name) for name in stock]
