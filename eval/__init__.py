"""Evaluation: duplicate matches, intervals, tournaments and reports."""

from rummy500.eval.arena.playouts import playout
from rummy500.eval.calibration import calibrate
from rummy500.eval.errors import EvaluationError, Interrupted
from rummy500.eval.evaluation import evaluate
from rummy500.eval.reports.export import save_results
from rummy500.eval.result import Result
from rummy500.eval.tournaments import Tournament, tournament

__all__ = [
    "EvaluationError",
    "Interrupted",
    "Result",
    "Tournament",
    "calibrate",
    "evaluate",
    "playout",
    "save_results",
    "tournament",
]
