"""The planner skips its search when a hand holds none of its outs, so they must be exactly right."""

import random

import pytest
from model.melds import PACK, rank_line, whole_melds

from rummy500.agents.hands.outs import outs
from rummy500.env import Rules
from rummy500.env.formats.notation import board_names, card_id, cards_from
from rummy500.env.rules import engine_rules


@pytest.mark.parametrize("house", [{}, {"wrap": True}, {"aces": "high"}, {"aces": "low"}, {"sets": False}], ids=str)
def test_the_outs_are_the_cards_that_make_a_meld_with_two_held_ones(house):
    rules = Rules.preset(**house)
    rng = random.Random(0)
    round_the_ace = [card for card in PACK if card[0] in "JQKA234"]

    def melds_with(card, hand):
        melds = whole_melds([*hand, card], rank_line(rules), rules.sets, openings_only=True)
        return any(card in meld for meld in melds)

    for _ in range(40):
        hand = rng.sample(round_the_ace, 9)
        found = outs(engine_rules(rules), cards_from(map(card_id, hand)).once)
        assert board_names(found) == [card for card in PACK if melds_with(card, hand)]
