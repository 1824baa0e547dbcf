"""A trained agent's networks, and their file."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval

from rummy500.agents.features.versions import FEATURE_SETS, feature_set
from rummy500.agents.nets.cards import CardShape, CardWeights
from rummy500.agents.nets.mlp import MAX_DEPTH, MAX_WIDTH, Mlp, MlpShape
from rummy500.agents.nets.products import aligned, in_panels
from rummy500.agents.nets.tensor_file import pack, unpack
from rummy500.agents.plugins import class_name
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, one_of, shown, whole_number
from rummy500.env.observations.layout import observation_size
from rummy500.env.rules import Rules
from rummy500.env.support.files import StrPath
from rummy500.env.support.validation import check_fields

WEIGHTS_FORMAT = 1
BEST_WEIGHTS = "best.safetensors"  # What a run's folder stands for as an agent.
SCORER, PLAIN, CARDS = NETWORKS = ("scorer", "plain", "cards")

# The critic's two outputs: the round's margin, and the round's change in the chance of winning the match.
MARGIN_VALUE, CHANCE_VALUE = range(2)
VALUES = 2

# The outputs are these multiples of points and of chance, which brings both near 1.
MARGIN_SCALE = 0.01
CHANCE_SCALE = 6.0

# A released version never changes, since people cite figures against it.
CHAMPIONS = ("champion-v1", "champion-v2", "champion-v3")
NEWEST = CHAMPIONS[-1]
SHIPPED = (*CHAMPIONS, "cards-v1")
PURE_POLICIES = ("champion-v1", "champion-v2", "cards-v1")  # The other shipped agents also take every certain win.


@dataclass(frozen=True)
class Design:
    """What decides the shapes of the networks."""

    network: str  # One of NETWORKS, or the name of a user's class. That is only ever shown, never imported.
    width: Annotated[int, Interval(ge=1, le=MAX_WIDTH)]
    depth: Annotated[int, Interval(ge=1, le=MAX_DEPTH)]
    critic_width: Annotated[int, Interval(ge=1, le=MAX_WIDTH)]
    features: int = 1

    def __post_init__(self) -> None:
        check_fields(self)
        feature_set(self.features)
        if not self.custom:
            object.__setattr__(self, "network", one_of("network", self.network, NETWORKS))
        if self.network == CARDS:
            whole_number("The depth of a network for cards", self.depth, 2, MAX_DEPTH)

    @property
    def custom(self) -> bool:
        """Whether the policy is a user's network. The critic and the belief are always ours."""
        return class_name(self.network) is not None

    @property
    def reads_features(self) -> bool:
        """The other networks read the observation, and so have no belief and play only their own table size."""
        return self.network not in (PLAIN, CARDS)

    def card_shape(self, players: int) -> CardShape:
        return CardShape(players, self.width, self.depth, self.critic_width, VALUES)

    def mlp_shapes(self, players: int) -> dict[str, MlpShape]:
        """Of the flat networks that are ours."""
        if self.network == CARDS:
            return {}
        if self.network == PLAIN:
            inputs = observation_size(players)
            return {
                "policy": MlpShape(inputs, self.width, self.depth, ACTION_COUNT),
                "critic": MlpShape(inputs, self.critic_width, self.depth, VALUES),
            }
        features = feature_set(self.features)
        policy = MlpShape(features.state.size + features.moves.size, self.width, self.depth, 1)
        critic = MlpShape(features.state.size + features.hidden_size, self.critic_width, self.depth, VALUES)
        return ({} if self.custom else {"policy": policy}) | {"critic": critic, "belief": features.belief}


@dataclass(frozen=True)
class Weights:
    """Checked when made, since compiled code trusts the shapes."""

    design: Design
    rules: tuple[Rules, ...]  # What it was trained on.
    tensors: dict[str, Array]  # Named like `policy.first`.
    sha256: str | None = field(default=None, init=False, compare=False)  # Of their file. A changed copy has none.

    def __post_init__(self) -> None:
        for net, shape in self._shapes().items():
            for part, expected in shape.tensors().items():
                array = self.tensors.get(f"{net}.{part}")
                if array is None or array.shape != expected or array.dtype != np.float32:
                    raise Rummy500Error(f"{net}.{part} should be float32 with shape {expected}.")
                if not np.isfinite(array).all():
                    raise Rummy500Error(f"{net}.{part} holds numbers that are not finite.")

    def _shapes(self) -> Mapping[str, MlpShape | CardShape]:
        design = self.design
        players = self.rules[0].players
        if design.network == CARDS:
            return {"policy": design.card_shape(players)}
        if design.custom and not self.of("critic") and not self.of("belief"):  # From a user's own loop.
            return {}
        return design.mlp_shapes(players)

    def of(self, net: str) -> dict[str, Array]:
        """One network's tensors, by their own names."""
        named = (name.partition(".") for name in self.tensors)
        return {part: self.tensors[f"{owner}.{part}"] for owner, _, part in named if owner == net}

    def net(self, name: str) -> Mlp:
        return Mlp(*(aligned(self.tensors[f"{name}.{part}"]) for part in Mlp._fields))

    def card_net(self) -> CardWeights:
        parts = self.of("policy").items()
        return CardWeights(
            **{name: aligned(part) if name.endswith("_bias") else in_panels(part) for name, part in parts}
        )

    def to_bytes(self, **training: Any) -> bytes:
        """`training` says how the weights came about, for people to read."""
        design = asdict(self.design)
        details = {"features": design.pop("features"), "design": design, "training": training}
        return pack("weights", WEIGHTS_FORMAT, self.tensors, details | {"rules": [r.to_dict() for r in self.rules]})


def load_weights(path: StrPath) -> Weights:
    """From a weights file, or the best in a run's folder."""
    path = Path(path)
    if path.is_dir():
        if not (path / BEST_WEIGHTS).exists():
            if of_a_seed := min(path.glob(f"seed-*/{BEST_WEIGHTS}"), default=None):
                raise Rummy500Error(
                    f"{path} is a folder of seeds, not one agent. Give one of its runs, like {of_a_seed.parent}. "
                    "To measure them all, give the folder first to `rummy500 eval`, or use compare."
                )
            raise Rummy500Error(f"{path} holds no {BEST_WEIGHTS}. Give a folder that `rummy500 train` has saved to.")
        path /= BEST_WEIGHTS
    tensors, details = unpack("weights", WEIGHTS_FORMAT, path)
    data = path.read_bytes()
    if details["sha256"].encode() not in data:  # A run that is still training has just replaced the file.
        return load_weights(path)
    if (version := details.get("features")) not in list(FEATURE_SETS):
        raise Rummy500Error(f"{path} needs feature version {shown(version)}, which is unknown here. Upgrade rummy500.")
    try:
        design = Design(**details["design"], features=version)
        weights = Weights(design, tuple(map(Rules.from_dict, details["rules"])), tensors)
    except (Rummy500Error, KeyError, TypeError, IndexError) as error:
        raise Rummy500Error(f"{path} does not match its own description. Use another copy. ({error})") from None
    object.__setattr__(weights, "sha256", hashlib.sha256(data).hexdigest())
    return weights


def with_features(weights: Weights, version: int) -> Weights:
    """The same agent on a later version that only adds columns, which it weighs with zero."""
    old = feature_set(weights.design.features)
    new = feature_set(version)
    pairs = (old.moves, new.moves), (old.state, new.state), (old.context, new.context)
    extended = all(later.names[: earlier.size] == earlier.names for earlier, later in pairs)
    if old is new or weights.design.network != SCORER or not extended:
        return weights
    state = old.state.size, new.state.size
    inputs = {  # Each network's two groups of inputs, with their old and new sizes.
        "policy": (state, (old.moves.size, new.moves.size)),
        "critic": (state, (old.hidden_size, new.hidden_size)),
        "belief": ((old.context.size, new.context.size), (old.clues, new.clues)),
    }
    tensors = dict(weights.tensors)
    for net, groups in inputs.items():
        rows = np.split(tensors[f"{net}.first"], [groups[0][0]])
        padded = [np.pad(part, ((0, size - len(part)), (0, 0))) for part, (_, size) in zip(rows, groups, strict=True)]
        tensors[f"{net}.first"] = np.concatenate(padded)
    return Weights(replace(weights.design, features=version), weights.rules, tensors)


@functools.cache
def champion_weights(version: str = NEWEST) -> Weights:
    return load_weights(Path(__file__).with_name(f"{version}.safetensors"))
