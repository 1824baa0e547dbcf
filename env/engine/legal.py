"""Which moves are legal. It all follows from the table and the mover's hand, and comes out in id order."""

import numpy as np

from rummy500.env.compiling.intrinsics import lowest, scratch
from rummy500.env.compiling.jit import inline_kernel, kernel
from rummy500.env.engine.actions import (
    ACTION_COUNT,
    DRAW_PILE,
    DRAW_STOCK,
    DRAW_TOP,
    FIRST_DISCARD,
    FIRST_JOKER_LAY,
    FIRST_LAY,
    FIRST_RUN,
    FIRST_SET,
    FIRST_SWAP,
    JOKER_FIRST,
    JOKER_LAST,
    JOKER_MIDDLE,
    MIN_DEEP_DRAW,
    deep_draw,
    hand_after,
    is_meld,
    is_swap,
    spent,
)
from rummy500.env.engine.cards import (
    FULL_BOARD,
    JOKER,
    NO_CARD,
    REAL_CARDS,
    Cards,
    board_of,
    copies,
    index_of,
    load,
    minus,
    no_cards,
    plus,
    shift_down,
    shift_suits,
    single,
    size_of,
)
from rummy500.env.engine.melds import Wants, load_wants, run_starts
from rummy500.env.engine.state import ALL, DEEP, DRAW, PLAY, Array, Record, as_int

# No move lays more than six cards, so from this size on every move leaves two to close with.
_SAFE_HAND = 8
_SAFE_FOR_THREE = 5  # The same for a meld of three cards.


@kernel
def _list_board(board: int, first_id: int, out: Array, count: int) -> int:
    while board:
        out[np.uint64(count)] = first_id + index_of(lowest(board))  # An unsigned index is never counted from the end.
        board &= board - 1
        count += 1
    return count


@inline_kernel
def _list_threes(first: int, second: int, third: int, jokers: int, first_id: int, out: Array, count: int) -> int:
    """List three-card melds, given the boards of starts whose first, second and third card is held."""
    count = _list_board(first & second & third, first_id, out, count)
    if jokers:
        count = _list_board(second & third, first_id + JOKER_FIRST * REAL_CARDS, out, count)
        count = _list_board(first & third, first_id + JOKER_MIDDLE * REAL_CARDS, out, count)
        count = _list_board(first & second, first_id + JOKER_LAST * REAL_CARDS, out, count)
    return count


@inline_kernel
def list_openings(rules: Record, hand: Cards, out: Array) -> int:
    """List the melds that the hand has the cards for, whatever they would leave."""
    held = hand.once
    starts = run_starts(rules, 3)
    second = shift_down(held, 1) & starts
    third = shift_down(held, 2) & starts
    count = _list_threes(held & starts, second, third, hand.jokers, FIRST_RUN, out, 0)
    for gap in range(2, hand.jokers + 1):
        ends = held & shift_down(held, gap + 1) & run_starts(rules, gap + 2)
        count = _list_board(ends, FIRST_RUN + (gap + 2) * REAL_CARDS, out, count)
    if rules.sets:
        second = shift_suits(held, 1)
        third = shift_suits(held, 2)
        count = _list_threes(held, second, third, hand.jokers, FIRST_SET, out, count)
    return count


@kernel
def _list_lay_offs(wants: Wants, playable: int, first_id: int, out: Array, count: int) -> int:
    count = _list_board(wants.low & playable, first_id, out, count)
    count = _list_board(wants.high & playable, first_id + REAL_CARDS, out, count)
    return _list_board(wants.sets & playable, first_id + 2 * REAL_CARDS, out, count)


@kernel
def may_leave(rules: Record, hand: Cards) -> bool:
    """Whether a meld, lay-off or swap may leave this hand."""
    return not rules.closing_discard or hand.once != 0 or hand.jokers > 1


@kernel
def may_lay_off(rules: Record, opened: bool) -> bool:
    return opened or not rules.layoff_needs_meld


@kernel
def is_quiet(table: Record) -> bool:
    """Whether this turn is only a draw of one card and a discard."""
    return bool(table.rules.quiet_first_turn and table.seats[table.player].first_turn)


@kernel
def list_table_moves(table: Record, hand: Cards, out: Array) -> int:
    """List the melds, lay-offs and swaps that the mover could make with this hand, any duty aside."""
    rules = table.rules
    wants = load_wants(table)
    count = list_openings(rules, hand, out)
    if may_lay_off(rules, table.seats[table.player].opened):
        count = _list_lay_offs(wants, hand.once, FIRST_LAY, out, count)
        if hand.jokers:
            count = _list_lay_offs(wants, FULL_BOARD, FIRST_JOKER_LAY, out, count)
    count = _list_board(wants.swaps & hand.once, FIRST_SWAP, out, count)
    if count == 0 or size_of(hand) >= _SAFE_HAND:
        return count
    kept = 0
    for i in range(count):
        out[kept] = out[i]
        kept += may_leave(rules, hand_after(hand, as_int(out[i])))
    return kept


@kernel
def wants_any_meld(duty_cards: Cards) -> bool:
    """Whether the duty is that for the whole pile under `top_or_all`, the only one that may wait within the turn."""
    return board_of(duty_cards) == 0


@kernel
def settles(rules: Record, hand: Cards, duty_cards: Cards, action: int) -> bool:
    """Whether a meld, lay-off or swap from this hand settles the duty."""
    if wants_any_meld(duty_cards):
        return is_meld(action)
    used = board_of(spent(action))
    if used & board_of(duty_cards) == 0:
        return False
    if rules.pile_draw == ALL:
        return is_meld(action) and used & board_of(minus(hand, duty_cards)) != 0
    return not is_swap(action)


@kernel
def _any_three(first: int, second: int, third: int, jokers: int) -> int:
    """The starts of the melds that `_list_threes` would list."""
    return (first & second) | (first & third) | (second & third) if jokers else first & second & third


@kernel
def _holds_three(rules: Record, hand: Cards) -> bool:
    held = hand.once
    runs = _any_three(held, shift_down(held, 1), shift_down(held, 2), hand.jokers) & run_starts(rules, 3)
    sets = _any_three(held, shift_suits(held, 1), shift_suits(held, 2), hand.jokers) if rules.sets else 0
    return runs | sets != 0


@kernel
def can_settle(table: Record, hand: Cards, duty_cards: Cards) -> bool:
    # The commonest case needs no list: with one joker at most, every meld opens with three cards.
    if wants_any_meld(duty_cards) and hand.jokers < 2:
        found = _holds_three(table.rules, hand)
        if not found or size_of(hand) >= _SAFE_FOR_THREE:
            return found
    moves = scratch(ACTION_COUNT, np.int16)
    for i in range(list_table_moves(table, hand, moves)):
        if settles(table.rules, hand, duty_cards, as_int(moves[i])):
            return True
    return False


@kernel
def pile_card(table: Record, depth: int) -> Cards:
    """The card that lies this deep in the pile. The top one has depth 1."""
    return single(as_int(table.pile[table.pile_size - depth]))


@kernel
def brings_duty(rules: Record, action: int) -> bool:
    """Whether this draw from the pile does."""
    return action != DRAW_TOP or rules.top_must_be_laid


@kernel
def duty_of_draw(table: Record, depth: int) -> Cards:
    """The cards that the duty would be about, after a draw of this many cards that brings one."""
    if table.rules.pile_draw == ALL:
        return load(table.pile_cards)
    return pile_card(table, depth) if table.rules.pile_draw == DEEP or depth == 1 else no_cards()


@kernel
def _may_owe(table: Record, hand: Cards, depth: int) -> bool:
    """Whether the mover may make a draw of this many cards, with its duty. `hand` includes them."""
    return table.rules.pile_penalty > 0 or can_settle(table, hand, duty_of_draw(table, depth))


@kernel
def _may_take_top(table: Record, hand: Cards) -> bool:
    if not table.rules.top_must_be_laid:
        return table.rules.pile_draw != ALL
    return not is_quiet(table) and _may_owe(table, plus(hand, pile_card(table, 1)), 1)


@kernel
def _list_draws(table: Record, hand: Cards, out: Array) -> int:
    rules = table.rules
    pile_size = as_int(table.pile_size)
    out[0] = DRAW_STOCK
    out[1] = DRAW_TOP
    count = 2 if _may_take_top(table, hand) else 1
    if is_quiet(table) or rules.top_only:
        return count
    if rules.pile_draw == DEEP:
        for depth in range(1, pile_size + 1):
            hand = plus(hand, pile_card(table, depth))
            if depth >= MIN_DEEP_DRAW and _may_owe(table, hand, depth):
                out[count] = deep_draw(depth)
                count += 1
    elif (rules.pile_draw == ALL or pile_size > 1) and _may_owe(table, plus(hand, load(table.pile_cards)), pile_size):
        out[count] = DRAW_PILE
        count += 1
    return count


@kernel
def _keep_dutiful(table: Record, hand: Cards, out: Array, count: int) -> int:
    """Cut a list of table moves down to those that a binding duty allows."""
    rules = table.rules
    duty_cards = load(table.duty_cards)
    kept = 0
    for i in range(count):
        action = as_int(out[i])
        if settles(rules, hand, duty_cards, action) or (
            wants_any_meld(duty_cards) and can_settle(table, hand_after(hand, action), duty_cards)
        ):
            out[kept] = action
            kept += 1
    return kept


@kernel
def banned_card(table: Record, hand: Cards) -> int:
    """The card that the mover may not discard, or NO_CARD."""
    card = as_int(table.top_taken)
    if card == NO_CARD or copies(hand, card) > table.top_copies or board_of(hand) == 1 << card:
        return NO_CARD
    return card


@kernel
def _list_plays(table: Record, hand: Cards, out: Array) -> int:
    count = 0 if is_quiet(table) else list_table_moves(table, hand, out)
    if table.owes and table.rules.pile_penalty == 0:
        return _keep_dutiful(table, hand, out, count)
    discards = board_of(hand)
    banned = banned_card(table, hand)
    if banned != NO_CARD:
        discards &= ~(1 << banned)
    if not may_leave(table.rules, hand):
        discards &= ~(1 << JOKER)
    return _list_board(discards, FIRST_DISCARD, out, count)


@kernel
def list_legal(table: Record, hand: Cards, out: Array) -> int:
    """Write the legal actions of the mover, who holds `hand`, to `out`, and return their number."""
    if table.phase == DRAW:
        return _list_draws(table, hand, out)
    return _list_plays(table, hand, out) if table.phase == PLAY else 0


@kernel
def is_listed(actions: Array, count: int, action: int) -> bool:
    for i in range(count):
        if actions[i] == action:
            return True
    return False


@kernel
def mover_hand(game: Record) -> Cards:
    return load(game.hands[game.table.player])
