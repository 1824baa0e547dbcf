"""Findings as JSON, CSV and HTML files."""

import csv
import dataclasses
import io
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from rummy500.env.errors import Rummy500Error, plain, shown
from rummy500.env.support.files import StrPath, write_atomically
from rummy500.eval.calibration import Check
from rummy500.eval.result import FORMAT_VERSION, Result, json_interval
from rummy500.eval.seed_results import Comparison, SeedResults
from rummy500.eval.tournaments import Findings, Tournament, results_of

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _json(results: Sequence[Result], **more: Any) -> str:
    document = {"format": FORMAT_VERSION, **more, "results": [result.to_dict() for result in results]}
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def json_text(findings: Findings | Comparison) -> str:
    if isinstance(findings, Comparison):
        differences = [dataclasses.asdict(difference) for difference in findings.differences]
        return _json(findings.results, groups=findings.groups, differences=differences)
    if isinstance(findings, SeedResults):
        return _json(findings, across_seeds=[summary._asdict() for summary in findings.summaries.values()])
    if not isinstance(findings, Tournament):
        return _json(findings)
    ratings = [
        {"agent": name, "elo": elo, "ci95": json_interval(interval), "style": findings.styles[name]}
        for name, (elo, interval) in findings.ratings.items()
    ]
    return _json(findings.results, ratings=ratings)


def calibration_json(checks: Sequence[Check]) -> str:
    rows = [{key: getattr(c, key) for key in ("label", "published", "allowed", "ours", "within")} for c in checks]
    return _json([check.result for check in checks if check.result], checks=rows)


def _columns(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested values as flat columns. Text that a spreadsheet would run as a formula gets an apostrophe."""
    columns: dict[str, Any] = {}
    for key, value in values.items():
        if isinstance(value, list | tuple):
            value = dict(zip(("low", "high"), value, strict=True))
        if isinstance(value, dict):
            columns |= _columns(value, f"{prefix}{key}_")
        else:
            is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
            columns[prefix + key] = f"'{value}" if is_formula else value
    return columns


def csv_text(findings: Findings) -> str:
    rows = []
    for result in results_of(findings):
        values = result.to_dict()
        values |= {key: " ".join(values[key]) for key in ("weights", "opponent_weights") if key in values}
        if isinstance(findings, Tournament):
            rating = findings.ratings[result.agent]
            values |= {"elo": rating.elo, "elo_ci95": json_interval(rating.ci95)}
        if isinstance(findings, SeedResults) and result.opponent in findings.summaries:
            values["across_seeds"] = findings.summaries[result.opponent]._asdict()
        rows.append(_columns(values | {"format": FORMAT_VERSION}))
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))  # House rules add columns.
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _html_text(findings: Findings) -> str:
    from rummy500.eval.reports.html import html_text  # Matplotlib is slow to import.

    return html_text(findings)


_WRITERS = {".json": json_text, ".csv": csv_text, ".html": _html_text}


def check_destination(path: StrPath, suffixes: Collection[str] = tuple(_WRITERS)) -> Path:
    """Refuse before a long run what would fail after it."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise Rummy500Error(f"Cannot tell which format to give {path}. End its name with {' or '.join(suffixes)}.")
    try:
        usable = path.parent.is_dir() and not path.is_dir()
    except OSError:
        usable = False
    if not usable:
        raise Rummy500Error(f"Cannot write {path}. Give the name of a file in a folder that exists.")
    return path


def save_results(results: Result | Sequence[Result] | Tournament | Comparison, path: StrPath) -> None:
    """Write a `.json` file, a `.csv` file or a self-contained `.html` report. A comparison has only the first."""
    if isinstance(results, Comparison):
        write_atomically(check_destination(path, [".json"]), json_text(results))
        return
    findings = [results] if isinstance(results, Result) else plain(results)
    listed = isinstance(findings, Sequence) and findings and all(isinstance(item, Result) for item in findings)
    if not listed and not isinstance(findings, Tournament):
        raise Rummy500Error(f"Save a result, a list of results or a tournament, not {shown(results)}.")
    path = check_destination(path)
    write_atomically(path, _WRITERS[path.suffix.lower()](findings).encode(errors="replace"))
