"""Everything that a run needs to go on, as one file, so that it can be replaced in one step."""

from dataclasses import dataclass, field

from rummy500.agents.nets.tensor_file import pack, unpack
from rummy500.agents.trained.weights import Weights
from rummy500.env import Rummy500Error
from rummy500.env.engine.state import Array
from rummy500.train.run.config import Plan, make_plan

CHECKPOINT_FORMAT = 1


@dataclass
class Checkpoint:
    """The random state is `updates`: every random choice follows from the seed, the rank and that count."""

    plan: Plan
    weights: Weights
    optimiser: dict[str, Array] = field(default_factory=dict)  # Named like `policy.first/exp_avg`.
    past: list[Weights] = field(default_factory=list)
    best: Weights | None = None
    best_win_rate: float = -1.0
    updates: int = 0
    decisions: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # An entry for each measurement.

    @property
    def progress(self) -> float:
        settings = self.plan.settings
        return min(
            self.decisions / settings.decisions if settings.decisions else self.seconds / 60 / settings.minutes, 1
        )

    def to_bytes(self) -> bytes:
        groups = {"weights": self.weights.tensors, "optimiser": self.optimiser}
        groups |= {f"past{index}": weights.tensors for index, weights in enumerate(self.past)}
        groups |= {"best": self.best.tensors} if self.best else {}
        tensors = {f"{group}:{name}": array for group, arrays in groups.items() for name, array in arrays.items()}
        details = {name: getattr(self, name) for name in _COUNTERS}
        return pack(
            "checkpoint", CHECKPOINT_FORMAT, tensors, details | {"plan": self.plan.to_dict(), "past": len(self.past)}
        )

    @staticmethod
    def from_bytes(data: bytes, source: object) -> "Checkpoint":
        tensors, details = unpack("checkpoint", CHECKPOINT_FORMAT, data, source)

        def group(name: str) -> dict[str, Array]:
            return {key.partition(":")[2]: array for key, array in tensors.items() if key.startswith(f"{name}:")}

        def weights(name: str) -> Weights:
            return Weights(plan.design, plan.tables, group(name))

        try:
            plan = make_plan(details["plan"])
            past = [weights(f"past{index}") for index in range(details["past"])]
            counters = {name: kind(details[name]) for name, kind in _COUNTERS.items()}
            best = weights("best") if group("best") else None
            return Checkpoint(plan, weights("weights"), group("optimiser"), past, best, **counters)
        except (ValueError, KeyError, TypeError) as error:
            raise Rummy500Error(f"{source} does not match its own description. Use another copy. ({error})") from None


_COUNTERS: dict[str, type] = {
    "best_win_rate": float,
    "updates": int,
    "decisions": int,
    "seconds": float,
    "history": list,
}
