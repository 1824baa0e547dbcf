"""The columns of a feature vector. Each is declared once, and records, scaling and the manual follow from that."""

from typing import NamedTuple

import numpy as np

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.state import Array


class Column(NamedTuple):
    name: str
    meaning: str
    scale: float = 1  # The column holds its quantity divided by this, which keeps most values near 1.


class Columns:
    """Compiled code fills a `raw` record by name, and `write_scaled` turns that into a network's input."""

    def __init__(self, *columns: Column) -> None:
        self.columns = columns
        self.names = tuple(column.name for column in columns)
        self.size = len(columns)
        self.scales = np.array([column.scale for column in columns], np.float64)
        self.factors = 1 / self.scales  # Multiplying is quicker than dividing.
        self.raw = _vector_record(self.names, np.dtype(np.float64))
        self.scaled = _vector_record(self.names, np.dtype(np.float32))

    def empty(self, rows: int) -> Array:
        return np.empty((rows, self.size), np.float32)


def _vector_record(names: tuple[str, ...], number: np.dtype) -> np.dtype[np.void]:
    """A record with a number for each name, and the field `values` over all of them."""
    return np.dtype(
        {
            "names": [*names, "values"],
            "formats": [number] * len(names) + [(number, len(names))],
            "offsets": [*range(0, number.itemsize * len(names), number.itemsize), 0],
        },
        align=True,
    )


@kernel
def write_scaled(raw: Array, factors: Array, out: Array) -> None:
    for column in range(len(factors)):
        out[column] = raw[column] * factors[column]
