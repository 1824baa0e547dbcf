"""Findings as tables of text, for the terminal and the HTML report alike."""

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

from rummy500.agents.text.agent import TextCounts
from rummy500.agents.trained.weights import NEWEST
from rummy500.eval.calibration import Check
from rummy500.eval.result import Result, versions
from rummy500.eval.review import SeatReview
from rummy500.eval.seed_results import Comparison, Difference, SeedResults
from rummy500.eval.stats.intervals import Interval
from rummy500.eval.stats.seeds import FEWEST_SEEDS
from rummy500.eval.stats.sequential import ERROR_RATE, EVEN_WITHIN
from rummy500.eval.tournaments import ANCHOR, Findings, Tournament

STYLE_TITLES = {
    "takes_top": "takes top",
    "takes_pile": "takes pile",
    "swaps": "swaps",
    "closes": "closes",
    "feeds": "feeds",
}
_ROOM_FOR_NAMES = 44  # Above a cross table. Beyond it, the columns are numbered.
_SMALLEST_P_SHOWN = 0.001
_HASH_DIGITS = 12
_PIPE_WIDTH = 10_000  # In a file or a pipe, nothing is folded.


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]  # The first cell names the row.
    notes: list[str]


def style_text(habit: str, value: float) -> str:
    return f"{value:.2f}" if habit == "swaps" else f"{value:.1%}"


def _span(interval: Interval, form: str) -> str:
    return " to ".join(
        format(bound, form) if math.isfinite(bound) else f"{bound:+}".replace("inf", "∞") for bound in interval
    )


def _margin(result: Result) -> str:
    reach = result.margin_ci95[1] - result.margin
    return f"{result.margin:+.1f}" + (f" ± {reach:.1f}" if math.isfinite(reach) else "")


def row_labels(results: Sequence[Result]) -> list[str]:
    """What tells each result from the others."""
    one_agent = len({result.agent for result in results}) == 1
    labels = [result.opponent if one_agent else f"{result.agent} against {result.opponent}" for result in results]
    if len({(result.rules, result.seed) for result in results}) == 1:
        return labels
    return [f"{label} ({result.rules}; seed {result.seed})" for label, result in zip(labels, results, strict=True)]


def provenance(results: Sequence[Result]) -> str:
    rules = " / ".join(dict.fromkeys(str(result.rules) for result in results))
    seeds = ", ".join(dict.fromkeys(str(result.seed) for result in results))
    software = ", ".join(" ".join(item) for item in versions(results).items())
    return f"Rules: {rules}. Seed: {seeds}. {software}. {weights_note(results)}".rstrip()


def short_hashes(weights: Sequence[str]) -> str:
    return " ".join(each[:_HASH_DIGITS] for each in weights)


def weights_note(results: Sequence[Result]) -> str:
    sides = [side for r in results for side in ((r.agent, r.weights), (r.opponent, r.opponent_weights))]
    named = dict.fromkeys(f"{name} {short_hashes(weights)}" for name, weights in sides if weights)
    return f"SHA-256 of the weights: {', '.join(named)}." if named else ""


def _unfinished(results: Sequence[Result]) -> list[str]:
    cut = [result for result in results if not result.complete]
    return [f"{cut[0].agent} against {cut[0].opponent} stopped early, at {cut[0].matches:,} matches."] if cut else []


def _verdict_notes(results: Sequence[Result]) -> list[str]:
    sentences = {
        "better": "{0.agent} is better than {0.opponent}",
        "worse": "{0.agent} is worse than {0.opponent}",
        "even": f"{{0.agent}} and {{0.opponent}} are even, to within {100 * EVEN_WITHIN:.0f} points of win rate",
        "undecided": "{0.agent} against {0.opponent} is undecided",
    }
    notes = [f"After {r.matches:,} matches, {sentences[r.verdict].format(r)}." for r in results if r.verdict]
    caveat = (
        f"Each verdict is at the {ERROR_RATE:.0%} level. Stopping on it biases the figures: to cite one, fix the count."
    )
    return [*notes, caveat] if notes else []


def _figures(result: Result) -> list[str]:
    wins = [f"{result.matches:,}", f"{result.win_rate:.1%}", _span(result.ci95, ".1%")]
    return [*wins, _margin(result), f"{result.rounds_per_match:.1f}", f"{result.truncations:,}"]


def results_table(results: Sequence[Result]) -> Table:
    agents = {result.agent for result in results}
    title = results[0].agent if len(agents) == 1 else "Results"
    first = "against" if len(agents) == 1 else "pairing"
    rows = [[label, *_figures(result)] for label, result in zip(row_labels(results), results, strict=True)]
    note = "Margin: points a round above the others' mean. Cut off: at max_rounds."
    headers = [first, "matches", "wins", "95% interval", "margin", "rounds", "cut off"]
    return Table(title, headers, rows, [note, *_verdict_notes(results), *_unfinished(results)])


def _text_row(label: str, counts: TextCounts) -> list[str]:
    def share(part: int, whole: int) -> str:
        return f"{part:,} ({part / max(whole, 1):.1%})"

    failures = [share(counts.bad_replies, counts.calls), share(counts.errors, counts.calls)]
    return [label, f"{counts.decisions:,}", f"{counts.calls:,}", *failures, share(counts.fallbacks, counts.decisions)]


def text_tables(results: Sequence[Result]) -> list[Table]:
    """One table, if a text agent played."""
    several_rules = len({result.rules for result in results}) > 1
    duels = {(r.agent, r.opponent) for r in results if r.rules.players == 2 and r.agent != r.opponent}
    rows = []
    for result in results:
        rules = f" ({result.rules})" if several_rules else ""
        if result.text_counts:
            rows.append(_text_row(f"{result.agent} against {result.opponent}{rules}", result.text_counts))
        if result.opponent_text_counts and (result.opponent, result.agent) not in duels:
            label = f"{result.opponent} as the opponent of {result.agent}{rules}"
            rows.append(_text_row(label, result.opponent_text_counts))
    headers = ["agent", "decisions", "calls", "bad replies", "errors", "fallbacks"]
    note = "Fallbacks: decisions with no usable reply, at which it drew from the stock or made the first legal discard."
    return [Table("Replies", headers, rows, [note])] if rows else []


def result_styles(results: Sequence[Result]) -> list[tuple[str, dict[str, float]]]:
    """Both sides of each result, since an agent's style depends on whom it meets."""
    styles = []
    for result in results:
        styles.append((f"{result.agent} against {result.opponent}", result.style))
        if result.agent != result.opponent:
            styles.append((f"{result.opponent} against {result.agent}", result.opponent_style))
    return styles


def style_table(styles: Sequence[tuple[str, dict[str, float]]]) -> Table:
    rows = [[name, *(style_text(habit, style[habit]) for habit in STYLE_TITLES)] for name, style in styles]
    notes = [
        "Takes: share of its turns. Swaps: jokers a round. Closes: share of the rounds.",
        "Feeds: share of its discards that the next player takes and lays at once.",
    ]
    return Table("Style", ["agent", *STYLE_TITLES.values()], rows, notes)


def ratings_table(tournament: Tournament) -> Table:
    rows = [
        [name, *(["0", "fixed"] if name == ANCHOR else [f"{elo:+.0f}", _span(interval, "+.0f")])]
        for name, (elo, interval) in tournament.ratings.items()
    ]
    odds = 10 ** (100 / 400)
    notes = [
        f"Elo above {ANCHOR}: at +100, an agent wins {odds / (odds + tournament.rules.players - 1):.0%} against it."
    ]
    if not all(math.isfinite(bound) for rating in tournament.ratings.values() for bound in rating.ci95):
        notes.append("An open interval follows from a clean sweep. Go by its bound, not by the rating.")
    return Table("Ratings", ["agent", "rating", "95% interval"], rows, notes)


def cross_table(tournament: Tournament) -> Table:
    results = tournament.results
    names = list(tournament.ratings)
    players = tournament.rules.players
    cells = {(result.agent, result.opponent): f"{result.win_rate:.1%}" for result in results}
    numbered = sum(map(len, names)) > _ROOM_FOR_NAMES
    columns = [str(number) for number in range(1, len(names) + 1)] if numbered else names
    rows = [
        [f"{column} {name}" if numbered else name, *(cells.get((name, other), "·") for other in names)]
        for column, name in zip(columns, names, strict=True)
    ]
    widest = max(abs(bound - result.win_rate) for result in results for bound in result.ci95)
    notes = [
        f"The row's wins against {'' if players == 2 else f'{players - 1} of '}the column, "
        f"in {max(result.matches for result in results):,} matches. Even is {1 / players:.0%}.",
        f"The widest 95% interval reaches {100 * widest:.1f} points from its figure.",
    ]
    return Table("Cross table", ["agent", *columns], rows, [*notes, *_unfinished(results)])


def seeds_tables(results: Sequence[Result]) -> list[Table]:
    """One table, if the results are of a folder of seeds and there is something to sum up."""
    if not isinstance(results, SeedResults) or not results.summaries:
        return []
    rows = [
        [
            *(each.opponent, str(each.seeds), f"{each.win_rate:.1%}", f"{each.win_rate_sd:.1%}"),
            *(_span(each.ci95, ".1%"), f"{each.margin:+.1f}", f"{each.margin_sd:.1f}"),
        ]
        for each in results.summaries.values()
    ]
    headers = ["against", "seeds", "mean wins", "SD", "95% interval", "mean margin", "SD"]
    note = "SD: the standard deviation between seeds. The interval is of the mean that many more seeds would have."
    return [Table("Across seeds", headers, rows, [note])]


def _difference_row(found: Difference) -> list[str]:
    rates = [f"{found.first_win_rate:.1%}", f"{found.second_win_rate:.1%}"]
    row = [f"{found.first} against {found.second}", *rates, f"{found.difference:+.1%}"]
    if found.ci95 is None or found.p_value is None:
        return [*row, "", "", "no verdict"]
    p_value = f"{found.p_value:.3f}" if found.p_value >= _SMALLEST_P_SHOWN else f"< {_SMALLEST_P_SHOWN}"
    return [*row, _span(found.ci95, "+.1%"), p_value, str(found.verdict)]


def comparison_table(comparison: Comparison) -> Table:
    differences = comparison.differences
    notes = [
        f"{each.first} is {each.verdict} than {each.second}, and the difference holds across seeds."
        for each in differences
        if each.verdict in ("better", "worse")
    ]
    if any(each.verdict == "not different" for each in differences):
        notes.append("Not different: the choice of seeds could explain the gap. More seeds may show a small one.")
    notes += [
        f"{name} has one seed, so its result may be that seed's luck. For a verdict, train it with --seeds 1,2,3."
        for name, runs in comparison.groups.items()
        if len(runs) < FEWEST_SEEDS
    ]
    if sum(each.verdict is not None for each in differences) > 1:
        notes.append("The p-values and verdicts are corrected for the number of pairs. The intervals are not.")
    if comparison.results[0].rules.players > 2:
        notes.append("Wins: each side's share of the matches that it played alone against a table of the other.")
    headers = ["pair", "first wins", "second wins", "difference", "95% interval", "p", "verdict"]
    return Table("Across seeds", headers, [_difference_row(each) for each in differences], notes)


def calibration_table(checks: Sequence[Check]) -> Table:
    rows = []
    for check in checks:
        whole = ".0%" if check.result else ".0f"
        exact = ".1%" if check.result else ".1f"
        interval = _span(check.result.ci95, exact) if check.result else ""
        figures = [format(check.published, whole), _span(check.allowed, whole), format(check.ours, exact), interval]
        rows.append([check.label, *figures, "ok" if check.within else "OUT"])
    results = [check.result for check in checks if check.result]
    notes = [
        f"{results[0].matches:,} matches a row. Rounds are the mean of the two-player rows.",
        *_unfinished(results),
    ]
    headers = ["", "published", "allowed", "ours", "95% interval", ""]
    return Table("Baselines beside the published results", headers, rows, notes)


def luck_table(seats: Sequence[SeatReview]) -> Table:
    rows = [
        [
            f"{number} {seat.name}",
            *(f"{seat.luck:+.0%}", f"{seat.luck_points:+.0f}", f"{seat.loss:.0%}", f"{seat.loss_points:.0f}"),
            f"{seat.mistakes} of {seat.decisions}",
        ]
        for number, seat in enumerate(seats)
    ]
    notes = [
        f"Luck is from the deals and the stock, and loss from the seat's own moves, as {NEWEST} judges them.",
        "Each is summed over the match, in chance of winning and in points of margin.",
    ]
    return Table("Luck and skill", ["seat", "luck", "points", "loss", "points", "mistakes"], rows, notes)


def print_findings(findings: Findings | Comparison) -> None:
    if isinstance(findings, Comparison):
        print_tables([results_table(findings.results), comparison_table(findings)], findings.results)
    elif isinstance(findings, Tournament):
        styles = style_table(list(findings.styles.items()))
        print_tables(
            [ratings_table(findings), cross_table(findings), *text_tables(findings.results), styles], findings.results
        )
    else:
        styles = style_table(result_styles(findings))
        print_tables([results_table(findings), *text_tables(findings), styles, *seeds_tables(findings)], findings)


def print_tables(tables: Sequence[Table], results: Sequence[Result] = ()) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    for table in tables:
        grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for index, header in enumerate(table.headers):
            grid.add_column(header, justify="right" if index else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*row)
        console.print(table.title, style="bold")
        console.print(grid)
        console.print("\n".join(table.notes), style="dim", end="\n\n")
    if results:
        console.print(provenance(results), style="dim")
