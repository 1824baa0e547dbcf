"""The HTML report: one file, with no script and nothing to fetch."""

import base64
from collections.abc import Sequence
from importlib import resources
from typing import NamedTuple

import jinja2

from rummy500.eval.reports import plots, tables
from rummy500.eval.result import FORMAT_VERSION, Result
from rummy500.eval.tournaments import Findings, Tournament, results_of

_DEEPEST_SHADE = 0.45


class Section(NamedTuple):
    table: tables.Table
    plot: str = ""  # SVG.
    caption: str = ""
    shades: Sequence[Sequence[float]] = ()  # For each cell after a row's name: above 0 green, below 0 orange.


def _style_section(styles: Sequence[tuple[str, dict[str, float]]]) -> Section:
    table = tables.style_table(styles)
    described = "; ".join(f"{row[0]}: {', '.join(row[1:])}" for row in table.rows)
    return Section(table._replace(rows=[]), plots.style_plot(styles), f"{', '.join(table.headers[1:])}. {described}")


def _result_sections(results: Sequence[Result]) -> list[Section]:
    settling = tables.Table("As the matches came in", [], [], ["The win rate so far, with its 95% interval."])
    return [
        *map(Section, tables.seeds_tables(results)),
        Section(
            tables.results_table(results)._replace(title="Results"),
            plots.results_plot(results),
            "The table's win rates and margins, with their intervals",
        ),
        *map(Section, tables.text_tables(results)),
        Section(settling, plots.settling_plot(results), "Each win rate against the number of matches played"),
        _style_section(tables.result_styles(results)),
    ]


def _shades(tournament: Tournament) -> list[list[float]]:
    even = 1 / tournament.rules.players
    leads = {
        (r.agent, r.opponent): (r.win_rate - even) / (1 - even if r.win_rate > even else even)
        for r in tournament.results
    }
    return [[_DEEPEST_SHADE * leads.get((a, b), 0) for b in tournament.ratings] for a in tournament.ratings]


def _tournament_sections(tournament: Tournament) -> list[Section]:
    return [
        Section(tables.ratings_table(tournament), plots.ratings_plot(tournament), "The ratings with their intervals"),
        Section(tables.cross_table(tournament), shades=_shades(tournament)),
        *map(Section, tables.text_tables(tournament.results)),
        _style_section(list(tournament.styles.items())),
        Section(tables.results_table(tournament.results)._replace(title="Every pairing")),
    ]


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def html_text(findings: Findings) -> str:
    results = results_of(findings)
    with plots.plot_style():
        if isinstance(findings, Tournament):
            title = f"A tournament of {len(findings.ratings)} agents"
            sections = _tournament_sections(findings)
        else:
            agents = dict.fromkeys(result.agent for result in results)
            opponents = dict.fromkeys(result.opponent for result in results)
            title = f"{', '.join(agents)} against {', '.join(opponents)}"
            sections = _result_sections(results)
    template = resources.files("rummy500.eval.reports").joinpath("report.html").read_text(encoding="utf-8")
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    return pages.from_string(template).render(
        title=title,
        sections=sections,
        provenance=tables.provenance(results),
        rule_sets=list(dict.fromkeys(result.rules for result in results)),
        data_url=_data_url,
        version=FORMAT_VERSION,
    )
