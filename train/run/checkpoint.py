"""Everything that a run needs to go on, as one file, so that it can be replaced in one step."""

import math
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rummy500.agents.nets.tensor_file import pack, unpack
from rummy500.agents.trained.weights import Weights
from rummy500.env import Rummy500Error
from rummy500.env.engine.state import Array
from rummy500.train.learn.learner_state import LearnerState
from rummy500.train.learn.metrics import Metrics
from rummy500.train.run.config import Config, make_config

CHECKPOINT_FORMAT = 1
_COUNTERS: dict[str, type] = {
    "best_win_rate": float,
    "updates": int,
    "decisions": int,
    "seconds": float,
    "history": list,
}


@dataclass
class Checkpoint:
    """The random state is `updates`: every random choice follows from the seed, the rank and that count."""

    config: Config
    weights: Weights
    optimizer: dict[str, Array] = field(default_factory=dict)  # Named like `policy.first/exp_avg`.
    past: list[Weights] = field(default_factory=list)
    best: Weights | None = None
    best_win_rate: float = -1.0
    updates: int = 0
    decisions: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # The learning curve: an entry a measurement.
    metrics: list[Metrics] = field(default_factory=list)  # An entry an update.
    learner: LearnerState | None = None

    @property
    def progress(self) -> float:
        settings = self.config.settings
        done = self.decisions / settings.decisions if settings.decisions else self.seconds / 60 / settings.minutes
        return min(done, 1)

    @property
    def finished(self) -> bool:
        """Whether the run has reached its length, and its final weights have been measured."""
        return self.progress >= 1 and bool(self.history) and self.history[-1]["decisions"] == self.decisions

    def to_bytes(self) -> bytes:
        groups = {"weights": self.weights.tensors, "optimiser": self.optimizer}
        groups |= {f"past{index}": weights.tensors for index, weights in enumerate(self.past)}
        groups |= {"best": self.best.tensors} if self.best else {}
        groups |= {"metrics": _columns(self.metrics), "learner": self.learner.arrays if self.learner else {}}
        tensors = {f"{group}:{name}": array for group, arrays in groups.items() for name, array in arrays.items()}
        details = {name: getattr(self, name) for name in _COUNTERS}
        details |= {"plan": self.config.to_dict(), "past": len(self.past), "metrics": metric_names(self.metrics)}
        details |= {"learner": self.learner.tree} if self.learner else {}
        return pack("checkpoint", CHECKPOINT_FORMAT, tensors, details)

    @staticmethod
    def load(path: Path) -> "Checkpoint":
        tensors, details = unpack("checkpoint", CHECKPOINT_FORMAT, path)

        def group(name: str) -> dict[str, Array]:
            return {key.partition(":")[2]: array for key, array in tensors.items() if key.startswith(f"{name}:")}

        def weights(name: str) -> Weights:
            return Weights(config.design, config.tables, group(name))

        try:
            config = make_config(details["plan"])
            past = [weights(f"past{index}") for index in range(details["past"])]
            counters = {name: kind(details[name]) for name, kind in _COUNTERS.items()}
            best = weights("best") if group("best") else None
            counters["metrics"] = _rows({name: tensors[f"metrics:{name}"] for name in details.get("metrics", [])})
            learner = LearnerState(details["learner"], group("learner")) if "learner" in details else None
            return Checkpoint(config, weights("weights"), group("optimiser"), past, best, learner=learner, **counters)
        except (ValueError, KeyError, TypeError) as error:
            raise Rummy500Error(f"{path} does not match its own description. Use another copy. ({error})") from None

    @staticmethod
    def from_bytes(data: bytes) -> "Checkpoint":
        """safetensors gives a description only for a file."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "checkpoint.safetensors")
            path.write_bytes(data)
            return Checkpoint.load(path)


def metric_names(rows: list[Metrics]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _columns(rows: list[Metrics]) -> dict[str, Array]:
    """NaN stands for a metric that an update did not have."""
    return {name: np.array([row.get(name, math.nan) for row in rows]) for name in metric_names(rows)}


def _rows(columns: dict[str, Array]) -> list[Metrics]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
