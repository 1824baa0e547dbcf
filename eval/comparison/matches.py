"""Compares training runs: draws their curves, and plays their seeds against one another."""

import itertools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rummy500.env.errors import checked_seed, one_of
from rummy500.env.rules import Rules, RulesSource
from rummy500.env.support.files import StrPath, write_atomically
from rummy500.eval.comparison.curves import X_AXES, read_curve
from rummy500.eval.comparison.folders import Folders, named_groups
from rummy500.eval.evaluation import Contest, play_contests
from rummy500.eval.matches.pairing import Side, agent_seed
from rummy500.eval.reports.export import check_destination
from rummy500.eval.seed_results import Comparison
from rummy500.eval.table_rules import table_rules

FIGURE_SUFFIXES = (".pdf", ".png", ".svg")
Groups = Mapping[str, Sequence[str]]  # The runs under each name.


def compare(
    folders: Folders,
    *,
    out: StrPath | Sequence[StrPath] | None = None,
    x: str = "minutes",
    rules: RulesSource | None = None,
    players: int | None = None,
    matches: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool = False,
    network: Any = None,
) -> Comparison:
    """Play every run in each folder against every run in the others, and test each difference across seeds.

    A folder is a run's, or a folder of seeds; a mapping gives them names. `out` is a .pdf, .png or .svg file, or
    several, for the learning curves against `x`: minutes or decisions. `matches` (2,000) is for each pairing of two
    runs. The other arguments are those of `tournament`.
    """
    x = one_of("x", x, X_AXES)
    paths = [out] if isinstance(out, str | os.PathLike) else out or []
    figures = [check_destination(path, FIGURE_SUFFIXES) for path in paths]
    groups = named_groups(folders)
    rules = table_rules(all_runs(groups), [], rules, {"players": players}, announce=progress)
    contests = _contests(groups, rules, matches, checked_seed(seed), network)
    if figures:  # They need no matches, so they are written first and survive Ctrl-C.
        _save_figures(groups, x, figures)
    return Comparison(groups, play_contests(contests, threads, progress))


def all_runs(groups: Groups) -> list[str]:
    return list(dict.fromkeys(itertools.chain(*groups.values())))


def _contests(groups: Groups, rules: Rules, matches: int | None, seed: int, network: Any) -> list[Contest]:
    sides = {run: Side(run, rules, agent_seed(seed, 0), run, network) for run in all_runs(groups)}
    pairs: dict[tuple[str, str], None] = {}  # A run that is in two groups could bring a pair twice.
    for first, second in itertools.combinations(groups.values(), 2):
        for one, other in itertools.product(first, second):
            if rules.players > 2:  # Each has a turn alone against a table of the other.
                pairs[one, other] = pairs[other, one] = None
            elif (other, one) not in pairs:
                pairs[one, other] = None
    return [Contest((sides[one], sides[other]), rules, matches, seed) for one, other in pairs]


def _save_figures(groups: Groups, x: str, paths: Sequence[Path]) -> None:
    from rummy500.eval.comparison.figure import curves_figure  # Matplotlib is slow to import.

    curves = {name: [read_curve(Path(run)) for run in runs] for name, runs in groups.items()}
    for path in paths:
        write_atomically(path, curves_figure(curves, x, path.suffix.lower().removeprefix(".")))
