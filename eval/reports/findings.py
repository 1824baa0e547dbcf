"""What a report is made from."""

from collections.abc import Sequence

from rummy500.eval.result import Result
from rummy500.eval.tournaments import Tournament

FORMAT_VERSION = 1  # Of the JSON, CSV and HTML files.
Findings = Sequence[Result] | Tournament


def results_of(findings: Findings) -> Sequence[Result]:
    return findings.results if isinstance(findings, Tournament) else findings
