"""All is legible and in reach, on a phone held either way and on a laptop."""

import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, hidden, legal, press
from playwright.sync_api import expect

from rummy500.env import Rules, action_id, action_name

pytestmark = pytest.mark.slow

DEVICES = pytest.mark.parametrize("device", [PHONE, SIDEWAYS, LAPTOP], ids=["phone", "sideways", "laptop"])
SUIT = {"across": 0.22, "down": 0.68}  # The foot of the suit in a small card's corner.
CUT = "names => names.filter(name => name.scrollWidth > name.clientWidth).map(name => name.textContent)"


def hoarding(view, action):
    """Nobody takes from the pile or goes out, and the person lays nothing."""
    if view.phase == "draw":
        return action_id("draw stock")
    lays = not action_name(action).startswith("discard")
    return action_id(f"discard {view.hand[0]}") if lays and (view.seat == 0 or len(view.hand) < 5) else action


@pytest.mark.parametrize(
    ("device", "pile"),
    [(PHONE, 50), (SIDEWAYS, 25), (SIDEWAYS, 50), (LAPTOP, 50)],
    ids=["phone", "sideways", "sideways-50", "laptop"],
)
def test_a_long_pile_and_a_hand_in_two_rows_hide_nothing(at, device, pile):
    def crowded(game):
        return len(game.view().pile) >= pile and game.view().phase == "play" and len(game.view().melds) >= 5

    page, _ = at(crowded, Rules.preset(decks=2, hand_size=24), hoarding, **device)
    page.locator("#hand .card").nth(20).click(position={"x": 8, "y": 20})
    assert not hidden(page, "#hand .card, #pile .card, #melds .card", **SUIT)
    assert not hidden(page, "#stock .left, #melds .owner", across=0.2)
    assert not hidden(page, "#controls button, #prompt, .seat .score")


@pytest.mark.parametrize(
    ("device", "players"),
    [(PHONE, 8), (SIDEWAYS, 4), (SIDEWAYS, 8), (LAPTOP, 8)],
    ids=["phone", "sideways-4", "sideways", "laptop"],
)
def test_the_score_sheet_shows_its_result_its_header_and_whole_names(at, device, players):
    rules = Rules.preset(players=players, target=1)
    page, match = at(lambda game: game.over, rules, opponent="champion", **device)
    always = "dialog h2, .columns span, dialog footer > *"
    assert not hidden(page, f"{always}, .sheet .name, .sheet .total, .sheet .parts > :first-child")
    expect(page.locator(".sheet .winner")).to_have_class(f"seat-{match.game.winner} winner")
    expect(page.locator(".sheet .winner")).to_contain_text("Winner")
    assert not page.eval_on_selector_all(".name", CUT)
    page.keyboard.press("Escape")
    assert not hidden(page, "#seats .name")


def test_a_tip_about_a_long_pile_is_no_wall_of_cards(at):
    def long_pile(game):
        return len(game.view().pile) >= 20 and legal(game, "draw pile")

    page, match = at(long_pile, Rules.preset(decks=2, hand_size=24), hoarding, **PHONE)
    press(page, "Tip")
    line = page.locator("#tip .lines button", has_text=f"({len(match.game.view().pile)} cards)")
    expect(line.locator(".step").first.locator(".chip")).to_have_count(2)
