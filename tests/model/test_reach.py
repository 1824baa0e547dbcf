"""Every whole meld can be laid as an opening followed by lay-offs."""

from collections import Counter
from math import comb

import pytest
from hypothesis import given

from model.chance import NAMES
from model.compare import Pair
from model.melds import JOKER, PACK, RANKS, changes, held, is_meld, is_opening, is_set, rank_line, whole_melds
from model.positions import rare_games, seeded
from model.referee import without
from rummy500.env import Game, IllegalActionError, Rules, action_id

ROUND_THE_CORNER = RANKS * 2
ACE_TO_ACE = RANKS + "A"


def routes(meld):
    """Each way to lay a meld, as its moves. The order of the two ends makes no difference."""
    if is_set(meld) and len(meld) == 4:
        splits = [(without(meld, [card]), [f"lay {card} set"]) for card in meld]
    else:
        spans = ((start, end) for start in range(len(meld)) for end in range(start + 3, len(meld) + 1))
        splits = (
            (meld[a:b], [f"lay {card} low" for card in meld[:a][::-1]] + [f"lay {card} high" for card in meld[b:]])
            for a, b in spans
        )
    for opening, lay_offs in splits:
        if is_meld(opening, ROUND_THE_CORNER, sets=True) and is_opening(opening):
            yield ["meld " + " ".join(opening), *lay_offs]


def reaches(game, meld, choosing=False):
    """Whether some route lays the meld at no penalty, by ids alone or by `choosing` the new meld for lay-offs."""
    before = game.view().to_dict() if choosing else None
    for opening, *lay_offs in routes(meld):
        trial = game.clone()
        try:
            trial.apply(action_id(opening))
            for move in lay_offs:
                trial.apply(action_id(move), len(before["melds"]) if choosing else None)
        except IllegalActionError:
            continue
        after = (trial.last_round if trial.round_scores else trial).view()
        penalised = choosing and after.to_dict()["penalties"] != before["penalties"]
        if tuple(after.melds[-1]["cards"]) == meld and not penalised:
            return True
    return False


@pytest.mark.parametrize(("wrap", "suit"), [(True, "H"), (False, "S")])
@pytest.mark.slow
def test_every_run_of_a_suit_is_reachable(wrap, suit):
    hand = [card for card in PACK if card[1] == suit] + [JOKER] * 4
    rules = Rules.preset("danish", jokers=4, wrap=wrap)
    game = Game.from_position(rules, {"hands": [[*hand, "2C"], ["3C"]], "pile": [], "phase": "play"})
    melds = whole_melds(hand, rank_line(rules), sets=False)
    ways = {size: sum(comb(size, jokers) for jokers in range(min(4, size - 2) + 1)) for size in range(3, 14)}
    assert len(melds) == sum((13 if wrap else 15 - size) * count for size, count in ways.items())
    assert [meld for meld in melds if not reaches(game, meld)] == []


def test_every_set_is_reachable_and_the_openings_are_exactly_the_ids():
    hand = [*PACK[1:], *[JOKER] * 4]
    rules = Rules.preset("danish", decks=2, jokers=4, wrap=True)
    game = Game.from_position(rules, {"hands": [[*hand, "AC"], ["AC"]], "pile": [], "phase": "play"})
    for rank in "A23456789TJQK":
        sets = whole_melds([rank + suit for suit in "CDHS"] + [JOKER] * 4, ROUND_THE_CORNER, sets=True)
        assert len(sets) == 4 * 4 + 11
        assert all(reaches(game, meld) for meld in sets)
    openings = {
        "meld " + " ".join(meld) for meld in whole_melds([*hand, "AC"], ROUND_THE_CORNER, True, openings_only=True)
    }
    assert openings == {name for name in NAMES if name.startswith("meld")}
    assert openings <= {NAMES[action] for action in game.legal_actions()}


def legal_whole_melds(model):
    """Those that the mover may lay now and that settle any duty."""
    for meld in [] if model.quiet else whole_melds(model.hand, model.line, model.rules.sets):
        cards = [held(card) for card in meld]
        if model.may_keep(without(model.hand, cards)) and (not model.duty or model.settles("meld", cards, model.duty)):
            yield meld


@pytest.mark.slow
def test_whole_melds_are_reachable_beside_other_melds_and_under_a_duty():
    tally = Counter()

    @seeded(150)
    @given(rare_games())
    def check(game):
        pair = Pair(game)
        if pair.model.phase == "draw":
            pair.play(pair.legal_actions()[-1])
        if game.round_scores or len(pair.model.hand) > 11:
            return
        for meld in list(legal_whole_melds(pair.model))[::-3][:20]:
            assert reaches(game, meld, choosing=True), meld
            tally["free" if pair.model.duty is None else pair.model.duty.way] += 1

    check()
    assert set(tally) == {"free", "top_or_all", "all", "deep", "top"}


def test_ids_alone_fail_exactly_when_every_route_has_a_lay_off_that_an_older_meld_wants():
    hand = ["3H", "4H", "5H", "6H", "7H", "8H", "6C", "6D", "6S", JOKER]
    outcomes = Counter()
    melds = whole_melds(hand, ACE_TO_ACE, sets=True)
    rules = Rules.preset("danish", decks=2)
    for older in melds:
        position = {"hands": [[*hand, "KC"], ["KC"]], "pile": [], "phase": "play"}
        game = Game.from_position(rules, position | {"melds": [{"cards": older, "owners": [1] * len(older)}]})
        for meld in melds:
            diverted = all(changes(older, ACE_TO_ACE).keys() & route for route in routes(meld))
            assert reaches(game, meld) == (not diverted), (older, meld)
            outcomes[diverted] += 1
    assert outcomes[False] > outcomes[True] > 0


@pytest.mark.parametrize(
    ("decks", "older", "meld"),
    [(2, "5H 6H 7H", "4H 5H 6H 7H 8H"), (1, "5H 6H *7H", "4H *5H *6H 7H 8H")],
)
def test_an_older_meld_can_divert_every_route(decks, older, meld):
    meld = tuple(meld.split())
    position = {"hands": [[*map(held, meld), "2C"], ["3C"]], "pile": [], "phase": "play"}
    position["melds"] = [{"cards": older.split(), "owners": [1, 1, 1]}]
    game = Game.from_position(Rules.preset("danish", decks=decks), position)
    assert not reaches(game, meld)
    assert reaches(game, meld, choosing=True)


def test_with_one_deck_two_melds_want_the_same_lay_off_only_if_three_jokers_are_on_the_table():
    cards = [card for card in PACK if card[1] == "H" or card[0] == "7"]
    wanting = {}
    for meld in whole_melds([*cards, JOKER, JOKER], ROUND_THE_CORNER, sets=True):
        if len(meld) <= 5:  # A longer run ends in a shorter one that wants the same and needs no more jokers.
            for move in changes(meld, ROUND_THE_CORNER):
                wanting.setdefault(move, []).append((set(map(held, meld)) - {JOKER}, sum("*" in c for c in meld)))
    jokers = {
        first_jokers + second_jokers
        for move, melds in wanting.items()
        if move.startswith("lay")
        for first, first_jokers in melds
        for second, second_jokers in melds
        if not first & second
    }
    assert min(jokers) == 3
