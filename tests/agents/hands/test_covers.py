"""The search for a way out trusts a cover that is not found, also with hands too large to enumerate."""

import random
from collections import Counter

import numpy as np
import pytest
from model.melds import JOKER, PACK, SUITS, held, is_meld, named, rank_line

from rummy500.agents.hands.covers import find_cover
from rummy500.env import Rules, View
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.cards import load
from rummy500.env.formats.notation import card_id
from rummy500.env.games.game import view_records


@entry
def _cover(views, spare, out):
    out[0] = find_cover(views[0].table, load(views[0].hand), spare).possible


def has_cover(rules, hand, melds, discards):
    table = [{"cards": list(meld), "owners": 0} for meld in melds]
    view = View.from_dict(
        {"hand": hand, "melds": table, "pile": [], "hand_sizes": [len(hand), 1], "phase": "play"}, rules
    )
    out = np.zeros(1, np.bool_)
    _cover(view_records(view), sum(1 << card_id(card) for card in set(discards) - {JOKER}), out)
    return out[0]


def random_meld(rng, rules):
    line = rank_line(rules)
    if rules.sets and rng.random() < 0.4:
        rank = rng.choice(line)
        cards = [rank + suit for suit in (SUITS * 2)[rng.randrange(4) :][: rng.randint(3, 4)]]
    else:
        size, suit = rng.randint(3, 7), rng.choice(SUITS)
        cards = [rank + suit for rank in line[rng.randint(0, len(line) - size) :][:size]]
    return [JOKER + card if rng.random() < 0.15 else card for card in cards]


def hand_that_goes_out(rng, rules):
    """Made backwards from the table at the end of the turn. Returns the hand, the melds before it, and the discard."""
    line = rank_line(rules)
    discard = rng.choice(PACK)
    deck = Counter(PACK * rules.decks + [JOKER] * rules.jokers) - Counter([discard])
    hand, melds = [discard], []
    for _ in range(rng.randint(1, 12)):
        meld = random_meld(rng, rules)
        cards = Counter(map(held, meld))
        if not is_meld(meld, line, rules.sets) or not cards <= deck:
            continue
        deck -= cards
        start = rng.randrange(len(meld) - 2) if meld[0][-1] == meld[1][-1] else 0
        before = meld[start : start + 3]
        if rng.random() < 0.5 and is_meld(before, line, rules.sets):
            cards -= Counter(map(held, before))
            unswapped = [JOKER + named(before[0]), *before[1:]]
            if JOKER in hand and before != unswapped and is_meld(unswapped, line, rules.sets):
                hand[hand.index(JOKER)] = before[0]
                before = unswapped
            melds.append(before)
        hand += cards.elements()
    return hand, melds, discard


@pytest.mark.parametrize("house", [{}, {"wrap": True}, {"aces": "high"}, {"aces": "low"}, {"sets": False}], ids=str)
@pytest.mark.parametrize("decks", [1, 2])
def test_a_hand_that_can_go_out_has_a_cover(house, decks):
    rules = Rules.preset("danish", decks=decks, jokers=4, **house)
    rng = random.Random(0)
    for _ in range(200):
        hand, melds, discard = hand_that_goes_out(rng, rules)
        assert has_cover(rules, hand, melds, [discard]), (hand, melds, discard)


@pytest.mark.parametrize(
    ("hand", "melds", "discards", "found"),
    [
        ("5H 6H 7H 7C 7D", [], "5H 6H", False),  # Two melds need the same card.
        ("5H 6H 7H 7C 7D *", [], "", True),
        ("5H 6H 7H 6C * *", [], "", True),  # A joker stands for a card that is held.
        ("5H 6H 7H KC", [], "KC", True),
        ("5H 6H 7H KC", [], "5H", False),
        ("KH AH 2H", [], "", False),
        ("9H * *", [], "", False),
        ("9H * *", ["4H 5H 6H"], "", True),
        ("6H KC KD", ["4H 5H *6H"], "", True),
        ("6H 6C 6D KC KD", ["4H 5H *6H"], "", False),  # The six is swapped or melded, but not both.
    ],
)
def test_a_cover_gives_each_card_one_place(hand, melds, discards, found):
    assert has_cover(Rules(), hand.split(), [meld.split() for meld in melds], discards.split()) == found
