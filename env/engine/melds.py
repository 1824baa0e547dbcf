"""The melds on the table: what they accept, how they grow, and who scores their cards."""

from typing import NamedTuple

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import ACTIONS, LAY_HIGH, LAY_LOW, LAY_SET, RUN, SWAP, spent
from rummy500.env.engine.cards import (
    ACE,
    ACES,
    FULL_BOARD,
    RANKS,
    board_points,
    has,
    load,
    plus,
    rank_of,
    rank_step,
    ranks_below,
    shift_down,
    shift_up,
    store,
    suit_of,
    suit_step,
)
from rummy500.env.engine.state import MAX_RUN, MAX_SET, ONLY_HIGH, ONLY_LOW, Record, as_int

OLDEST = -1  # In place of a meld's index: the oldest meld that takes the move.
NO_MELD = -2


class Wants(NamedTuple):
    """The boards of cards that fit below a run, above a run, in a set, and in a joker's place."""

    low: int
    high: int
    sets: int
    swaps: int


@kernel
def load_wants(table: Record) -> Wants:
    return Wants(table.wants.low, table.wants.high, table.wants.sets, table.wants.swaps)


@kernel
def store_wants(table: Record, wants: Wants) -> None:
    table.wants.low, table.wants.high, table.wants.sets, table.wants.swaps = wants


@kernel
def joined(a: Wants, b: Wants) -> Wants:
    return Wants(a.low | b.low, a.high | b.high, a.sets | b.sets, a.swaps | b.swaps)


@kernel
def lay_offs(wants: Wants) -> int:
    """The cards that can be laid off somewhere."""
    return wants.low | wants.high | wants.sets


@kernel
def shape_wants(rules: Record, is_run: bool, first: int, size: int, jokers: int) -> Wants:
    swaps = jokers if rules.joker_swap else 0
    if not is_run:
        return Wants(0, 0, 1 << suit_step(first, size) if size < MAX_SET else 0, swaps)
    if size == MAX_RUN:
        return Wants(0, 0, 0, swaps)
    last = rank_step(first, size - 1)
    return Wants(step_down(rules, 1 << first), step_up(rules, 1 << last), 0, swaps)


@kernel
def meld_wants(rules: Record, meld: Record) -> Wants:
    return shape_wants(rules, meld.is_run, as_int(meld.first), as_int(meld.size), meld.jokers)


@kernel
def opening_wants(rules: Record, action: int) -> Wants:
    """What the meld that this action opens would accept."""
    move = ACTIONS[action]
    return shape_wants(rules, move.kind == RUN, as_int(move.card), as_int(move.size), move.named)


@kernel
def refresh_wants(table: Record) -> None:
    wants = Wants(0, 0, 0, 0)
    for index in range(as_int(table.meld_count)):
        wants = joined(wants, meld_wants(table.rules, table.melds[index]))
    store_wants(table, wants)


@kernel
def card_at(is_run: bool, first: int, place: int) -> int:
    return rank_step(first, place) if is_run else suit_step(first, place)


@kernel
def owner_slot(is_run: bool, card: int) -> int:
    return rank_of(card) if is_run else suit_of(card)


@kernel
def credit(table: Record, meld: Record, sign: int) -> None:
    """Add a meld's points to those who laid its cards, or with sign -1 take them back."""
    rules = table.rules
    for place in range(as_int(meld.size)):
        card = card_at(meld.is_run, as_int(meld.first), place)
        points = board_points(rules, 1 << card)
        if has(meld.jokers, card):
            points = rules.joker_points
        elif meld.is_run and place == 0 and rank_of(card) == ACE:
            points = rules.low_ace_points
        table.seats[meld.owners[owner_slot(meld.is_run, card)]].laid += sign * points


@kernel
def accepts(rules: Record, meld: Record, action: int) -> bool:
    """Whether this meld takes a lay-off or swap."""
    move = ACTIONS[action]
    card = as_int(move.card)
    wants = meld_wants(rules, meld)
    if move.kind == LAY_LOW:
        return has(wants.low, card)
    if move.kind == LAY_HIGH:
        return has(wants.high, card)
    if move.kind == LAY_SET:
        return has(wants.sets, card)
    return move.kind == SWAP and has(wants.swaps, card)


@kernel
def oldest_taker(table: Record, action: int) -> int:
    for index in range(as_int(table.meld_count)):
        if accepts(table.rules, table.melds[index], action):
            return index
    return NO_MELD


@kernel
def open_meld(table: Record, action: int) -> None:
    move = ACTIONS[action]
    meld = table.melds[table.meld_count]
    table.meld_count += 1
    meld.is_run = move.kind == RUN
    meld.first = move.card
    meld.size = move.size
    meld.jokers = move.named
    for slot in range(MAX_RUN):
        meld.owners[slot] = table.player
    store(table.melded, plus(load(table.melded), spent(action)))
    credit(table, meld, 1)
    refresh_wants(table)


@kernel
def add_to_meld(table: Record, action: int, index: int) -> None:
    """Make a lay-off or swap on the table's side."""
    move = ACTIONS[action]
    meld = table.melds[oldest_taker(table, action) if index == OLDEST else index]
    credit(table, meld, -1)
    if move.kind == SWAP:
        meld.jokers &= ~move.real
        table.melded.jokers -= 1
    else:
        meld.jokers |= move.named
        meld.size += 1
        if move.kind == LAY_LOW:
            meld.first = move.card
    meld.owners[owner_slot(meld.is_run, as_int(move.card))] = table.player
    store(table.melded, plus(load(table.melded), spent(action)))
    credit(table, meld, 1)
    refresh_wants(table)


@kernel
def run_starts(rules: Record, size: int) -> int:
    """The cards on which a run of this size may start."""
    if rules.wrap:
        return FULL_BOARD
    top_place = RANKS if rules.aces == ONLY_LOW else RANKS + 1  # Counting from 1: the king's, or the high ace's.
    starts = ranks_below(top_place - size + 1)
    return starts & ~ACES if rules.aces == ONLY_HIGH else starts


@kernel
def _open_ends(rules: Record, ends: int) -> int:
    """An ace closes its end of a run."""
    return ends if rules.wrap else ends & ~ACES


@kernel
def step_up(rules: Record, ends: int) -> int:
    """What runs want next when these cards lie at their high ends."""
    wanted = shift_up(_open_ends(rules, ends), 1)
    return wanted & ~ACES if rules.aces == ONLY_LOW else wanted


@kernel
def step_down(rules: Record, ends: int) -> int:
    """What runs want next when these cards lie at their low ends."""
    wanted = shift_down(_open_ends(rules, ends), 1)
    return wanted & ~ACES if rules.aces == ONLY_HIGH else wanted
