"""The names of cards and moves."""

from collections.abc import Iterable

from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    DISCARD,
    DRAW_DEEP,
    DRAW_PILE,
    DRAW_STOCK,
    DRAW_TOP,
    LAY_HIGH,
    LAY_LOW,
    LAY_SET,
    RUN,
    SET,
    SWAP,
)
from rummy500.env.engine.cards import FULL_BOARD, JOKER, SUIT_BITS, Cards, copies, has, no_cards, plus, single
from rummy500.env.engine.melds import card_at
from rummy500.env.errors import NotationError, shown, whole_number
from rummy500.env.formats.typed_cards import RANK_LETTERS, SUIT_LETTERS, normal_card, read_cards, typed_words

MAX_MOVE_LENGTH = 200
CARD_NAMES = {
    SUIT_BITS * suit + rank: rank_letter + suit_letter
    for suit, suit_letter in enumerate(SUIT_LETTERS)
    for rank, rank_letter in enumerate(RANK_LETTERS)
} | {JOKER: "*"}
_CARDS = {name: card for card, name in CARD_NAMES.items()}
_DRAWS = {DRAW_STOCK: "stock", DRAW_TOP: "top", DRAW_PILE: "pile"}
_ENDS = {LAY_LOW: "low", LAY_HIGH: "high", LAY_SET: "set"}


def card_id(text: object) -> int:
    """The engine's number for a card in a hand, the pile or the stock."""
    name = normal_card(text)
    if name not in _CARDS:
        raise NotationError(f"A joker stands for a card only in a meld. Write * for {name}.")
    return _CARDS[name]


def cards_from(cards: Iterable[int]) -> Cards:
    held = no_cards()
    for card in cards:
        held = plus(held, single(card))
    return held


def names_of(cards: Cards) -> list[str]:
    """By suit and rank, with the jokers last."""
    names = []
    board = cards.once
    while board:
        card = (board & -board).bit_length() - 1
        names += [CARD_NAMES[card]] * copies(cards, card)
        board &= board - 1
    return names + ["*"] * cards.jokers


def board_names(board: int) -> list[str]:
    return names_of(Cards(board & FULL_BOARD, 0, int(has(board, JOKER))))


def meld_cards(is_run: bool, first: int, size: int) -> list[int]:
    """A run's cards from low to high, or a set's in the order of the suits."""
    cards = [card_at(is_run, first, place) for place in range(size)]
    return cards if is_run else sorted(cards)


def table_name(card: int, jokers: int) -> str:
    """A card on the table, given the board of cards that jokers stand for."""
    return "*" * has(jokers, card) + CARD_NAMES[card]


def _name(_real: int, named: int, kind: int, card: int, size: int, _jokers: int) -> str:
    if kind in _DRAWS or kind == DRAW_DEEP:
        return f"draw {_DRAWS.get(kind, size)}"
    if kind in (RUN, SET):
        return " ".join(["meld", *(table_name(c, named) for c in meld_cards(kind == RUN, card, size))])
    if kind in _ENDS:
        return f"lay {table_name(card, named)} {_ENDS[kind]}"
    return f"{ {SWAP: 'swap', DISCARD: 'discard'}[kind] } {CARD_NAMES[card]}"


ACTION_NAMES = tuple(_name(*row) for row in ACTIONS.tolist())
_ACTION_IDS = {name: action for action, name in enumerate(ACTION_NAMES)}
# The cards of an opening decide their own order, so they may be given in any.
_OPENINGS = {tuple(sorted(name.split()[1:])): a for name, a in _ACTION_IDS.items() if name.startswith("meld")}


def action_name(action: int) -> str:
    """The move that an action id stands for, such as `meld 7H 8H *9H`."""
    return ACTION_NAMES[whole_number("An action", action, 0, ACTION_COUNT - 1, NotationError)]


def action_id(name: str) -> int:
    """The id of a move. Letter case is free, and its cards may be written in any way that people type them."""
    if isinstance(name, str) and len(name) <= MAX_MOVE_LENGTH:
        action = _ACTION_IDS[name] if name in _ACTION_IDS else _loosely_named(name)
        if action is not None:
            return action
    raise NotationError(
        f"{shown(name)} is not a move. Moves look like: draw stock, draw top, draw pile, draw 3, "
        "meld 7H 8H *9H (three cards; lay off the rest), lay 6H low, lay TH high, lay 7H set, swap 9H, discard 7H."
    )


def _loosely_named(name: str) -> int | None:
    verb, *words = typed_words(name) or [""]
    if verb == "meld":
        return _OPENINGS.get(tuple(sorted(read_cards(" ".join(words)))))
    if verb in ("lay", "swap", "discard"):
        end = [words.pop()] if words and words[-1] in _ENDS.values() else []
        words = read_cards(" ".join(words)) + end
    return _ACTION_IDS.get(" ".join([verb, *words]))
