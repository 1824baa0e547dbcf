"""Whole melds, as tuples of text such as ("5H", "*6H", "7H"). Nothing here comes from the engine."""

from functools import cache
from itertools import combinations, product

RANKS = "A23456789TJQK"
SUITS = "CDHS"
JOKER = "*"
PACK = [rank + suit for suit in SUITS for rank in RANKS]


def named(laid):
    """The card that a card on the table is, or stands for."""
    return laid[-2:]


def held(laid):
    """The card as it was in the hand."""
    return JOKER if laid.startswith(JOKER) else laid


def is_set(meld):
    names = [named(card) for card in meld]
    return len({rank for rank, _ in names}) == 1 and len({suit for _, suit in names}) == len(names)


def rank_line(rules):
    """The ranks in the order that a run may follow."""
    if rules.wrap:
        return RANKS * 2
    return {"high_or_low": RANKS + "A", "high": RANKS[1:] + "A", "low": RANKS}[rules.aces]


def is_run(meld, line):
    ranks, suits = zip(*map(named, meld), strict=True)
    return len(meld) <= len(RANKS) and len(set(suits)) == 1 and "".join(ranks) in line


def is_meld(meld, line, sets):
    real_cards = sum(held(card) != JOKER for card in meld)
    return len(meld) >= 3 and real_cards >= 2 and (is_run(meld, line) or (sets and is_set(meld)))


def is_opening(meld):
    """Whether one `meld` move lays this meld."""
    return len(meld) == 3 or (not is_set(meld) and [held(card) for card in meld[1:-1]] == [JOKER] * (len(meld) - 2))


def whole_melds(hand, line, sets, openings_only=False):
    """Every meld, of any length, that the hand could lay."""
    jokers = hand.count(JOKER)
    groups = {}
    for card in set(hand) - {JOKER}:
        for rank_or_suit in card:
            groups.setdefault(rank_or_suit, []).append(card)
    return [
        meld
        for key, cards in sorted(groups.items())
        if len(cards) >= 2 and len(cards) + jokers >= 3
        for meld in _melds_of(key, frozenset(cards), jokers, line, sets, openings_only)
    ]


@cache
def _rows(rank_or_suit):
    """Every row of named cards that might be a meld of this rank or suit."""
    if rank_or_suit in RANKS:
        return [tuple(rank_or_suit + suit for suit in suits) for size in (3, 4) for suits in combinations(SUITS, size)]
    circle = [rank + rank_or_suit for rank in RANKS * 2]
    return [tuple(circle[start : start + size]) for start in range(13) for size in range(3, 14)]


@cache
def _melds_of(rank_or_suit, cards, jokers, line, sets, openings_only):
    found = []
    for row in _rows(rank_or_suit):
        if (openings_only and len(row) > 2 + max(jokers, 1)) or len(row) - len(cards.intersection(row)) > jokers:
            continue
        for meld in product(*[(name, JOKER + name) if name in cards else (JOKER + name,) for name in row]):
            fits = [held(card) for card in meld].count(JOKER) <= jokers and (is_opening(meld) or not openings_only)
            if fits and is_meld(meld, line, sets):
                found.append(meld)
    return found


@cache
def changes(meld, line):
    """Each lay-off and swap that a meld would take, as {move: (the card it needs, the meld afterwards)}."""
    found = {}
    for name in PACK:
        if name[0] != named(meld[0])[0] and name[1] != named(meld[0])[1]:
            continue
        for card in (name, JOKER + name):
            if is_run((card, *meld), line):
                found[f"lay {card} low"] = held(card), (card, *meld)
            if is_run((*meld, card), line):
                found[f"lay {card} high"] = held(card), (*meld, card)
            if is_set((*meld, card)):
                found[f"lay {card} set"] = held(card), tuple(sorted((*meld, card), key=named))
        if JOKER + name in meld:
            found[f"swap {name}"] = name, tuple(name if card == JOKER + name else card for card in meld)
    return found
