"""What the table tells of the scores, the others' cards, and the end of a round or a match."""

import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, cards_in, choose, hidden, press
from playwright.sync_api import expect

from rummy500.env import Rules

pytestmark = pytest.mark.slow

PACK = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]


def test_the_last_turn_and_the_last_round_are_announced_and_laid_points_are_not_shown_twice(placed):
    hands = [["2H", "9S"], ["3C"]]
    meld = ["4D", "5D", "6D"]
    pile = [card for card in PACK if card not in [*hands[0], *hands[1], *meld, "KS"]] + ["*"] * 3
    position = {"hands": hands, "pile": pile, "stock": ["KS"], "melds": [{"cards": meld, "owners": 0}]}
    page, _ = placed(position | {"stock_outs": 2, "round": 1}, Rules(max_rounds=2))
    last_round = "Last round: nobody wins with less than 500."
    warnings = page.locator("#prompt .warning")
    expect(warnings).to_have_text(["Whoever draws the stock's last card has the round's last turn.", last_round])
    press(page, "Draw")
    expect(warnings).to_have_text(["This is the round's last turn.", last_round])
    expect(page.locator("#me .laid")).to_have_text("+15")
    choose(page, ["KS"])
    press(page, "Discard")
    expect(page.locator("dialog h2")).to_have_text("The match ends with no winner")
    expect(page.locator("#me .score")).to_have_text("5")
    expect(page.locator("#me .laid")).to_be_empty()


def test_a_limit_on_rounds_is_shown_when_it_is_near(at):
    page, _ = at(lambda game: True, Rules(max_rounds=3))
    expect(page.locator("#round")).to_have_text("Round 1 of 3 · to 500")
    expect(page.locator("#prompt .warning")).to_have_count(0)


@pytest.mark.parametrize(
    ("device", "players", "each", "folded"),
    [(PHONE, 2, 24, False), (SIDEWAYS, 3, 14, False), (LAPTOP, 8, 12, False), (SIDEWAYS, 3, 45, True)],
    ids=["phone", "sideways", "laptop", "folded"],
)
def test_known_cards_are_in_sight_or_counted_on_a_button_that_shows_them(placed, device, players, each, folded):
    cards = (PACK * 2)[::-1]
    known = [[], *(cards[seat * each : (seat + 1) * each] for seat in range(players - 1))]
    position = {"hands": [["*", "*"], *known[1:]], "known": known, "pile": "*"}
    if folded:
        position |= {"hands": [["*", "*", *PACK[:6]], *known[1:]], "melds": [{"cards": PACK[6:13], "owners": 0}]}
        device = device | {"viewport": {"width": 568, "height": 270}}
    page, _ = placed(position, Rules.preset(players=players, decks=2), **device)
    assert not hidden(page, "#seats .chip:not(.left-out)" if not folded else "#seats .more")
    assert bool(page.locator(".left-out").count()) == folded
    if folded:
        more = page.locator("#seats .more").first
        expect(more).to_have_text(f"+{page.locator('#seats .seat-1 .left-out').count()}")
        more.tap()
        assert sorted(cards_in(page, "dialog")) == sorted(known[1] + known[2])
