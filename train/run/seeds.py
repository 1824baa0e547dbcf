"""The same run with several seeds, and one summary of them."""

import statistics
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from rummy500.agents.trained.weights import NEWEST
from rummy500.env.errors import Rummy500Error, shown, whole_number
from rummy500.eval.comparison.curves import MEAN_COLUMNS, mean_curve
from rummy500.train.run import folder as run_folder
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.curves import Curve, csv_text, learning_curve, seeds_png
from rummy500.train.run.judge import PLAY_OFF_FACTOR, SUMMARY_DEALS, Judge, judge_seed
from rummy500.train.run.monitor import as_argument
from rummy500.train.run.trainer import Context, train_run

MAX_SEEDS = 100


def _checked_seeds(seeds: object) -> list[int]:
    """From a list, or from text like 1,2,3."""
    if isinstance(seeds, str):
        seeds = [int(word) if word.isdecimal() else word for word in seeds.replace(",", " ").split()]
    listed = [seed for _, seed in zip(range(MAX_SEEDS + 1), seeds, strict=False)] if isinstance(seeds, Iterable) else []
    checked = [whole_number("Each of seeds", seed, 0, 2**63 - 1) for seed in listed]
    if not 2 <= len(set(checked)) == len(checked) <= MAX_SEEDS:
        raise Rummy500Error(f"seeds must be 2 to {MAX_SEEDS} different numbers, like 1,2,3, not {shown(seeds)}.")
    return checked


def train_seeds(folder: Path, values: Mapping[str, Any], resume: bool, context: Context) -> Curve:
    """Returns all the curves' points, each with its `seed`."""
    values = dict(values)
    seeds = _checked_seeds(values.pop("seeds"))
    context = context._replace(again=f"--out {as_argument(folder)} --seeds {_listed(seeds)}")
    begun = context.group.from_leader(lambda: _begun(folder, seeds, resume))
    states: dict[int, Checkpoint] = {}
    for seed, resumes in sorted(zip(seeds, begun, strict=True), key=lambda run: not run[1]):
        # The runs that have begun come first, so that the others can take their settings.
        settings = values if resumes or not states else next(iter(states.values())).config.to_dict()
        states[seed] = train_run(folder / f"seed-{seed}", {**settings, "seed": seed}, bool(resumes), context)
    states = {seed: states[seed] for seed in seeds}
    context.group.from_leader(lambda: _summarise(folder, states, context))
    return _points(states)


def _listed(seeds: Iterable[int]) -> str:
    return ",".join(map(str, seeds))


def _begun(folder: Path, seeds: list[int], resume: bool) -> bytes:
    """For each seed, whether its run has a checkpoint."""
    found = run_folder.seeds_in(folder)
    if not resume and folder.is_dir():
        run_folder.require_empty(folder)
    if resume and not found:
        raise Rummy500Error(f"{folder} holds no run with these seeds to resume. Check --out, or leave out --resume.")
    if not set(found) <= set(seeds):
        raise Rummy500Error(
            f"{folder} holds the seeds {_listed(found)}, but --seeds gives {_listed(seeds)}. Give them all, "
            f"or resume one alone with --out {as_argument(folder / f'seed-{found[0]}')}."
        )
    return bytes(seed in found for seed in seeds)


def _points(states: dict[int, Checkpoint]) -> Curve:
    return [{"seed": seed} | point for seed, state in states.items() for point in state.history]


def _final_rows(states: dict[int, Checkpoint], context: Context) -> list[dict[str, Any]]:
    """Each seed's best weights on the same fresh deals, then the mean and the standard deviation."""
    rows: list[dict[str, Any]] = []
    for seed, state in states.items():
        judge = Judge(state.config, context.code, context.threads)
        contest = state.best or state.weights, _matches(state), judge_seed(0, SUMMARY_DEALS)
        wins = {
            "against_judge": judge.play(*contest).win_rate,
            "against_champion": judge.play(*contest, NEWEST).win_rate,
        }
        rows.append({"seed": seed, "decisions": state.decisions} | wins)
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "seed"}
    for label, summary in (("mean", statistics.fmean), ("sd", statistics.stdev)):
        rows.append({"seed": label} | {key: summary(column) for key, column in columns.items()})
    return rows


def _matches(state: Checkpoint) -> int:
    return state.config.settings.judge_matches * PLAY_OFF_FACTOR


def _summarise(folder: Path, states: dict[int, Checkpoint], context: Context) -> None:
    rows = _final_rows(states, context)
    first = next(iter(states.values()))
    curves = [learning_curve(state.history, state.config) for state in states.values()]
    files: dict[str, bytes | str] = {
        "seeds.csv": csv_text(rows),
        "curves.csv": csv_text(_points(states)),
        "curve.csv": csv_text(mean_curve(curves), MEAN_COLUMNS),
        "curve.png": seeds_png(curves),
    }
    failures = run_folder.write_all(folder, files)
    table = Table(
        "seed", "decisions", f"against {first.config.settings.judge}", f"against {NEWEST}", box=box.SIMPLE_HEAD
    )
    for column in table.columns[1:]:
        column.justify = "right"
    for row in rows:
        table.add_row(
            str(row["seed"]),
            f"{row['decisions']:,.0f}",
            f"{row['against_judge']:.1%}",
            f"{row['against_champion']:.1%}",
        )
    console = Console(quiet=context.quiet, markup=False, highlight=False)
    console.print(table)
    console.print(f"Of {_matches(first):,} fresh matches. The plot is {folder / 'curve.png'}.", soft_wrap=True)
    if failures:
        raise Rummy500Error(f"{' '.join(failures)} The runs are saved, and --resume writes the summary again.")
