"""Compiles in the background what the table will need, in the order that a player comes to need it."""

import contextlib
import threading
from collections.abc import Callable

from rummy500.agents import load_agent
from rummy500.env import Game, MatchRecord, Rules, Rummy500Error, action_id
from rummy500.play.match.card_worth import worth
from rummy500.play.match.opponents import BASELINES, DEFAULT_LEVEL, JUDGE, Opponents
from rummy500.play.match.review import Review
from rummy500.play.match.scenes import Json


class WarmUp:
    """Numba compiles one thing at a time, so what is compiled too early holds up what is needed now."""

    def __init__(self, opponents: Opponents) -> None:
        self._opponents = opponents
        self.progress: Json | None = None  # The `task` at hand, and how many are `done` of the `total`.

    def start(self, first_opponent: str) -> None:
        tasks = self._tasks(first_opponent)
        self.progress = {"task": "engine", "done": 0, "total": len(tasks)}
        threading.Thread(target=self._run, args=(tasks,), daemon=True).start()

    def _tasks(self, first_opponent: str) -> dict[str, Callable[[], object]]:
        levels = {"levels": lambda: _make_a_move(DEFAULT_LEVEL)}
        champion = {"champion": lambda: _make_a_move(JUDGE)}
        players = levels | champion if first_opponent in BASELINES else champion | levels
        return {"engine": _play_a_round} | players | {"tips": self._advise}

    def _run(self, tasks: dict[str, Callable[[], object]]) -> None:
        try:
            for done, (name, task) in enumerate(tasks.items()):
                self.progress = {"task": name, "done": done, "total": len(tasks)}
                with contextlib.suppress(Rummy500Error):  # A request that needs it will say what is wrong.
                    task()
        finally:
            self.progress = None

    def _advise(self) -> None:
        self._opponents.agent(JUDGE).advise(Game().view())
        worth(Game().view(), [])
        first_move = MatchRecord.from_moves(Rules(), 0, [action_id("draw stock")])
        list(Review(first_move).reports(self._opponents.agent(JUDGE)))


def _play_a_round() -> None:
    game = Game(seed=0)
    game.clone().view().melds_taking(0)
    while not game.round_scores:
        game.apply(game.legal_actions()[0])


def _make_a_move(level: str) -> None:
    """With an agent of its own, since one that is seated may remember what it is shown."""
    load_agent(level).act(Game().view())
