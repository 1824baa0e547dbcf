"""What a hand can lay off on the melds that are there, without opening another."""

from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import inline_kernel, kernel
from rummy500.env.engine.cards import (
    ACE_POINTS,
    ACES,
    Cards,
    board_points,
    minus,
    points_of,
    shift_down,
    shift_up,
    size_of,
)
from rummy500.env.engine.legal import may_leave
from rummy500.env.engine.melds import Wants, lay_offs, step_down, step_up
from rummy500.env.engine.state import Record

_MOST = 1
_LEAST = -1


@kernel
def extended(rules: Record, wants: Wants, low: int, high: int, sets: int) -> Wants:
    """The wants after these cards have been laid low, high and on sets."""
    low_ends = (wants.low & ~low) | step_down(rules, low)
    high_ends = (wants.high & ~high) | step_up(rules, high)
    return Wants(low_ends, high_ends, wants.sets & ~sets, wants.swaps)


@kernel
def _card_worth(rules: Record, board: int, sign: int) -> int:
    """As a board, the card that is worth _MOST or _LEAST."""
    best = board & -board
    board ^= best
    while board:
        card = board & -board
        if sign * board_points(rules, card) > sign * board_points(rules, best):
            best = card
        board ^= card
    return best


@kernel
def _bridge(rules: Record, hand: Cards, wants: Wants) -> tuple[int, Wants]:
    """Spend the fewest jokers that let a run reach a held card. Returns their number, or 0, and the new wants."""
    low = wants.low
    high = wants.high
    for gap in range(1, hand.jokers + 1):
        low = step_down(rules, low)
        high = step_up(rules, high)
        if (low | high) & hand.once:
            card = _card_worth(rules, (low | high) & hand.once, _MOST)
            if card & high:
                return gap, Wants(wants.low, wants.high & ~shift_down(card, gap) | card, wants.sets, wants.swaps)
            return gap, Wants(wants.low & ~shift_up(card, gap) | card, wants.high, wants.sets, wants.swaps)
    return 0, wants


@kernel
def _lay_off_all(rules: Record, hand: Cards, wants: Wants) -> tuple[Cards, int]:
    """The cards left when all that fit are laid off, and the board of aces laid low."""
    left = hand
    tips = 0  # The cards laid that nothing was laid beyond.
    low_aces = 0
    while True:
        while lay_offs(wants) & left.once:
            high = wants.high & left.once
            low = wants.low & left.once & ~high
            sets = 0 if high | low else wants.sets & left.once  # Runs first, as they go on.
            left = minus(left, Cards(high | low | sets, 0, 0))
            wants = extended(rules, wants, low, high, sets)
            tips = tips & ~shift_down(high, 1) & ~shift_up(low, 1) | high | low | sets
            low_aces |= low & ACES
        gap, wants = _bridge(rules, left, wants)
        if gap == 0:
            break
        left = Cards(left.once, left.twice, left.jokers - gap)
    room = left.jokers if wants.low | wants.high else min(left.jokers, popcount(wants.sets))
    left = Cards(left.once, left.twice, left.jokers - room)
    if may_leave(rules, left):
        return left, low_aces
    if tips:  # Hold back the cheapest, to close with.
        kept = _card_worth(rules, tips, _LEAST)
        return Cards(kept, 0, left.jokers), low_aces & ~kept
    return Cards(0, 0, min(hand.jokers, 2)), 0


@kernel
def closing_bonus(rules: Record, left: Cards) -> int:
    """What is won by going out, if a discard would empty this hand."""
    return rules.going_out_bonus if size_of(left) <= 1 else 0


@kernel
def low_ace_change(rules: Record, aces: int) -> int:
    """What these aces gain by starting a run. Under most rules it is 0 or less."""
    return popcount(aces) * (rules.low_ace_points - ACE_POINTS)


@inline_kernel
def finish(rules: Record, hand: Cards, wants: Wants, can_lay_off: bool) -> tuple[int, Cards]:
    """Lay off what fits. Returns the loss against laying every card at its plain worth, and the cards left."""
    left = hand
    low_aces = 0
    if can_lay_off and (hand.jokers or lay_offs(wants) & hand.once):
        left, low_aces = _lay_off_all(rules, hand, wants)
    return points_of(rules, left) - low_ace_change(rules, low_aces) - closing_bonus(rules, left), left
