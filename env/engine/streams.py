"""Random streams (SplitMix64). Each is a record of its own, so there is no global random state."""

import numpy as np

from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.state import Array, Record, record

STREAM = record(state=np.uint64)

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


@kernel
def _mix(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * _FIRST_FACTOR
    value = (value ^ (value >> np.uint64(27))) * _SECOND_FACTOR
    return value ^ (value >> np.uint64(31))


@kernel
def derive(seed: np.uint64, branch: int) -> np.uint64:
    """A seed unrelated to `seed` and to its other branches."""
    return _mix(_mix(seed + _STEP) + np.uint64(branch + 1) * _STEP)


@kernel
def next_bits(stream: Record) -> np.uint64:
    stream.state += _STEP
    return _mix(stream.state)


@kernel
def below(stream: Record, limit: int) -> int:
    """A whole number from 0 to limit - 1."""
    return int(np.int64(((next_bits(stream) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


@kernel
def uniform(stream: Record) -> float:
    return float(next_bits(stream) >> np.uint64(11)) * 2.0**-53


@kernel
def shuffle(stream: Record, items: Array, count: int) -> None:
    for last in range(count - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@entry
def _derive_all(seed: np.uint64, first: int, out: Array) -> None:
    for i in range(len(out)):
        out[i] = derive(seed, first + i)


def derive_seeds(seed: int, count: int, first: int = 0) -> Array:
    """Branches `first` to `first + count - 1` of a seed."""
    seeds = np.empty(count, np.uint64)
    _derive_all(np.uint64(seed), first, seeds)
    return seeds


def new_streams(seed: int, count: int, first: int = 0) -> Array:
    return derive_seeds(seed, count, first).view(STREAM)
