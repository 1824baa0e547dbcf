"""What was found across training seeds: for one folder of seeds against opponents, and for several compared."""

import itertools
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.state import Array
from rummy500.eval.result import Result, shares_won
from rummy500.eval.stats.intervals import Interval
from rummy500.eval.stats.seeds import FEWEST_SEEDS, across_seeds, holm
from rummy500.eval.stats.sequential import ERROR_RATE


class SeedSummary(NamedTuple):
    """All the seeds against one opponent. `win_rate` and `margin` are means, and the deviations are between seeds."""

    opponent: str
    seeds: int
    win_rate: float
    win_rate_sd: float
    ci95: Interval
    margin: float
    margin_sd: float


class SeedResults(list[Result]):
    """The results of a folder's seeds, with a summary for each opponent against which they have all finished."""

    def __init__(self, results: Iterable[Result], seeds: int) -> None:
        super().__init__(results)
        self.summaries: dict[str, SeedSummary] = {}
        for opponent in dict.fromkeys(result.opponent for result in self):
            finished = [result for result in self if result.opponent == opponent and result.complete]
            if len(finished) == seeds >= FEWEST_SEEDS:
                self.summaries[opponent] = _summary(finished)


def _summary(results: Sequence[Result]) -> SeedSummary:
    wins = across_seeds(np.array([shares_won(result) for result in results]), limits=(0.0, 1.0))
    margins = [result.margin for result in results]
    return SeedSummary(
        opponent=results[0].opponent,
        seeds=len(results),
        win_rate=wins.mean,
        win_rate_sd=statistics.stdev(result.win_rate for result in results),
        ci95=wins.ci95,
        margin=statistics.fmean(margins),
        margin_sd=statistics.stdev(margins),
    )


@dataclass(frozen=True)
class Difference:
    """One group of seeds against another. If either has only one seed, the last three fields are None."""

    first: str
    second: str
    first_win_rate: float  # Alone against a table of the other group, as the mean over all pairs of seeds.
    second_win_rate: float
    difference: float
    ci95: Interval | None = None  # Of the difference, across seeds.
    p_value: float | None = None  # Corrected for the other pairs of groups in the comparison.
    verdict: str | None = None  # The first is "better" or "worse", or the two are "not different".


class Comparison:
    """`groups` has the runs under each name, `results` every pairing of runs, and `differences` each pair of groups."""

    def __init__(self, groups: Mapping[str, Sequence[str]], results: Sequence[Result]) -> None:
        self.groups = {name: list(runs) for name, runs in groups.items()}
        self.results = list(results)
        mirrored = [result._mirrored() for result in results if result.rules.players == 2]
        shares = {(result.agent, result.opponent): shares_won(result) for result in (*mirrored, *results)}
        pairs = itertools.combinations(self.groups, 2)
        self.differences = _with_verdicts([self._difference(first, second, shares) for first, second in pairs])

    def _difference(self, first: str, second: str, shares: Mapping[tuple[str, str], Array]) -> Difference:
        """The arrays have a row for each seed of the first group, a column for each of the second, and then deals."""
        rows = self.groups[first]
        columns = self.groups[second]
        first_wins = np.array([[shares[row, column] for column in columns] for row in rows])
        second_wins = np.array([[shares[column, row] for column in columns] for row in rows])
        leads = first_wins - second_wins
        found = Difference(first, second, float(first_wins.mean()), float(second_wins.mean()), float(leads.mean()))
        if min(len(rows), len(columns)) < FEWEST_SEEDS:
            return found
        estimate = across_seeds(leads, limits=(-1.0, 1.0))
        return replace(found, ci95=estimate.ci95, p_value=estimate.p_value)

    def __repr__(self) -> str:
        pairs = (
            f"{each.first} against {each.second}: {100 * each.difference:+.1f} points, {each.verdict or 'no verdict'}"
            for each in self.differences
        )
        return f"<Comparison: {'; '.join(pairs)}>"


def _with_verdicts(differences: list[Difference]) -> list[Difference]:
    tested = {each: each.p_value for each in differences if each.p_value is not None}
    judged = {}
    for each, p_value in zip(tested, holm(list(tested.values())), strict=True):
        direction = "better" if each.difference > 0 else "worse"
        judged[each] = replace(each, p_value=p_value, verdict=direction if p_value < ERROR_RATE else "not different")
    return [judged.get(each, each) for each in differences]
