"""An agent from any function that takes a prompt and returns a reply."""

import inspect
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from rummy500.agents.decisions import Decisions
from rummy500.agents.moves import mover_records
from rummy500.agents.plugins import described
from rummy500.agents.text.replies import moves_in
from rummy500.agents.text.transcript import Call, Transcript
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.errors import NotationError, Rummy500Error, shown, whole_number
from rummy500.env.formats.notation import ACTION_NAMES
from rummy500.env.games.game import View
from rummy500.env.intents.turns import Step, Turn, parse_turn
from rummy500.env.support.files import StrPath

MAX_RETRIES = 100
MOST_ERRORS_IN_A_ROW = 20  # At one seat. A function that fails one call in ten would never come near it.
_HOW_TO_REPLY = (
    "You may also give the rest of your turn at once, with semicolons between the moves. If you stop before it is "
    "over, as after a draw from the stock, you are asked again. End your reply with your answer in <move></move> tags."
)
_counting = threading.Lock()


class TextCounts(NamedTuple):
    """How a text agent's function has done."""

    decisions: int = 0  # Those that it was asked about.
    calls: int = 0
    bad_replies: int = 0
    errors: int = 0
    fallbacks: int = 0  # Decisions at which no attempt gave a move.


@dataclass
class _Seat:
    """What is kept for one seat of one game. Only one thread at a time plays a game."""

    match: int | None = None
    counts: Counter[str] = field(default_factory=Counter)
    errors_in_a_row: int = 0
    latest_error: Exception | None = None
    steps: list[Step] = field(default_factory=list)  # What is left of the latest reply.
    after_draw: list[str] = field(default_factory=list)
    played: Step | None = None


class TextAgent:
    """Plays by `function(prompt) -> reply`, which may be a language model. It is not asked about a forced move.

    After a bad reply or an error, the function is asked again, up to `retries` times. Then the agent plays the
    fallback: a draw from the stock, or else the first legal discard, or else the first legal move. After 20 errors
    in a row at one seat, the last is raised. `log` is a file to which a line of JSON is added for each call.
    """

    def __init__(
        self, function: Callable[[str], str], retries: int = 2, *, name: str | None = None, log: StrPath | None = None
    ) -> None:
        if not callable(function):
            raise Rummy500Error(f"TextAgent takes a function from a prompt to a reply, not {shown(function)}.")
        if inspect.iscoroutinefunction(function):
            raise Rummy500Error("TextAgent cannot await. Give it lambda prompt: asyncio.run(your_function(prompt)).")
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise Rummy500Error(f"An agent's name must be text, not {shown(name)}.")
        self.name = name or type(self).__name__
        self._function = function
        self._retries = whole_number("retries", retries, 0, MAX_RETRIES)
        self._transcript = None if log is None else Transcript(log)
        self._seats: dict[tuple[Hashable, int], _Seat] = {}
        self._counts: Counter[str] = Counter()
        self._has_replied = False

    @property
    def counts(self) -> TextCounts:
        """Since the agent was made."""
        with _counting:
            return TextCounts(**self._counts)

    def act(self, view: View) -> int:
        mover_records(view)
        return self._act(view, game=f"on thread {threading.get_ident()}")

    def act_decisions(self, decisions: Decisions) -> list[int]:
        return [self._act(view, game) for view, game in zip(decisions.views(), decisions.game.tolist(), strict=True)]

    def _act(self, view: View, game: Hashable) -> int:
        seat = self._seats.setdefault((game, view.seat), _Seat())
        try:
            turn = _rest_of_reply(seat, view)
            refusals = []
        except NotationError as refusal:
            self._count(seat, "bad_replies")
            turn = None
            refusals = [f"You drew from the stock, but the rest of your answer was not accepted. {refusal}"]
        legal = view.legal_actions()
        if turn is None:
            turn = _one_step(view, legal[0]) if len(legal) == 1 else self._decide(seat, view, refusals)
        seat.played, *seat.steps = turn.steps
        seat.after_draw = turn.after_draw
        return seat.played.action

    def _decide(self, seat: _Seat, view: View, refusals: list[str]) -> Turn:
        self._count(seat, "decisions")
        question = f"{view}\n{_HOW_TO_REPLY}"
        attempt = 0
        turn = None
        while turn is None:
            attempt += 1
            call = self._ask(seat, Call(self.name, seat.match, view.seat, attempt, "\n\n".join([question, *refusals])))
            if call.reply is not None:
                call, turn = _read(call, call.reply, view)
            if call.refusal:
                self._count(seat, "bad_replies")
                refusals = [*refusals, f"Your answer was not accepted, and none of it was played. {call.refusal}"]
            gives_up = seat.errors_in_a_row >= MOST_ERRORS_IN_A_ROW
            if turn is None and attempt > self._retries and not gives_up:
                self._count(seat, "fallbacks")
                turn = _one_step(view, fallback_action(view))
                call = call._replace(fallback=ACTION_NAMES[turn.steps[0].action])
            if self._transcript:
                self._transcript.add(call)
            if gives_up:
                raise _taken_error(seat)
        return turn

    def _ask(self, seat: _Seat, call: Call) -> Call:
        """The call with its reply or its error."""
        self._count(seat, "calls")
        try:
            reply = self._function(call.prompt)
            if not isinstance(reply, str):
                raise TypeError(f"the function must return the reply as text, not {shown(reply)}")
        except Exception as error:
            self._count(seat, "errors")
            seat.errors_in_a_row += 1
            seat.latest_error = error
            return call._replace(error=described(error))
        self._has_replied = True
        seat.errors_in_a_row = 0
        seat.latest_error = None
        return call._replace(reply=reply)

    def _count(self, seat: _Seat, what: str) -> None:
        seat.counts[what] += 1
        with _counting:
            self._counts[what] += 1

    def __getstate__(self) -> dict[str, object]:
        """A copy has no turn under way, and so no error of another library's that may not survive pickling."""
        return self.__dict__ | {"_seats": {}, "_counts": self._counts.copy()}


def _read(call: Call, reply: str, view: View) -> tuple[Call, Turn | None]:
    try:
        moves = moves_in(reply)
        call = call._replace(moves=moves)
        return call, parse_turn(moves, view)
    except NotationError as refusal:
        return call._replace(refusal=str(refusal)), None


def _rest_of_reply(seat: _Seat, view: View) -> Turn | None:
    """None if the latest reply is used up, or if the game has not gone on from it, as when a move was taken back."""
    if seat.steps:
        return Turn(seat.steps, seat.after_draw) if seat.steps[0].view == view else None
    if seat.after_draw and seat.played and _has_drawn(seat.played.view, view):
        return parse_turn(seat.after_draw, view)
    return None


def _has_drawn(before: View, view: View) -> bool:
    """Whether the view is what a draw from the stock made of the one before."""
    held_before = Counter(before.hand)
    held = Counter(view.hand)
    has_one_more = held_before <= held and held.total() == held_before.total() + 1
    return view.phase == "play" and has_one_more and (view.melds, view.scores) == (before.melds, before.scores)


def _one_step(view: View, action: int) -> Turn:
    return Turn([Step(view, action)], [])


def fallback_action(view: View) -> int:
    """It lays nothing that it need not, so that a model gets no credit for moves that it did not find."""
    legal = view.legal_actions()
    discards = (action for action in legal if ACTION_NAMES[action].startswith("discard"))
    return DRAW_STOCK if DRAW_STOCK in legal else next(discards, legal[0])


def _taken_error(seat: _Seat) -> Exception:
    assert seat.latest_error is not None
    seat.errors_in_a_row = 0
    return seat.latest_error


def begin_match(agent: TextAgent, game: int, seat: int, match: int) -> None:
    """Start this seat's counts at zero. `match` is the number for the log."""
    agent._seats[game, seat] = _Seat(match)


def end_match(agent: TextAgent, game: int, seat: int) -> tuple[TextCounts, Exception | None]:
    """The seat's counts since `begin_match`, and its latest error if the function has never once replied."""
    ended = agent._seats.pop((game, seat))
    return TextCounts(**ended.counts), None if agent._has_replied else ended.latest_error
