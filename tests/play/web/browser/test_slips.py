"""No slip of a finger costs a move, and a key always gives the move or the reason."""

import re

import pytest
from browsing import INDEX, PHONE, SIDEWAYS, cards_in, choose, hand_card, legal, open_menu, press, settled, spot, touch
from playwright.sync_api import expect

from rummy500.env import Rules, action_id
from rummy500.env.intents.search import Intent, ways

pytestmark = pytest.mark.slow

SELECTED = '#hand [aria-pressed="true"]'


def test_a_tap_on_the_pile_never_discards(at, store):
    page, match = at(lambda game: game.view().phase == "play", **PHONE)
    hand_card(page, match.game.view().hand[0]).tap(position=INDEX)
    page.tap("#pile")
    expect(page.locator("#toast")).to_contain_text("To discard, press Discard")
    assert store.load(match.id).revision == 0


def test_the_second_half_of_a_double_tap_does_nothing(at, store):
    page, match = at(lambda game: len(game.view().pile) > 1 and legal(game, "draw top"), **PHONE)
    hand_card(page, match.game.view().hand[0]).tap(position=INDEX)
    page.locator("#pile .card").last.tap()
    settled(page, 1)
    expect(page.locator(SELECTED)).to_have_count(0)

    # A phone counts each tap as a first one. The second comes when the answer has put a draw under the finger.
    page.evaluate("""() => {
        const began = performance.now();
        window.tapAt = (selector, delay) => {
            const event = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 300, clientY: 800 });
            Object.defineProperty(event, "timeStamp", { value: began + delay });
            document.querySelector(selector).dispatchEvent(event);
        };
        tapAt('[data-act="undo"]', 0);
    }""")
    settled(page, 2)
    page.evaluate("""tapAt('#controls [data-source="stock"]', 300)""")
    page.keyboard.press("t")
    settled(page, 3)
    assert store.load(match.id).state()["log"][-1]["verb"] == "take"


def test_a_tap_that_would_go_out_is_asked_about(at, store):
    page, match = at(lambda game: len(game.view().hand) == 1 and legal(game, r"lay \w.*"), Rules.preset("swedish"))
    lay_off = legal(match.game, r"lay \w.*")[0]
    choose(page, lay_off["cards"])
    page.click(f'[data-meld="{lay_off["meld"]}"]')
    expect(page.locator("dialog")).to_contain_text("you go out")
    assert store.load(match.id).revision == 0
    page.locator("dialog").get_by_role("button", name="End the round").press("Enter")
    expect(page.locator("dialog h2")).to_have_text(re.compile("You went out|the match"))


def test_the_empty_stock_says_that_it_ends_the_round(at, store):
    def hoard(view, _action):
        return action_id("draw stock" if view.phase == "draw" else f"discard {view.hand[0]}")

    rules = Rules.preset("pagat", hand_size=25, jokers=1)
    page, match = at(lambda game: not game.view().stock_size and game.view().phase == "draw", rules, hoard, **PHONE)
    expect(page.locator("#prompt")).to_contain_text("The stock is empty")
    page.tap("#stock button")
    expect(page.locator("dialog")).to_contain_text("ends the round")
    page.get_by_role("button", name="Cancel").tap()
    assert store.load(match.id).revision == 0
    page.keyboard.press("d")
    page.locator("dialog").get_by_role("button", name="End the round").press("Enter")
    expect(page.locator("dialog h2")).to_have_text("Nobody went out")


def test_keys_that_cannot_act_say_why(at):
    page, _ = at(lambda game: True)
    toast = page.locator("#toast")
    for key, reason in [("l", "Draw a card first"), ("p", "On your first turn")]:
        page.keyboard.press(key)
        expect(toast).to_contain_text(reason)
    page.keyboard.press("d")
    settled(page, 1)
    for key, reason in [("p", "already drawn"), ("l", "Choose from your hand")]:
        page.keyboard.press(key)
        expect(toast).to_contain_text(reason)


def test_l_lays_off_three_cards(at, store):
    def three_in_a_row(game):
        """Three cards that go on the top end of a run."""
        view = game.view()
        for meld in view.melds if view.phase == "play" and len(view.hand) > 3 else ():
            rank, suit = meld["cards"][-1][-2:]
            cards = [higher + suit for higher in "23456789TJQKA".partition(rank)[2][:3]]
            if len(cards) == 3 and set(cards) <= set(view.hand) and legal(game, f"lay {cards[0]}.*"):
                return meld["cards"][0][-1] == suit and len(ways(game, Intent("lay", tuple(cards)))) == 1 and cards
        return None

    page, match = at(three_in_a_row, Rules.preset("swedish", hand_size=20))
    cards = three_in_a_row(match.game)
    choose(page, cards)
    page.keyboard.press("l")
    settled(page, 1)
    assert set(cards) <= set(cards_in(page, "#melds"))


def test_a_slip_is_a_tap_and_an_arranged_hand_is_kept(at):
    page, _ = at(lambda game: True, Rules.preset(hand_size=13), **PHONE)
    dealt = cards_in(page, "#hand")
    start = spot(page.locator("#hand .card").first)
    touch(page, start, start | {"x": start["x"] + 18})
    expect(page.locator(SELECTED)).to_have_attribute("data-card", dealt[0])
    assert cards_in(page, "#hand") == dealt
    assert "own" not in page.evaluate("localStorage.rummy500")

    touch(page, start, spot(page.locator("#hand .card").nth(5)))
    arranged = [*dealt[1:6], dealt[0], *dealt[6:]]
    assert cards_in(page, "#hand") == arranged
    press(page, "Draw")
    settled(page, 1)
    page.reload()
    settled(page, 1)
    assert cards_in(page, "#hand")[:-1] == arranged


def test_a_finger_that_slips_onto_the_pile_discards_nothing(placed, store):
    page, match = placed({"hands": ["2h 5h 8h jh 3s 6s 9s qs", "3c"], "phase": "play"}, **SIDEWAYS)
    pile = page.locator("#pile").bounding_box()
    for place, sideways, up in [(3, 0, 34), (4, 10, 44), (5, -120, 34)]:
        box = page.locator("#hand .card").nth(place).bounding_box()
        start = {"x": box["x"] + 10, "y": box["y"] + 3}
        end = {"x": start["x"] + sideways, "y": start["y"] - up}
        assert 0 < end["x"] - pile["x"] < pile["width"] and 0 < end["y"] - pile["y"] < pile["height"]
        touch(page, start, end)
    expect(page.locator(SELECTED)).to_have_count(2)
    assert store.load(match.id).revision == 0
    touch(page, spot(page.locator("#hand .card").last), spot(page.locator("#pile")))
    expect(page.locator("#log .seat-0")).to_contain_text("discarded")


def test_each_quick_tap_on_undo_takes_a_step_back_and_the_marks_follow(placed):
    page, _ = placed({"hands": ["5h 6h 7h kc kd 2s 4d", "3c"], "pile": "9c ks"}, **PHONE)
    press(page, "Take pile")
    for revision, cards in enumerate([["5H", "6H", "7H"], ["KC", "KD", "KS"]], 1):
        settled(page, revision)
        choose(page, cards)
        page.keyboard.press("m")
    settled(page, 3)
    assert page.eval_on_selector_all(".fresh", "cards => cards.map(card => card.dataset.card)") == ["9C"]
    held = []
    page.route("**/undo", lambda route: held.append(route), times=1)
    for _ in range(2):
        page.touchscreen.tap(**spot(page.locator('[data-act="undo"]')))
    page.wait_for_selector('#table[aria-busy="true"]')
    held[0].continue_()
    settled(page, 5)
    assert sorted(page.eval_on_selector_all(".fresh", "cards => cards.map(card => card.dataset.card)")) == ["9C", "KS"]
    page.touchscreen.tap(**spot(page.locator('[data-act="undo"]')))
    settled(page, 6)
    expect(page.locator(".fresh")).to_have_count(0)


def test_a_target_with_a_thousands_separator_is_read_as_people_mean_it(at):
    page, _ = at(lambda game: True)
    for typed, target in [("1.000", 1000), ("2,500", 2500), (" 10 000", 10000), ("1.5", None), ("1e3", None)]:
        page.keyboard.press("Escape")
        open_menu(page, "setup")
        field = page.get_by_label("Points to win")
        page.locator("details").evaluate("rules => rules.open = true")
        field.fill(typed)
        field.press("Enter")
        if target:
            expect(page.locator("#round")).to_have_text(f"Round 1 · to {target}")
        else:
            expect(page.locator(".problem")).to_contain_text("must be a whole number")
