"""Evaluation: duplicate matches, intervals, tournaments and reports."""

from rummy500.eval.errors import EvaluationError, Interrupted
from rummy500.eval.evaluation import evaluate
from rummy500.eval.result import Result

__all__ = ["EvaluationError", "Interrupted", "Result", "evaluate"]
