"""A trained agent's networks, and their file."""

import functools
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rummy500.agents.features.v1.belief import BELIEF_SHAPE
from rummy500.agents.features.v1.critic import HIDDEN_SIZE
from rummy500.agents.features.v1.encode import FEATURE_VERSION
from rummy500.agents.features.v1.moves import MOVE_SIZE
from rummy500.agents.features.v1.race import VALUES
from rummy500.agents.features.v1.state import STATE_SIZE
from rummy500.agents.nets.mlp import MAX_DEPTH, MAX_WIDTH, Mlp, MlpShape
from rummy500.agents.nets.tensor_file import MAX_FILE_BYTES, pack, unpack
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, one_of, whole_number
from rummy500.env.files import StrPath, read_bytes
from rummy500.env.observation import observation_size
from rummy500.env.rules import Rules

WEIGHTS_FORMAT = 1
BEST_WEIGHTS = "best.safetensors"  # What a run's folder stands for as an agent.
NETWORKS = ("scorer", "plain")


@dataclass(frozen=True)
class Design:
    """What decides the shapes of the networks."""

    network: str
    width: int
    depth: int
    critic_width: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "network", one_of("network", self.network, NETWORKS))
        for name, limit in (("width", MAX_WIDTH), ("depth", MAX_DEPTH), ("critic_width", MAX_WIDTH)):
            whole_number(name, getattr(self, name), 1, limit)

    def shapes(self, players: int) -> dict[str, MlpShape]:
        if self.network == "plain":
            inputs = observation_size(players)
            return {
                "policy": MlpShape(inputs, self.width, self.depth, ACTION_COUNT),
                "critic": MlpShape(inputs, self.critic_width, self.depth, VALUES),
            }
        return {
            "policy": MlpShape(STATE_SIZE + MOVE_SIZE, self.width, self.depth, 1),
            "critic": MlpShape(STATE_SIZE + HIDDEN_SIZE, self.critic_width, self.depth, VALUES),
            "belief": BELIEF_SHAPE,
        }


@dataclass(frozen=True)
class Weights:
    """Checked when made, since compiled code trusts the shapes."""

    design: Design
    rules: tuple[Rules, ...]  # What it was trained on.
    tensors: dict[str, Array]  # Named like `policy.first`.

    def __post_init__(self) -> None:
        for net, shape in self.design.shapes(self.rules[0].players).items():
            for part, expected in zip(Mlp._fields, shape.arrays(), strict=True):
                array = self.tensors.get(f"{net}.{part}")
                if array is None or array.shape != expected or array.dtype != np.float32:
                    raise Rummy500Error(f"{net}.{part} should be float32 with shape {expected}.")
                if not np.isfinite(array).all():
                    raise Rummy500Error(f"{net}.{part} holds numbers that are not finite.")

    def net(self, name: str) -> Mlp:
        return Mlp(*(np.array(self.tensors[f"{name}.{part}"], order="C") for part in Mlp._fields))

    def to_bytes(self, **training: Any) -> bytes:
        """`training` says how the weights came about, for people to read."""
        details = {"features": FEATURE_VERSION, "design": asdict(self.design), "training": training}
        return pack("weights", WEIGHTS_FORMAT, self.tensors, details | {"rules": [r.to_dict() for r in self.rules]})


def weights_from_bytes(data: bytes, source: object) -> Weights:
    tensors, details = unpack("weights", WEIGHTS_FORMAT, data, source)
    if details.get("features") != FEATURE_VERSION:
        raise Rummy500Error(
            f"{source} needs feature version {details.get('features')}, and this version has {FEATURE_VERSION}. "
            "Upgrade rummy500."
        )
    try:
        return Weights(Design(**details["design"]), tuple(map(Rules.from_dict, details["rules"])), tensors)
    except (Rummy500Error, KeyError, TypeError, IndexError) as error:
        raise Rummy500Error(f"{source} does not match its own description. Use another copy. ({error})") from None


def load_weights(path: StrPath) -> Weights:
    """From a weights file, or the best in a run's folder."""
    path = Path(path)
    if path.is_dir():
        if not (path / BEST_WEIGHTS).exists():
            raise Rummy500Error(f"{path} holds no {BEST_WEIGHTS}. Give a folder that `rummy500 train` has saved to.")
        path /= BEST_WEIGHTS
    return weights_from_bytes(read_bytes(path, MAX_FILE_BYTES), path)


@functools.cache
def champion_weights() -> Weights:
    return load_weights(Path(__file__).with_name("champion.safetensors"))
