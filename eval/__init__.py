"""Evaluation: duplicate matches, intervals, tournaments, comparisons of runs and reports."""

from rummy500.eval.arena.playouts import playout
from rummy500.eval.calibration import calibrate
from rummy500.eval.comparison.matches import compare
from rummy500.eval.errors import EvaluationError, Interrupted
from rummy500.eval.evaluation import evaluate
from rummy500.eval.reports.export import save_results
from rummy500.eval.result import Result
from rummy500.eval.review import luck_and_skill
from rummy500.eval.seed_results import Comparison
from rummy500.eval.tournaments import Tournament, tournament

__all__ = [
    "Comparison",
    "EvaluationError",
    "Interrupted",
    "Result",
    "Tournament",
    "calibrate",
    "compare",
    "evaluate",
    "luck_and_skill",
    "playout",
    "save_results",
    "tournament",
]
