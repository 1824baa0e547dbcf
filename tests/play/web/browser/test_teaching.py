"""Advice on a position of one's own."""

import pytest
from browsing import PHONE, READY, cards_in, open_menu
from playwright.sync_api import expect

from rummy500.agents import load_agent
from rummy500.env import View

pytestmark = pytest.mark.slow


def enter(page, cards):
    for card in cards.split():
        if card != "*":
            page.click(f'.suits [data-key="{card[1]}"]')
        page.click(f'.ranks [data-card="{card}"]')


def test_a_tapped_position_gets_pythons_advice_and_can_be_played_on(at):
    page, _ = at(lambda game: True, **PHONE)
    open_menu(page, "position")
    enter(page, "7H 8H KC *")
    page.click('dialog [data-key="pile"]')
    enter(page, "KC 9H")
    page.get_by_role("button", name="Add a meld").click()
    page.get_by_label("Laid by").select_option("Player 1")
    enter(page, "4D * 5D 6D")
    page.get_by_label("Cards", exact=True).fill("5")
    page.get_by_role("button", name="Get advice").click()
    expect(page.locator("dialog .problem")).to_contain_text("K♣")
    page.click('[data-field="pile"] [data-card="KC"]')
    page.get_by_role("button", name="Get advice").click()
    melds = [{"cards": "4d *5d 6d", "owners": 1}]
    view = View.from_dict({"hand": "7h 8h kc joker", "pile": "9h", "hand_sizes": [4, 5], "melds": melds})
    chances = sorted(load_agent("champion").advise(view).values.values(), reverse=True)
    expect(page.locator(".advice b")).to_contain_text([f"{round(chance, 3):.1%}" for chance in chances])
    page.get_by_role("button", name="Play on").click()
    expect(page.locator("#round")).to_contain_text("Practice")
    page.reload()
    page.wait_for_selector(READY)
    assert sorted(cards_in(page, "#hand")) == sorted(view.hand)
    assert cards_in(page, "#melds") == view.melds[0]["cards"]
