"""Draws the table in a terminal."""

import re
from collections.abc import Callable, Iterable

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table as Grid
from rich.text import Text

from rummy500.env.formats.typed_cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS
from rummy500.play.language import Words
from rummy500.play.match.scenes import PERSON, Json

_OLDER_VERSION = re.compile(r"(champion|search)-(v\d+)")
_SEAT_COLOURS = ("yellow", "cyan", "magenta", "green", "blue", "red", "bright_cyan", "bright_magenta")


class Screen:
    """Everything goes out as `Text`, so that no name is read as markup."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.by_rank = False
        fancy = self.console.encoding.startswith("utf")
        self._suits = dict(zip(SUIT_LETTERS, SUIT_SYMBOLS if fancy else SUIT_LETTERS.lower(), strict=True))

    def say(self, *parts: str | Text, style: str = "") -> None:
        self.console.print(Text.assemble(*parts, style=style))

    def progress(self, latest: Callable[[], Json | None]) -> Live:
        """While it is entered, a line says what is being compiled."""

        def line() -> Text:
            now = latest()
            if now is None:
                return Text()
            task = self.words(f"progress.{now['task']}")
            return Text(f"[{now['done'] + 1}/{now['total']}] {task} {self.words('progress.once')}", "dim")

        return Live(get_renderable=line, console=self.console, transient=True)

    def card(self, card: str) -> Text:
        face = card.removeprefix(JOKER_NAME)
        name = self.words.get(f"index.{face[0]}", face[0]) + self._suits[face[1]] if face else ""
        ink = "red3" if face[1:] in ("D", "H") else "grey3"
        paper = "light_goldenrod1" if card.startswith(JOKER_NAME) else "bright_white"
        return Text(JOKER_NAME * card.startswith(JOKER_NAME) + name if face else "Joker", f"{ink} on {paper}")

    def cards(self, cards: Iterable[str]) -> Text:
        return Text(" ").join(map(self.card, cards))

    def opponent(self, label: str) -> str:
        if older := _OLDER_VERSION.fullmatch(label):
            return f"{self.opponent(older[1])} {older[2]}"
        return self.words.get(f"level.{label}", label)

    def name(self, state: Json, seat: int) -> Text:
        number = f" {seat}" if state["rules"]["players"] > 2 else ""
        name = self.words("you") if seat == PERSON else self.opponent(state["opponent"]) + number
        return Text(name, f"bold {_SEAT_COLOURS[seat]}")

    def move(self, mood: str, move: Json) -> Text:
        """`mood` is `log` for a move made, and `do` for one advised."""
        target = f" → #{move['meld'] + 1}" if move["verb"] in ("lay", "swap") else ""
        return Text.assemble(self.words(f"{mood}.{move['verb']}"), " ", self.cards(move["cards"]), target)

    def event(self, state: Json, event: Json) -> None:
        self.say("  ", self.name(state, event["seat"]), " ", self.move("log", event))
        if event["reshuffled"]:
            self.say("  ", self.words("log.reshuffled"), style="italic")

    def table(self, state: Json) -> None:
        scene = state["scene"]
        words = self.words
        self.console.rule(Text(words("round_of", round=scene["round"], target=state["rules"]["target"])), style="green")
        grid = Grid.grid(padding=(0, 2))
        for seat, shown in enumerate(scene["seats"]):
            line = words(
                "term.seat", score=shown["score"], laid=shown["laid"], cards=words("cards", count=shown["size"])
            )
            taken = (
                Text(f" · {words('took')} ") + self.cards(shown["shown"]) if shown["shown"] and seat != PERSON else ""
            )
            grid.add_row(self.name(state, seat), Text.assemble(line, taken))
        for number, meld in enumerate(scene["melds"], 1):
            grid.add_row(f"#{number}", self._meld(state, meld))
        grid.add_row(words("stock"), words("cards", count=scene["stock"]))
        grid.add_row(words("pile"), self.cards(scene["pile"]) + (f" ← {words('term.top')}" if scene["pile"] else "–"))
        grid.add_row(Text(words("hand"), "bold"), self.cards(self._sorted(scene["hand"])))
        self.console.print(grid)
        for warning in state["warnings"]:
            self.say(words(f"warning.{warning['key']}", count=warning.get("count")), style="yellow")

    def _meld(self, state: Json, meld: Json) -> Text:
        owners = meld["owners"] if len(set(meld["owners"])) > 1 else meld["owners"][:1]
        return Text.assemble(self.cards(meld["cards"]), "  ", Text(", ").join(self.name(state, o) for o in owners))

    def _sorted(self, hand: list[str]) -> list[str]:
        return sorted(hand, key=lambda card: (RANK_LETTERS + JOKER_NAME).index(card[0])) if self.by_rank else hand

    def sheet(self, state: Json) -> None:
        ended = state["ended"]
        grid = Grid("", box=box.SIMPLE_HEAD, title=self.words("sheet.title", round=ended["scene"]["round"]))
        columns = {"laid": 1, "held": 1, "bonus": 1, "penalty": -1, "points": 1, "score": 1}
        used = [key for key in columns if key not in ("bonus", "penalty") or any(s[key] for s in ended["sheet"])]
        for key in used:
            grid.add_column(self.words(f"sheet.{key}"), justify="right")
        for seat, line in enumerate(ended["sheet"]):
            numbers = (str(columns[key] * line[key]) for key in used)
            grid.add_row(self.name(state, seat), *numbers, self.cards(line["shown"]))
        self.console.print(grid)

    def tip(self, tip: Json) -> None:
        words = self.words
        self.say(words("tip.from", name=self.opponent(tip["adviser"])), " · ", words("tip.chance"))
        for place, turn in enumerate(tip["turns"]):
            mark = ">" if place == tip["advised"] else " "
            steps = Text(" · ").join(self.move("do", step) for step in turn["steps"])
            close = Text(f"  {words('tip.close')}" if turn["close"] else "", "dim")
            self.say(f" {mark} {place + 1}. {turn['chance']:6.1%}  ", steps, close)
        for number, turn in enumerate(tip["turns"], 1):
            if turn["reasons"]:
                self.say(words("tip.why", number=number), *(f" {self._reason(each)}" for each in turn["reasons"]))
                break

    def _reason(self, reason: Json) -> str:
        values = {name: value for name, value in reason.items() if name != "key"}
        return self.words(f"why.{reason['key']}", **values | {"cards": self.cards(reason.get("cards", [])).plain})

    def statistics(self, lines: list[Json]) -> None:
        for line in lines:
            wins = self.words("stats.won", won=line["won"], played=line["played"])
            self.say(f"{line['computers']} × {self.opponent(line['opponent'])}: {wins}")
