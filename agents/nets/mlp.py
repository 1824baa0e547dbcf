"""Runs our small networks in compiled code, so that playing needs no torch."""

from typing import NamedTuple

import numpy as np

from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, vector_kernel
from rummy500.env.engine.state import Array, as_int

MAX_WIDTH = 1024
MAX_DEPTH = 8
MAX_INPUTS = 2048
_GROUP = 4  # Rows added in one pass over the sums.


class Mlp(NamedTuple):
    """Linear layers with ReLU between them. Arrays are contiguous float32, with a row an input."""

    first: Array  # inputs × width
    first_bias: Array
    hidden: Array  # layers × width × width
    hidden_bias: Array
    last: Array  # outputs × width: a row an output
    last_bias: Array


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


@vector_kernel
def add_rows(weights: Array, first_row: int, inputs: Array, count: int, sums: Array) -> None:
    """sums += inputs @ weights[first_row:], passing over the inputs that are zero, as most are."""
    active = scratch(MAX_INPUTS, np.int64)
    found = 0
    for i in range(count):
        active[found] = i
        found += inputs[i] != 0
    whole = found - found % _GROUP
    for k in range(0, whole, _GROUP):
        a = active[k]
        b = active[k + 1]
        c = active[k + 2]
        d = active[k + 3]
        xa = inputs[a]
        xb = inputs[b]
        xc = inputs[c]
        xd = inputs[d]
        wa = weights[first_row + a]
        wb = weights[first_row + b]
        wc = weights[first_row + c]
        wd = weights[first_row + d]
        for j in range(len(wa)):
            sums[j] += xa * wa[j] + xb * wb[j] + xc * wc[j] + xd * wd[j]
    for k in range(whole, found):
        value = inputs[active[k]]
        row = weights[first_row + active[k]]
        for j in range(len(row)):
            sums[j] += value * row[j]


@vector_kernel
def copy_values(source: Array, target: Array, count: int) -> None:
    for j in range(count):
        target[j] = source[j]


@vector_kernel
def start_sums(net: Mlp, inputs: Array, sums: Array) -> None:
    """The first layer's sums for the leading inputs. More can be added with `add_rows`."""
    copy_values(net.first_bias, sums, len(net.first_bias))
    add_rows(net.first, 0, inputs, len(inputs), sums)


@vector_kernel
def run_hidden(net: Mlp, sums: Array) -> None:
    """Turn the first layer's sums into the last hidden layer's."""
    width = len(net.first_bias)
    active = scratch(MAX_WIDTH, np.float32)
    for layer in range(len(net.hidden)):
        bias = net.hidden_bias[layer]
        for j in range(width):
            active[j] = sums[j] if sums[j] > 0 else np.float32(0)
            sums[j] = bias[j]
        add_rows(net.hidden[layer], 0, active, width, sums)


@vector_kernel
def output(net: Mlp, sums: Array, index: int) -> float:
    total = net.last_bias[index]
    row = net.last[index]
    for j in range(len(row)):
        total += row[j] * (sums[j] if sums[j] > 0 else np.float32(0))
    return total


@entry
def score_moves(net: Mlp, states: Array, moves: Array, offsets: Array, out: Array) -> None:
    """The first output for each move. The inputs are its decision's state, which is added up once, and then its own."""
    shared = scratch(MAX_WIDTH, np.float32)
    sums = scratch(MAX_WIDTH, np.float32)
    for i in range(len(states)):
        start_sums(net, states[i], shared)
        for row in range(offsets[i], offsets[i + 1]):
            copy_values(shared, sums, len(net.first_bias))
            add_rows(net.first, states.shape[1], moves[row], moves.shape[1], sums)
            run_hidden(net, sums)
            out[row] = output(net, sums, as_int(0))


@entry
def pick_outputs(net: Mlp, inputs: Array, offsets: Array, wanted: Array, out: Array) -> None:
    """For row i of the inputs, the outputs `wanted[offsets[i] : offsets[i + 1]]`."""
    sums = scratch(MAX_WIDTH, np.float32)
    for i in range(len(inputs)):
        start_sums(net, inputs[i], sums)
        run_hidden(net, sums)
        for row in range(offsets[i], offsets[i + 1]):
            out[row] = output(net, sums, wanted[row])
