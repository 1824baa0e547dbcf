"""Runs our small networks in compiled code, so that playing needs no torch."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.nets.products import add_product, copy_values, fill_rows, in_panels
from rummy500.env.compiling.jit import entry, kernel, vector_kernel
from rummy500.env.engine.state import Array, as_int

MAX_WIDTH = 1024
MAX_DEPTH = 8
_BLOCK = 48  # Rows that go through all the layers together, while they are in the processor's cache.
_SHARED = 2  # The block of the work space that holds the states' sums.


class Mlp(NamedTuple):
    """Linear layers with ReLU between them. Arrays are contiguous float32, with a row an input."""

    first: Array  # inputs × width
    first_bias: Array
    hidden: Array  # layers × width × width
    hidden_bias: Array
    last: Array  # outputs × width: a row an output
    last_bias: Array


class TiledMlp(NamedTuple):
    """An `Mlp` that is ready to run on many rows: `first` and `hidden` are in panels."""

    first: Array
    first_bias: Array
    hidden: Array
    hidden_bias: Array
    last: Array
    last_bias: Array


def tiled(net: Mlp) -> TiledMlp:
    return TiledMlp(*net._replace(first=in_panels(net.first), hidden=in_panels(net.hidden)))


class MlpShape(NamedTuple):
    inputs: int
    width: int
    depth: int  # Hidden layers, the first included.
    outputs: int

    def arrays(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each of an `Mlp`'s arrays."""
        width = self.width
        more = self.depth - 1
        return (
            (self.inputs, width),
            (width,),
            (more, width, width),
            (more, width),
            (self.outputs, width),
            (self.outputs,),
        )

    def tensors(self) -> dict[str, tuple[int, ...]]:
        return dict(zip(Mlp._fields, self.arrays(), strict=True))


@kernel
def _run_hidden(net: TiledMlp, work: Array, count: int) -> int:
    """From the first layer's units in block 0 of the work space. Returns the block of the last hidden layer's."""
    for layer in range(len(net.hidden)):
        inputs = work[layer % 2, :count]
        sums = work[(layer + 1) % 2, :count]
        fill_rows(net.hidden_bias[layer], sums)
        add_product(inputs, net.hidden[layer], as_int(0), sums, True)
    return len(net.hidden) % 2


@vector_kernel
def output(net: Mlp | TiledMlp, sums: Array, index: int) -> float:
    total = net.last_bias[index]
    row = net.last[index]
    for j in range(len(row)):
        total += row[j] * (sums[j] if sums[j] > 0 else np.float32(0))
    return total


@kernel
def _start_block(net: TiledMlp, inputs: Array, sums: Array, relu: bool) -> None:
    """The first layer's sums for the leading inputs. ReLU has to wait if more inputs follow."""
    fill_rows(net.first_bias, sums)
    add_product(inputs, net.first, as_int(0), sums, relu)


@entry
def _score_moves(net: TiledMlp, states: Array, moves: Array, offsets: Array, work: Array, out: Array) -> None:
    for first in range(0, len(states), _BLOCK):
        count = min(_BLOCK, len(states) - first)
        shared = work[_SHARED, :count]
        _start_block(net, states[first : first + count], shared, False)
        decision = first
        for start in range(offsets[first], offsets[first + count], _BLOCK):
            size = min(_BLOCK, offsets[first + count] - start)
            for row in range(size):
                while offsets[decision + 1] <= start + row:
                    decision += 1
                copy_values(shared[decision - first], work[0, row], len(net.first_bias))
            add_product(moves[start : start + size], net.first, states.shape[1], work[0, :size], True)
            sums = work[_run_hidden(net, work, size)]
            for row in range(size):
                out[start + row] = output(net, sums[row], as_int(0))


@entry
def _pick_outputs(net: TiledMlp, inputs: Array, offsets: Array, wanted: Array, work: Array, out: Array) -> None:
    for first in range(0, len(inputs), _BLOCK):
        count = min(_BLOCK, len(inputs) - first)
        _start_block(net, inputs[first : first + count], work[0, :count], True)
        sums = work[_run_hidden(net, work, count)]
        for i in range(count):
            for row in range(offsets[first + i], offsets[first + i + 1]):
                out[row] = output(net, sums[i], wanted[row])


def _work_space(net: TiledMlp) -> Array:
    """Two blocks of sums for the layers to take turns in, and one more."""
    return np.empty((_SHARED + 1, _BLOCK, len(net.first_bias)), np.float32)


def score_moves(net: TiledMlp, states: Array, moves: Array, offsets: Array, out: Array) -> None:
    """The first output for each move. The inputs are its decision's state, which is added up once, and then its own."""
    _score_moves(net, states, moves, offsets, _work_space(net), out)


def pick_outputs(net: TiledMlp, inputs: Array, offsets: Array, wanted: Array, out: Array) -> None:
    """For row i of the inputs, the outputs `wanted[offsets[i] : offsets[i + 1]]`."""
    _pick_outputs(net, inputs, offsets, wanted, _work_space(net), out)
