"""The benchmark's report as Markdown, which reads well in a terminal too."""

from typing import Any

_SECTIONS = {
    "one_core": ("one core", "to OpenSpiel"),
    "sizes": ("batch size", "to 1,000 games"),
    "threads": ("threads", "to one thread"),
}
_PEERS_HINT = 'Some peers are not installed. To add them, run this in the project\'s folder: pip install ".[bench]"'


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    padded = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in (rows[0], rule, *rows[1:])]
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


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
        parts.append(_table([[title, "steps a second", "µs each", ratio], *map(_rate_cells, report[section])]))
    starts = [
        [row["label"], _seconds(row["seconds"]) or "failed", _seconds(row["first_run_seconds"])]
        for row in report["start_up"]
    ]
    parts.append(_table([["new process", "compiled before", "first run"], *starts]))
    parts.append(f"A game's state takes {report['state_bytes']:,} bytes.")
    if any(row["per_second"] is None for row in report["one_core"]):
        parts.append(_PEERS_HINT)
    return "\n\n".join(parts)
