"""Turns the rows of a compact batch back into observations. `write_compact.py` writes them."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from array_api_compat import array_namespace, device, is_array_api_obj

from rummy500.env.engine.cards import JOKER
from rummy500.env.engine.state import MAX_CARDS, MAX_SEATS, Array
from rummy500.env.errors import Rummy500Error
from rummy500.env.formats.notation import CARD_NAMES
from rummy500.env.observations.layout import PARTS, observation_layout, observation_size
from rummy500.env.observations.write_compact import BOARD_BYTES, NUMBER_BYTES

_BYTE_BITS = 8
_JOKERS_MASK = 0b111
_PILE_ORDER = [part.name for part in PARTS].index("pile_order")
_FIRST_NUMBER = [part.name for part in PARTS].index("to_move")
_CARD_PARTS = PARTS[:_PILE_ORDER] + PARTS[_PILE_ORDER + 1 : _FIRST_NUMBER]
# What `pile_order` holds for each depth. A table gives the same bits on every device, and a division might not.
_BY_DEPTH = np.append(np.float32(0), np.float32(1) / np.arange(1, 256, dtype=np.float32))


class _Bits(NamedTuple):
    """For each column that counts cards, where some bits lie in a row."""

    byte: Array
    shift: Array
    mask: Array


class _Layout(NamedTuple):
    once: _Bits  # A card's first copy, or the number of jokers.
    twice: _Bits  # Its second copy. The mask is 0 in parts that have none.
    depths: slice  # Of a row.
    numbers: slice
    pile_order: int  # The column where that part starts.


def _bits(places: list[int], masks: list[int]) -> _Bits:
    byte, shift = np.divmod(np.array(places, np.int64), _BYTE_BITS)
    return _Bits(byte, shift.astype(np.uint8), np.array(masks, np.uint8))


@functools.cache
def _layout(players: int) -> _Layout:
    places = []
    once_masks = []
    twice_masks = []
    start = 0
    for part in _CARD_PARTS:
        has_copies = part.high > 1
        for _ in range(players if part.per_seat else 1):
            for card in list(CARD_NAMES)[: part.size]:
                places.append(_BYTE_BITS * start + card)
                once_masks.append(_JOKERS_MASK if card == JOKER else 1)
                twice_masks.append(int(has_copies))
            start += BOARD_BYTES * (2 if has_copies else 1)
    columns = observation_layout(players)
    numbers_start = start + MAX_CARDS
    numbers_size = NUMBER_BYTES * (observation_size(players) - columns["to_move"].start)
    return _Layout(
        once=_bits(places, once_masks),
        twice=_bits([place + _BYTE_BITS * BOARD_BYTES for place in places], twice_masks),
        depths=slice(start, numbers_start),
        numbers=slice(numbers_start, numbers_start + numbers_size),
        pile_order=columns["pile_order"].start,
    )


def packed_size(players: int) -> int:
    """The bytes in a row: a whole number of boards."""
    return BOARD_BYTES * math.ceil(_layout(players).numbers.stop / BOARD_BYTES)


def expand_observation(packed: Any) -> Any:
    """The float32 observations for any rows of `CompactStep.packed`, in the same library and on the same device."""
    layout = _layout(_players_of(packed))
    xp = array_namespace(packed)
    rows = xp.reshape(packed, (-1, packed.shape[-1]))
    counts = xp.astype(_read(rows, layout.once) + _read(rows, layout.twice), xp.float32)
    pile_order = _beside(rows, _BY_DEPTH)[xp.astype(rows[:, layout.depths], xp.int32)]
    # The copy is contiguous and aligned, however the caller's rows lie.
    number_bytes = xp.asarray(xp.reshape(rows[:, layout.numbers], (-1,)), copy=True)
    number_count = (layout.numbers.stop - layout.numbers.start) // NUMBER_BYTES
    numbers = xp.reshape(number_bytes.view(xp.float32), (rows.shape[0], number_count))
    parts = [counts[:, : layout.pile_order], pile_order, counts[:, layout.pile_order :], numbers]
    observations = xp.concat(parts, axis=1)
    return xp.reshape(observations, (*packed.shape[:-1], observations.shape[1]))


def _players_of(packed: Any) -> int:
    """A row's width tells how many play."""
    given = type(packed).__name__
    if is_array_api_obj(packed):
        given = f"shape {tuple(packed.shape)} of {packed.dtype}"
        for players in range(2, MAX_SEATS + 1):
            if packed.shape[-1:] == (packed_size(players),) and packed.dtype == array_namespace(packed).uint8:
                return players
    raise Rummy500Error(f"expand_observation takes whole rows of a compact batch's `packed`, as uint8, not {given}.")


def _beside(rows: Any, values: Array) -> Any:
    return array_namespace(rows).asarray(values, device=device(rows))


def _read(rows: Any, bits: _Bits) -> Any:
    return (rows[:, _beside(rows, bits.byte)] >> _beside(rows, bits.shift)) & _beside(rows, bits.mask)
