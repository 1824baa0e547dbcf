"""What an evaluation found."""

import functools
import math
import pkgutil
import platform
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Any

from rummy500.agents.text.agent import TextCounts
from rummy500.agents.trained.search import SEARCH_VERSION
from rummy500.env.engine.state import Array
from rummy500.env.rules import Rules
from rummy500.eval.arena.seating import JOINER
from rummy500.eval.matches.tally import AGENT, OPPONENT
from rummy500.eval.stats.intervals import Interval, rate_interval, ratio_interval

FORMAT_VERSION = 1  # Of the JSON, CSV and HTML files of results.
NOTEBOOK_HTML = "rummy500.eval.reports.notebook:notebook_html"  # An entry point, since reports are built on results.


@functools.cache
def _installed_versions() -> dict[str, str]:
    found = {}
    for package in ("rummy500", "numba", "numpy"):
        try:
            found[package] = metadata.version(package)
        except metadata.PackageNotFoundError:  # Run from a source tree.
            found[package] = "unknown"
    return found | {"python": platform.python_version()}


def versions(results: Iterable["Result"]) -> dict[str, str]:
    """Of the packages, and of `search` if it played, since its play may change between releases."""
    sides = (side for result in results for side in (result.agent, result.opponent))
    searched = any(name.startswith("search:") for side in sides for name in side.split(JOINER))
    return _installed_versions() | ({"search": str(SEARCH_VERSION)} if searched else {})


def json_interval(interval: Interval) -> list[float | None]:
    """JSON has no infinity, so a missing bound is null."""
    return [bound if math.isfinite(bound) else None for bound in interval]


def style_of(counts: Array, rounds: int) -> dict[str, float]:
    """A side's habits, from its counts in some matches and the rounds that its seats played in them."""
    total = {name: int(counts[name].sum()) for name in counts.dtype.names or ()}
    return {
        "takes_top": total["top_draws"] / max(total["turns"], 1),
        "takes_pile": total["pile_draws"] / max(total["turns"], 1),
        "swaps": total["swaps"] / rounds,
        "closes": total["closes"] / rounds,
        "feeds": total["feeds"] / max(total["discards"], 1),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """An agent in one seat against an opponent in all the others. Figures are the agent's; intervals are 95%."""

    agent: str
    opponent: str
    rules: Rules
    seed: int
    _tallies: Array = field(repr=False)  # Deals × seats.
    verdict: str | None = None  # Of a sequential test: better, worse, even or undecided.
    complete: bool = True  # False if Ctrl-C or an error cut it short.
    weights: tuple[str, ...] = ()  # The SHA-256 of each weights file that played.
    opponent_weights: tuple[str, ...] = ()
    text_counts: TextCounts | None = None  # Of a `TextAgent`.
    opponent_text_counts: TextCounts | None = None

    @property
    def matches(self) -> int:
        return self._tallies.size

    @property
    def wins(self) -> int:
        return int(self._won(AGENT).sum())

    @property
    def truncations(self) -> int:
        """Matches cut off at `max_rounds`. Nobody won them."""
        return self.matches - self.wins - int(self._won(OPPONENT).sum())

    @property
    def win_rate(self) -> float:
        return self.wins / self.matches

    @property
    def ci95(self) -> Interval:
        return rate_interval(shares_won(self))

    @property
    def margin(self) -> float:
        """Points a round, less the mean of the other seats'."""
        return float(self._tallies["margin"].sum(axis=1).sum() / self._rounds)

    @property
    def margin_ci95(self) -> Interval:
        return ratio_interval(self._tallies["margin"].sum(axis=1), self._tallies["rounds"].sum(axis=1))

    @property
    def rounds_per_match(self) -> float:
        return self._rounds / self.matches

    @property
    def style(self) -> dict[str, float]:
        """`takes_top` and `takes_pile` a turn, `swaps` and `closes` a round, and `feeds` a discard."""
        return style_of(*self._counts(AGENT))

    @property
    def opponent_style(self) -> dict[str, float]:
        return style_of(*self._counts(OPPONENT))

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON. Weights and text counts are there only for a side that has them."""
        hashes = {"weights": self.weights, "opponent_weights": self.opponent_weights}
        counts = {"text_counts": self.text_counts, "opponent_text_counts": self.opponent_text_counts}
        return {
            "agent": self.agent,
            "opponent": self.opponent,
            "players": self.rules.players,
            "matches": self.matches,
            "wins": self.wins,
            "truncations": self.truncations,
            "win_rate": self.win_rate,
            "ci95": json_interval(self.ci95),
            "margin": self.margin,
            "margin_ci95": json_interval(self.margin_ci95),
            "rounds_per_match": self.rounds_per_match,
            "verdict": self.verdict,
            "complete": self.complete,
            "style": self.style,
            "opponent_style": self.opponent_style,
            "seed": self.seed,
            "rules": self.rules.to_dict(),
            "versions": versions([self]),
            **{key: list(value) for key, value in hashes.items() if value},
            **{key: value._asdict() for key, value in counts.items() if value},
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        low, high = self.ci95
        sides = (self.agent, self.text_counts), (self.opponent, self.opponent_text_counts)
        fallbacks = "".join(
            f"; {name} fell back in {counts.fallbacks:,} of {counts.decisions:,} decisions"
            for name, counts in sides
            if counts
        )
        return (
            f"<Result: {self.agent} won {self.win_rate:.1%} ({low:.1%} to {high:.1%}) of {self.matches:,} matches "
            f"against {self.opponent}; {self.rules}; seed {self.seed}{fallbacks}>"
        )

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name(NOTEBOOK_HTML)(self)

    @property
    def _rounds(self) -> int:
        return int(self._tallies["rounds"].sum())

    def _won(self, side: int) -> Array:
        """The side's wins in each deal."""
        return self._tallies["sides"]["wins"][..., side].sum(axis=1)

    def _counts(self, side: int) -> tuple[Array, int]:
        seats = 1 if side == AGENT else self.rules.players - 1
        return self._tallies["sides"][..., side].ravel(), self._rounds * seats

    def _mirrored(self) -> "Result":
        """The same two-player matches from the opponent's side."""
        tallies = self._tallies.copy()
        tallies["sides"] = self._tallies["sides"][..., ::-1]
        tallies["margin"] = -tallies["margin"]
        return replace(
            self,
            agent=self.opponent,
            opponent=self.agent,
            _tallies=tallies,
            weights=self.opponent_weights,
            opponent_weights=self.weights,
            text_counts=self.opponent_text_counts,
            opponent_text_counts=self.text_counts,
        )


def shares_won(result: Result) -> Array:
    """The agent's share of the wins in each deal."""
    return result._won(AGENT) / result.rules.players
