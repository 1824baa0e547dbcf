"""Cards as bits. A card is 16 * suit + rank, with the ace as rank 0; a board has one bit a card."""

from typing import NamedTuple

from rummy500.env.compiling.intrinsics import lowest, popcount
from rummy500.env.compiling.jit import inline_kernel, kernel
from rummy500.env.engine.state import Array, Record, as_int

SUITS = 4
RANKS = 13
_SUIT_SHIFT = 4
SUIT_BITS = 1 << _SUIT_SHIFT
ACE = 0
JOKER = SUIT_BITS * (SUITS - 1) + RANKS  # The place after the last king.
NO_CARD = -1
BOARD_BITS = 64
REAL_CARDS = SUITS * RANKS
KINDS_OF_CARD = REAL_CARDS + 1

ONE_SUIT = (1 << RANKS) - 1
ACES = sum(1 << (SUIT_BITS * suit) for suit in range(SUITS))
FULL_BOARD = ACES * ONE_SUIT
TWO_TO_NINE = ACES * 0b0_0001_1111_1110
TEN_TO_KING = ACES * 0b1_1110_0000_0000
# For each binary digit, the cards from two to nine whose number has it.
_FACE_DIGITS = tuple(ACES * sum(1 << (n - 1) for n in range(2, 10) if n >> digit & 1) for digit in range(4))

ACE_POINTS = 15
HIGH_POINTS = 10
LOW_POINTS = 5


class Cards(NamedTuple):
    """Some cards: the boards of those present at least once and twice, and a number of jokers."""

    once: int
    twice: int
    jokers: int


@kernel
def rank_of(card: int) -> int:
    return card & (SUIT_BITS - 1)


@kernel
def suit_of(card: int) -> int:
    return card >> _SUIT_SHIFT


@kernel
def index_of(card: int) -> int:
    """The card's place from 0 to 52, as action ids and observations count: AC to KS, then the joker."""
    return card - (SUIT_BITS - RANKS) * suit_of(card)


@kernel
def has(board: int, card: int) -> bool:
    return (board >> card) & 1 != 0


@kernel
def rank_step(card: int, steps: int) -> int:
    """The card that many ranks up, 0 to 13, going round the corner."""
    return card + steps - (RANKS if rank_of(card) + steps >= RANKS else 0)


@kernel
def suit_step(card: int, steps: int) -> int:
    return (card + SUIT_BITS * steps) & (BOARD_BITS - 1)


@kernel
def ranks_below(limit: int) -> int:
    return ACES * ((1 << limit) - 1)


@kernel
def shift_down(board: int, steps: int) -> int:
    """Every card moved that many ranks down, going round the corner."""
    straight = ranks_below(RANKS - steps)
    return ((board >> steps) & straight) | ((board << (RANKS - steps)) & FULL_BOARD & ~straight)


@kernel
def shift_up(board: int, steps: int) -> int:
    return shift_down(board, RANKS - steps)


@kernel
def shift_suits(board: int, steps: int) -> int:
    """Every card moved 1 to 3 suits back, in a circle."""
    return ((board >> (SUIT_BITS * steps)) | (board << (BOARD_BITS - SUIT_BITS * steps))) & FULL_BOARD


@kernel
def no_cards() -> Cards:
    return Cards(0, 0, 0)


@kernel
def single(card: int) -> Cards:
    return Cards((1 << card) & FULL_BOARD, 0, int(card == JOKER))


@kernel
def whole_deck(rules: Record) -> Cards:
    return Cards(FULL_BOARD, FULL_BOARD * (rules.decks - 1), as_int(rules.jokers))


@kernel
def load(stored: Record) -> Cards:
    return Cards(stored.once, stored.twice, stored.jokers)


@kernel
def store(stored: Record, cards: Cards) -> None:
    stored.once, stored.twice, stored.jokers = cards


@kernel
def plus(a: Cards, b: Cards) -> Cards:
    return Cards(a.once | b.once, a.twice | b.twice | (a.once & b.once), a.jokers + b.jokers)


@kernel
def minus(a: Cards, b: Cards) -> Cards:
    """`a` without `b`. Cards that `a` lacks are passed over."""
    return Cards((a.once & ~b.once) | (a.twice & ~b.twice), a.twice & ~b.once, max(a.jokers - b.jokers, 0))


@kernel
def size_of(cards: Cards) -> int:
    return popcount(cards.once) + popcount(cards.twice) + cards.jokers


@kernel
def board_of(cards: Cards) -> int:
    """One bit for each kind of card present, the joker too."""
    return cards.once | (int(cards.jokers > 0) << JOKER)


@kernel
def copies(cards: Cards, card: int) -> int:
    return cards.jokers if card == JOKER else ((cards.once >> card) & 1) + ((cards.twice >> card) & 1)


@kernel
def list_cards(cards: Cards, out: Array) -> int:
    """Write the cards to `out`, and return their number."""
    count = 0
    for board in (cards.once, cards.twice):
        while board:
            out[count] = lowest(board)
            board &= board - 1
            count += 1
    for i in range(cards.jokers):
        out[count + i] = JOKER
    return count + cards.jokers


@kernel
def board_points(rules: Record, board: int) -> int:
    """What real cards score, with aces counted high."""
    points = ACE_POINTS * popcount(board & ACES) + HIGH_POINTS * popcount(board & TEN_TO_KING)
    if not rules.face_values:
        return points + LOW_POINTS * popcount(board & TWO_TO_NINE)
    ones, twos, fours, eights = _FACE_DIGITS  # A loop over a tuple would compile to a slow table of jumps.
    points += popcount(board & ones) + 2 * popcount(board & twos)
    return points + 4 * popcount(board & fours) + 8 * popcount(board & eights)


@inline_kernel
def points_of(rules: Record, cards: Cards) -> int:
    points = board_points(rules, cards.once) + cards.jokers * rules.joker_points
    return points + board_points(rules, cards.twice) if cards.twice else points
