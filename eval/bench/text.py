"""The benchmark's report as Markdown, which reads well in a terminal too."""

import io
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

_SECTIONS = {
    "one_core": ("one core", "to OpenSpiel"),
    "sizes": ("batch size", "to 1,000 games"),
    "threads": ("threads", "to one thread"),
    "advice": ("the champion's advise", "to usual hands"),
}
_WIDTH = 200  # More than any table needs, so that no cell is wrapped.
_PEERS_HINT = 'Some peers are not installed. To add them, run this in the project\'s folder: pip install ".[bench]"'


def _table(headers: list[str], rows: list[list[str]]) -> str:
    table = Table(headers[0], *(Column(header, justify="right") for header in headers[1:]), box=box.MARKDOWN)
    for row in rows:
        table.add_row(*row)
    text = io.StringIO()
    Console(file=text, width=_WIDTH, color_system=None, force_jupyter=False).print(table)
    return text.getvalue().strip()


def _rounded(number: float) -> str:
    """To three digits, which is more than a timing can be trusted for."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def _rate_cells(row: dict[str, Any]) -> list[str]:
    label = row["label"] if row["unit"] == "steps" else f"{row['label']} ({row['unit']})"
    if row["per_second"] is None:
        return [label, "not installed", "", ""]
    ratio = "" if row["ratio"] is None else f"{_rounded(row['ratio'])}×"
    return [label, _rounded(row["per_second"]), _rounded(1e6 / row["per_second"]), ratio]


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{_rounded(seconds)} s"


def report_text(report: dict[str, Any]) -> str:
    machine = report["machine"]
    versions = ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
    parts = [f"{machine['processor']}, {machine['cores']} cores, {machine['system']}\n{versions}"]
    for section, (title, ratio) in _SECTIONS.items():
        parts.append(_table([title, "steps a second", "µs each", ratio], list(map(_rate_cells, report[section]))))
    starts = [
        [row["label"], _seconds(row["seconds"]) or "failed", _seconds(row["first_run_seconds"])]
        for row in report["start_up"]
    ]
    parts.append(_table(["new process", "compiled before", "first run"], starts))
    megabytes = max(row["callers_bytes"] for row in report["one_core"]) // 2**20
    parts.append(f"Before each BatchEnv step, an untimed pass over {megabytes} MB stands in for the caller's work.")
    parts.append(f"A game's state takes {report['state_bytes']:,} bytes.")
    if any(row["per_second"] is None for row in report["one_core"]):
        parts.append(_PEERS_HINT)
    return "\n\n".join(parts)
