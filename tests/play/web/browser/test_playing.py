"""Playing a match on the page."""

import re

import pytest
from browsing import (
    INDEX,
    PHONE,
    READY,
    cards_in,
    choose,
    drag,
    hand_card,
    legal,
    make_move,
    open_record,
    press,
    settled,
    spot,
    touch,
)
from playwright.sync_api import expect

from rummy500.agents import load_agent
from rummy500.env import MatchRecord, Rules, action_name
from rummy500.play.match.store import Store

pytestmark = pytest.mark.slow


def test_a_whole_match_from_the_first_page_to_its_record(visit, own_server):
    page = visit(own_server.start(), **PHONE)
    store = Store(own_server.folder)
    agent = load_agent("svaer", seed=1)
    page.get_by_label("Easy").check()
    page.get_by_role("button", name="Deal").press("Enter")  # After a tap, the first draw could be half a double one.
    page.wait_for_selector(READY)
    settled(page, 0)
    sheets = 0
    while not (match := store.load(1)).game.over:
        if len(match.game.round_scores) > sheets:
            expect(page.locator(".sheet .total")).to_have_text([str(n).replace("-", "−") for n in match.game.scores])
            page.locator("dialog").get_by_role("button", name="Next round").press("Enter")
            page.wait_for_selector(READY)
            sheets += 1
        else:
            make_move(page, match, agent.act(match.game.view()))
            page.wait_for_selector(f'body:not([data-revision="{match.revision}"]):is({READY})')
    assert max(match.game.scores) >= 500
    expect(page.locator("dialog h2")).to_contain_text("the match")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert MatchRecord.load(download.value.path()) == match.record()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Wins and matches").click()
    expect(page.locator(".wins tbody td").first).to_have_text(f"{int(match.game.winner == 0)} / 1")


def test_a_joker_is_asked_about_and_undo_takes_the_meld_back(at):
    pattern = r"meld ([4-8])(.) [5-9]\2 \*\w\2"
    page, match = at(lambda game: legal(game, pattern) and len(game.view().hand) > 5)
    cards, hand = legal(match.game, pattern)[0]["cards"], cards_in(page, "#hand")
    choose(page, cards)
    press(page, "Meld")
    expect(page.locator(".choices .meld")).to_have_count(2)
    page.click(f'.choices [data-card="{cards[2]}"]', position=INDEX)
    settled(page, 1)
    assert cards_in(page, "#melds .meld:last-child") == cards
    expect(page.locator("#melds .meld").last).to_have_attribute("aria-label", re.compile(r"joker as .* \(You\)"))
    press(page, "Undo")
    settled(page, 2)
    assert cards_in(page, "#hand") == hand


def test_undoing_a_rounds_first_draw_does_not_bring_the_sheet_back(at):
    page, _ = at(lambda game: len(game.round_scores) == 2)
    page.locator("dialog").get_by_role("button", name="Next round").click()
    press(page, "Take top")
    settled(page, 1)
    press(page, "Undo")
    settled(page, 2)
    assert page.get_attribute("body", "data-turn") == "draw"


def test_tapping_a_meld_swaps_its_joker(at):
    page, match = at(lambda game: legal(game, "swap .*"))
    swap, jokers = legal(match.game, "swap .*")[0], cards_in(page, "#hand").count("*")
    choose(page, swap["cards"])
    expect(meld := page.locator(f'[data-meld="{swap["meld"]}"]')).to_have_class(re.compile("inviting"))
    meld.click()
    expect(meld.locator(f'[data-card="{swap["cards"][0]}"] .owner')).to_have_text("★")
    assert cards_in(page, "#hand").count("*") == jokers + 1


def test_cards_are_dragged_to_the_newer_of_two_melds_within_the_hand_and_to_the_pile(at):
    def shared(game):
        view = game.view()
        real = (a for a in view.legal_actions() if re.match(r"lay \w", action_name(a)) and not view.duty)
        fits = [(action_name(a).split()[1], meld) for a in real for meld in view.melds_taking(a)]
        return len(view.hand) > 3 and next(((c, m) for c, m in fits if any(c == d and n < m for d, n in fits)), None)

    page, match = at(shared)
    card, meld = shared(match.game)
    drag(page, card, page.locator(f'[data-meld="{meld}"]'))
    settled(page, 1)
    assert card in cards_in(page, f'[data-meld="{meld}"]')
    first, *rest = cards_in(page, "#hand")
    drag(page, first, page.locator("#hand .card").last)
    assert cards_in(page, "#hand") == [*rest, first]
    drag(page, first, page.locator("#pile"))
    expect(page.locator(f'#log .seat-0:has-text("discarded") [data-card="{first}"]').first).to_be_visible()


def test_a_finger_taps_and_drags_at_the_normal_pace(at, store):
    page, match = at(lambda game: True, pace="normal", reduced_motion="no-preference", **PHONE)
    page.tap("#stock button")
    settled(page, 1)
    card = cards_in(page, "#hand")[0]
    hand_card(page, card).tap(position=INDEX)
    expect(page.locator('#hand [aria-pressed="true"]')).to_have_count(1)
    touch(page, spot(page.locator("#hand .card").first), spot(page.locator("#pile")))
    expect(page.locator("#announcer")).to_contain_text("Easy discarded")
    assert store.load(match.id).state()["log"][1]["cards"] == [card]


@pytest.mark.parametrize("device", [PHONE, {}], ids=["phone", "desktop"])
def test_25_cards_fit_on_the_screen(at, device):
    page, _ = at(lambda game: len(game.view().hand) == 25, Rules.preset(players=4, decks=2, hand_size=24), **device)
    boxes = [card.bounding_box() for card in page.locator("#hand .card").all()]
    buttons, size = page.locator("#controls").bounding_box(), page.viewport_size
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= size["width"] for box in boxes)
    assert max(box["y"] + box["height"] for box in boxes) <= buttons["y"] <= size["height"] - buttons["height"]
    page.get_by_role("button", name="Full screen").click()
    assert page.locator("#hand .card").first.bounding_box()["width"] > boxes[0]["width"]


def test_refusals_are_explained_in_each_language(at):
    page, _ = at(lambda game: True, locale="da-DK")
    press(page, "Tag bunken")
    expect(page.locator("#toast")).to_have_text("I din første tur må du kun trække ét kort og smide.")
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Svenska").check()
    expect(page.locator("dialog h2")).to_have_text("Meny")
    page.reload()
    press(page, "Ångra")
    expect(page.locator("#toast")).to_contain_text("Det finns inget att ångra")


def test_a_turn_by_keyboard_and_sorting(at, store):
    page, match = at(lambda game: True)
    page.keyboard.press("d")
    settled(page, 1)
    page.keyboard.press("s")
    hand = cards_in(page, "#hand")
    assert hand == sorted(hand, key=lambda card: "23456789TJQKA*".index(card[0]))
    for key in ("ArrowRight", "ArrowRight", "Space", "x"):
        page.keyboard.press(key)
    expect(page.locator("#log .seat-1").first).to_be_visible()
    assert store.load(match.id).state()["log"][1]["cards"] == [hand[1]]


def test_a_double_click_and_a_stale_tab_change_nothing(at, visit, shared_server, store):
    page, match = at(lambda game: True)
    stale = visit(shared_server)
    settled(stale, 0)
    page.dblclick('#controls [data-source="top"]', delay=100)
    settled(page, 1)
    expect(page.locator("#toast")).to_be_hidden()
    press(stale, "Draw")
    expect(stale.locator("#toast")).to_contain_text("moved on")
    settled(stale, 1)
    assert store.load(match.id).revision == 1


def test_a_match_survives_a_reload_and_a_killed_server(visit, own_server):
    page = visit(own_server.start("--players", "3", "--rules", "pagat", "--house", "hand_size=9"))
    page.get_by_role("button", name="Deal").click()
    press(page, "Draw")
    settled(page, 1)
    cards = cards_in(page, "#table")
    assert len(cards_in(page, "#hand")) == 10 and page.locator("#seats .seat").count() == 2
    page.reload()
    settled(page, 1)
    assert cards_in(page, "#table") == cards
    own_server.kill()
    choose(page, cards[-1:])
    press(page, "Discard")
    expect(page.locator("#toast")).to_contain_text("doesn't answer")
    own_server.start()
    page.reload()
    settled(page, 1)
    assert cards_in(page, "#table") == cards


def test_a_match_is_reviewed_and_a_record_is_replayed(at):
    page, match = at(lambda game: game.over, Rules.preset(target=60))
    page.get_by_role("button", name="Review").click()
    expect(page.locator(".chart polyline")).to_have_attribute("points", re.compile(r"\d,\d.* \d"))
    page.get_by_role("slider").press("End")
    assert cards_in(page, "#melds") == [card for meld in match.game.view().melds for card in meld["cards"]]

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Wins and matches").click()
    named = str(match.record()).replace("name 1 let", "name 1 <b>Bold</b>")
    for text, place, shown in [("not a record", "dialog .problem", "line 1"), (named, "#seats .name", "<b>Bold</b>")]:
        open_record(page, text.encode())
        expect(page.locator(place)).to_contain_text(shown)
    page.get_by_role("button", name="One move on").click()
    expect(page.locator("#log li")).to_have_count(1)
    page.get_by_role("button", name="Leave the replay").click()
    expect(page.locator("dialog h2")).to_contain_text("the match")
