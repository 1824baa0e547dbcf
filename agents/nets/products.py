"""Matrix products for our networks.

Unlike BLAS, they give a row the same result in any batch, so that an agent's play does not depend on its batch.
"""

import numpy as np

from rummy500.env.compiling.intrinsics import CACHE_LINE, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.compiling.tiles import PANEL_COLUMNS, TILE_COLUMNS, TILE_ROWS, add_tile
from rummy500.env.engine.state import Array

MAX_INPUTS = 4096


def aligned(array: Array) -> Array:
    """A copy that starts a cache line, so that no vector of its weights has to be read from two."""
    space = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -space.ctypes.data % CACHE_LINE
    copy = space[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def in_panels(weights: Array) -> Array:
    """From inputs × outputs to panels × inputs × PANEL_COLUMNS, in which a tile reads its weights from end to end.

    Any leading axes are kept, and zeros fill the last panel.
    """
    *leading, inputs, outputs = weights.shape
    panels = -(-outputs // PANEL_COLUMNS)
    filled = np.zeros((*leading, inputs, panels * PANEL_COLUMNS), np.float32)
    filled[..., :outputs] = weights
    return aligned(filled.reshape(*leading, inputs, panels, PANEL_COLUMNS).swapaxes(-3, -2))


@kernel
def _list_used(inputs: Array, out: Array) -> int:
    """List the columns that are not all zero. A decision's moves are alike, so this spares a third of the work."""
    sizes = scratch(MAX_INPUTS, np.float32)
    columns = inputs.shape[1]
    for column in range(columns):
        sizes[column] = 0
    for row in range(len(inputs)):
        for column in range(columns):
            sizes[column] += abs(inputs[row, column])
    count = 0
    for column in range(columns):
        out[np.uint64(count)] = column  # An unsigned index is never counted from the end.
        count += sizes[column] != 0
    return count


@kernel
def _add_column(inputs: Array, panel: Array, out: Array, column: int, floor: np.float32) -> None:
    for row in range(len(out)):
        total = out[row, column]
        for i in range(inputs.shape[1]):
            total += inputs[row, i] * panel[i, column % PANEL_COLUMNS]
        out[row, column] = max(total, floor)


@kernel
def add_product(inputs: Array, panels: Array, skipped: int, out: Array, relu: bool) -> None:
    """out += inputs @ weights, and then ReLU if it is asked for. The first `skipped` rows of weights are left out."""
    floor = np.float32(0 if relu else -np.inf)
    used = scratch(MAX_INPUTS, np.int64)
    columns = out.shape[1]
    tiled = columns - columns % TILE_COLUMNS
    for first in range(0, len(out), TILE_ROWS):
        rows = inputs[first : first + TILE_ROWS]
        sums = out[first : first + TILE_ROWS]
        count = _list_used(rows, used)
        for column in range(0, tiled, TILE_COLUMNS):
            add_tile(rows, panels, used[:count], sums, skipped, column, floor)
        for column in range(tiled, columns):
            _add_column(rows, panels[column // PANEL_COLUMNS, skipped:], sums, column, floor)


@kernel
def copy_values(source: Array, target: Array, count: int) -> None:
    for j in range(count):
        target[j] = source[j]


@kernel
def fill_rows(values: Array, out: Array) -> None:
    for row in range(len(out)):
        copy_values(values, out[row], len(values))
