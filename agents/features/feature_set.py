"""What a version of the features consists of: its columns, and the compiled functions that fill them.

Each column is declared once. The records that compiled code fills, the scaling and the manual all follow from that.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.belief import Evidence, belief_shape
from rummy500.agents.nets.mlp import MlpShape
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.state import Array

_NUMBER = np.dtype(np.float64)


class Column(NamedTuple):
    name: str
    meaning: str
    scale: float = 1  # The column holds its quantity divided by this, which keeps most values near 1.


class Columns:
    """Some columns, followed by those of any named groups.

    Compiled code fills a `raw` record, which has a number for each column and a record for each group.
    Its field `values` lies over all the numbers, and `write_scaled` turns those into a network's input.
    """

    def __init__(self, *columns: Column, **groups: "Columns") -> None:
        self.columns: tuple[Column, ...] = columns + tuple(each for group in groups.values() for each in group.columns)
        self.names = tuple(column.name for column in self.columns)
        self.size = len(self.columns)
        self.scales = np.array([column.scale for column in self.columns], np.float64)
        self.factors = 1 / self.scales  # Multiplying is quicker than dividing.
        fields = {column.name: _NUMBER for column in columns} | {name: group.raw for name, group in groups.items()}
        self.raw: np.dtype[np.void] = _record_with_values(fields, self.size)

    def empty(self, rows: int) -> Array:
        return np.empty((rows, self.size), np.float32)


def _record_with_values(fields: dict[str, np.dtype], size: int) -> np.dtype[np.void]:
    ends = np.cumsum([field.itemsize for field in fields.values()]).tolist()
    names = [*fields, "values"]
    formats = [*fields.values(), (_NUMBER, size)]
    return np.dtype({"names": names, "formats": formats, "offsets": [0, *ends[:-1], 0]}, align=True)


@kernel
def write_scaled(raw: Array, factors: Array, out: Array) -> None:
    for column in range(len(factors)):
        out[column] = raw[column] * factors[column]


class FeatureSet(NamedTuple):
    """Weights name their version, so a released one never changes. The functions fill their last arguments."""

    version: int
    moves: Columns
    state: Columns
    context: Columns  # Of the belief.
    clues: int
    hidden_size: int  # Numbers about the hidden cards, for the critic alone.
    # (views, context, clues): the `Evidence` on the other seats' hands.
    write_evidence: Callable[[Array, Array, Array], None]
    # (views, the belief's chances, offsets, actions, state, moves): a row of state a view, and of moves an action.
    encode: Callable[[Array, Array, Array, Array, Array, Array], None]
    # (games, rows, hidden)
    encode_hidden: Callable[[Array, Array, Array], None]

    @property
    def belief(self) -> MlpShape:
        return belief_shape(self.context.size, self.clues)

    def evidence(self, views: Array) -> Evidence:
        """For view records under one rule set."""
        others = views["table"]["rules"]["players"].item(0) - 1 if len(views) else 1
        context = np.empty((len(views), others, self.context.size), np.float32)
        clues = np.empty((len(views), others, self.clues), np.int64)
        self.write_evidence(views, context, clues)
        return Evidence(context, clues)
