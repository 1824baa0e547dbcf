"""The table in a terminal: the same matches and saves as in the browser."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from rummy500.env import Rules, Rummy500Error
from rummy500.env.formats.typed_cards import by_spelling, typed_words
from rummy500.env.intents.parse import Meaning, meanings
from rummy500.env.intents.search import Intent
from rummy500.env.rules import RANGES
from rummy500.play.errors import TableError
from rummy500.play.language import Words
from rummy500.play.match.match import Match
from rummy500.play.match.opponents import DEFAULT_LEVEL, JUDGE
from rummy500.play.match.scenes import PERSON, describe_move
from rummy500.play.match.service import MatchService
from rummy500.play.terminal.screen import Screen

_YES = ("y", "yes", "j", "ja")
_COMMANDS = by_spelling(
    {
        "tip": "tip hint tips",
        "undo": "u undo fortryd ångra",
        "sort": "sort sorter sortér sortera",
        "score": "score scores point poäng stats",
        "new": "new ny nyt",
        "help": "? h help hjælp hjälp",
        "quit": "q quit exit slut afslut avsluta",
    }
)


def _command_in(line: str) -> str | None:
    return _COMMANDS.get(" ".join(typed_words(line)))


class Terminal:
    """`rules` are for new matches. With `any_rules`, an unfinished match goes on even if it has others."""

    def __init__(
        self, service: MatchService, rules: Rules | None, language: str | None, any_rules: bool = False
    ) -> None:
        self.service = service
        self.rules = rules
        self.any_rules = any_rules or rules is None
        self.words = Words(language)
        self.screen = Screen(self.words)

    def run(self) -> None:
        with contextlib.suppress(ImportError):  # Line editing, where Python has it.
            import readline  # noqa: F401
        self.service.start_compiling()
        try:
            self.match = self._unfinished() or self._new_match(self.service.opponents.chosen)
            self.screen.say(self.words("term.welcome"), style="dim")
            self._show()
            while not self.match.game.over:
                self._obey(self._ask(self._prompt()))
        except (EOFError, KeyboardInterrupt):
            self.screen.say("\n", self.words("term.saved"))

    @contextlib.contextmanager
    def _waiting(self) -> Iterator[None]:
        """Around work that may have to wait for compiling."""
        warm_up = self.service.warm_up
        with self.screen.progress(lambda: warm_up.progress) if warm_up.progress else contextlib.nullcontext():
            yield

    def _unfinished(self) -> Match | None:
        """The latest match that can go on, and has the rules and opponent that were asked for."""
        opponents = self.service.opponents
        for line in self.service.store.recent():
            label = line["opponent"]
            if not line["finished"] and opponents.can_seat(label) and opponents.chosen in (None, label):
                try:
                    with self._waiting():
                        match = self.service.store.load(line["id"])
                except TableError as error:
                    if error.key == "storage":
                        raise
                    self.screen.say(self.words.error(error), style="red")
                    continue
                if self.any_rules or match.game.rules == self.rules:
                    return match
        return None

    def _new_match(self, opponent: str | None = None) -> Match:
        counts = [str(count) for count in range(1, RANGES["players"][1])]
        rules = self.rules or Rules.preset(players=1 + int(self._pick(self.words("setup.computers"), counts, "1")))
        opponent = opponent or self._pick(self.words("setup.level"), self.service.opponents.labels, DEFAULT_LEVEL)
        with self._waiting():
            return self.service.start(rules, opponent)

    def _pick(self, question: str, labels: Sequence[str], default: str) -> str:
        names = {self.screen.opponent(label): label for label in labels}
        spellings = {name.lower(): label for name, label in names.items()} | {"": default}
        while True:
            answer = self._ask(f"{question} ({', '.join(names)}) [{self.screen.opponent(default)}]")
            label = spellings.get(answer.lower()) or self.service.opponents.label_of(answer)
            if label and label in labels:
                return label
            if _command_in(answer) == "quit":
                raise EOFError

    def _ask(self, question: str) -> str:
        self.screen.say(question, style="bold")
        return input("> ").strip()

    def _prompt(self) -> str:
        state = self.match.state()
        scene = state["scene"]
        mode = "top" if state["rules"]["top_only"] else state["rules"]["pile_draw"]
        if scene["phase"] == "draw":
            return self.words(f"term.draw.{mode}")
        if scene["duty"]:
            return self.words(f"prompt.duty.{scene['duty_kind']}")
        return self.words("prompt.quiet" if scene["quiet"] else "term.play")

    def _show(self) -> None:
        """Let the computers play up to the person's turn, then draw the table."""
        while not self.match.persons_turn and not self.match.game.over:
            with self._waiting():
                self.service.advance(self.match)
            self._report()
        if not self.match.game.over:
            self.screen.table(self.match.state())

    def _report(self, gained: Iterable[str] = ()) -> None:
        """Tell of the move just made, and of the round or the match if it ended."""
        state = self.match.state()
        event = (state["ended"] or state)["log"][-1]
        self.screen.event(state, event | {"cards": list(gained)} if event["verb"] == "stock" else event)
        if state["ended"]:
            self.screen.sheet(state)
        if state["over"]:
            winner = state["winner"]
            key = "sheet.no_winner" if winner is None else "sheet.you_win" if winner == PERSON else "sheet.wins"
            self.screen.say(self.words(key, name=self.screen.name(state, winner or 0).plain), style="bold")
            self.screen.statistics(self.service.store.statistics())

    def _obey(self, line: str) -> None:
        try:
            command = _command_in(line) if line else "show"
            changed = self._command(command) if command else self._play(line)
        except Rummy500Error as error:
            self.screen.say(self.words.error(error), style="red")
            seen = self.match.revision
            self.match = self.service.store.load(self.match.id)
            changed = self.match.revision != seen
        if changed:
            self._show()

    def _command(self, command: str) -> bool:
        """True if the table should be drawn again."""
        match command:
            case "quit":
                raise EOFError
            case "undo":
                self.service.undo(self.match)
            case "new":
                self.match = self._new_match()
            case "sort":
                self.screen.by_rank = not self.screen.by_rank
            case "tip":
                with self._waiting():
                    tip = self.service.tip(self.match, JUDGE)
                self.screen.tip(tip)
            case "score":
                first = 1 + (self.match.position or {}).get("round", 0)
                for number, points in enumerate(self.match.game.round_scores, first):
                    self.screen.say(self.words("sheet.title", round=number), *(f"{each:7}" for each in points))
                self.screen.statistics(self.service.store.statistics())
            case "help":
                self.screen.say(self.words("term.help"))
        return command not in ("tip", "score", "help")

    def _play(self, line: str) -> bool:
        options = meanings(self.match.game, line, first_meld=1)
        chosen = options[0].intent if len(options) == 1 else self._choose(options)
        if chosen is None or not self._meant(chosen):
            return False
        held = Counter(self.match.game.view(PERSON).hand)
        self.service.play(self.match, chosen)
        self._report(gained=Counter(self.match.game.view(PERSON).hand) - held)
        return True

    def _meant(self, intent: Intent) -> bool:
        """A draw from the empty stock ends the round, so that is said first."""
        if intent.source != "stock" or self.match.game.view().stock_size:
            return True
        answer = self._ask(f"{self.words('end.empty_stock')} {self.words('term.sure')}")
        return answer.lower() in _YES

    def _choose(self, options: list[Meaning]) -> Intent | None:
        for number, option in enumerate(options, 1):
            self.screen.say(f"  {number}) ", self._label(option))
        numbered = {str(number): option.intent for number, option in enumerate(options, 1)}
        return numbered.get(self._ask(self.words("term.choose")))

    def _label(self, option: Meaning) -> Text:
        intent, way = option
        if intent.verb == "draw":
            return self.screen.move("do", describe_move(self.match.game.view(), way.moves[0]))
        verb = f"#{(intent.meld or 0) + 1}" if intent.verb == "lay" else self.words(f"do.{intent.verb}")
        return Text.assemble(verb, " ", self.screen.cards(intent.shape or intent.cards))
