"""The form for a new match, the help, the list of matches, and errors in the player's language."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from browsing import PHONE, choose, open_menu, open_record, press
from playwright.sync_api import expect

from rummy500.env import Rules
from rummy500.env.rules import HOUSE_RULES
from rummy500.play.match.store import LISTED

pytestmark = pytest.mark.slow


def test_impossible_rules_are_shown_and_explained_in_the_forms_own_words(at):
    page, _ = at(lambda game: True, locale="da-DK")
    open_menu(page, "setup")
    page.click("summary")
    expect(page.locator(".fields label")).to_have_count(len(HOUSE_RULES))
    for label, value, problem in [
        ("Antal kortspil", "9", "»Antal kortspil« skal være et helt tal fra 1 til 2."),
        ("Antal jokere", "", "»Antal jokere« skal være et helt tal fra 0 til 4."),
        ("Kort til hver spiller", "40", "kan »Kort til hver spiller« højst være 26."),
    ]:
        field = page.get_by_label(label)
        field.fill(value)
        page.click("summary")
        page.get_by_role("button", name="Giv kort").press("Enter")
        expect(page.locator(".problem")).to_contain_text(problem)
        expect(field).to_be_focused()
        expect(field).to_be_in_viewport()
        page.get_by_role("button", name="Sæt alle tilbage").click()


def test_changed_rules_are_marked_outlast_a_new_preset_and_can_be_reset(at, store):
    page, _ = at(lambda game: True)
    open_menu(page, "setup")
    page.click("summary")
    page.get_by_label("Points to win").fill("300")
    page.get_by_label("Jokers", exact=True).fill("1")
    page.get_by_label("Swedish 500").check()
    expect(page.locator(".changed label")).to_have_text(["Jokers", "Points to win"])
    expect(page.locator("summary")).to_have_text("House rules (2 changed)")
    page.get_by_role("button", name="Reset to: 0").click()
    expect(page.locator(".changed label")).to_have_text(["Points to win"])
    page.get_by_role("button", name="Deal").click()
    expect(page.locator("#round")).to_contain_text("to 300")
    assert store.load(store.recent()[0]["id"]).game.rules == Rules.preset("swedish", target=300)


def test_the_help_tells_the_rules_in_force(at, reach, shared_server):
    page, _ = at(lambda game: True)
    text = page.locator("dialog .content")
    page.keyboard.press("?")
    expect(text).to_contain_text(re.compile("reaches 500.*whole pile.*2 to 9 score 5.*A joker scores 25"))
    other = reach(lambda game: True, Rules.preset("pagat", jokers=0, sets=False, target=250, aces="low"))
    page.goto(f"{shared_server.url}#match/{other.id}")
    expect(page.locator("#round")).to_contain_text("to 250")
    page.keyboard.press("?")
    expect(text).to_contain_text(re.compile("reaches 250.*the deepest.*only low.*2 to 9 score their number"))
    assert not re.search("joker|of a kind", " ".join(text.locator("p").all_inner_texts()))


def test_a_bad_record_is_explained_in_swedish(at):
    page, match = at(lambda game: game.over, Rules.preset(target=1), locale="sv-SE")
    page.keyboard.press("Escape")
    open_menu(page, "matches")
    lines = str(match.record()).split("\n")
    first = next(number for number, line in enumerate(lines) if line.startswith("0 draw"))
    for text, problem in [
        ("hej", "rad 1. Så börjar inte ett protokoll."),
        ("\n".join(lines[:first] + lines[first + 2 :]), f"rad {first + 1}. Där är det en annan spelares tur."),
    ]:
        open_record(page, text.encode())
        expect(page.locator("dialog .problem")).to_contain_text(problem)


def test_the_list_tells_matches_apart_and_loses_none(at, reach, store):
    page, unfinished = at(lambda game: True, Rules.preset("pagat", wrap=True))
    finished = reach(lambda game: game.over, Rules.preset(target=1))
    oldest = finished.id
    for _ in range(LISTED):
        store.add(finished)
    open_menu(page, "matches")
    row = page.locator(f'.saved li:has([data-match="{unfinished.id}"])')
    expect(row).to_contain_text(re.compile(rf"0 : 0Match {unfinished.id} · .*20\d\d.*American 500 Rum, 1 house rule"))
    expect(page.locator(f'[data-match="{oldest}"]')).to_have_count(0)
    page.get_by_role("button", name="Show older matches").click()
    expect(page.locator(f'[data-match="{oldest}"]')).to_have_text("Review")


def test_a_locked_file_of_saves_is_explained_and_play_goes_on(at, store):
    page, _ = at(lambda game: True, locale="da-DK")
    with closing(sqlite3.connect(store.path)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        press(page, "Træk")
        expect(page.locator("#toast")).to_contain_text("Et andet program har låst")
    press(page, "Træk")
    expect(page.locator("#hand .card")).to_have_count(8)


def test_a_long_wait_shows_what_is_being_compiled(at):
    page, _ = at(lambda game: True)
    held = []
    page.route(
        "**/api/compiling", lambda route: route.fulfill(body=json.dumps({"task": "tips", "done": 3, "total": 4}))
    )
    page.route("**/tip", lambda route: held.append(route))
    press(page, "Tip")
    expect(page.locator("#slow")).to_contain_text("Preparing tips")
    expect(page.locator("#slow progress")).to_have_js_property("position", 0.75)
    held[0].continue_()
    expect(page.locator("#tip")).to_be_visible()
    expect(page.locator("#slow")).to_have_count(0)


def test_the_score_sheet_waits_for_a_dialog_that_is_open(at):
    def can_go_out(game):
        return game.view().phase == "play" and len(game.view().hand) == 1

    page, match = at(can_go_out)
    held = []
    page.route("**/play", lambda route: held.append(route))
    choose(page, match.game.view().hand)
    press(page, "Discard")
    open_menu(page, "help")
    expect(page.locator("dialog h2")).to_have_text("How to play")
    held[0].continue_()
    page.wait_for_selector('body[data-turn="between"]')
    page.evaluate("new Promise(resolve => setTimeout(resolve, 50))")  # Comes after the sheet's own timer.
    assert page.inner_text("dialog h2") == "How to play"
    page.keyboard.press("Escape")
    expect(page.locator("dialog .sheet")).to_be_visible()


def test_the_table_of_wins_keeps_its_figures_apart_on_a_phone(at):
    page, _ = at(lambda game: True, **PHONE)
    lines = [{"opponent": "let", "computers": count, "played": 120, "won": 100} for count in range(1, 8)]
    page.route("**/lobby*", lambda route: route.fulfill(json=route.fetch().json() | {"statistics": lines}))
    open_menu(page, "matches")
    expect(page.locator(".wins td b")).to_have_count(7)
    margins = """cells => cells.map(cell => {
        const widths = [...cell.childNodes].map(node => {
            const text = new Range();
            text.selectNodeContents(node);
            return text.getBoundingClientRect();
        }).filter(box => box.width);
        const left = Math.min(...widths.map(box => box.left));
        return cell.offsetWidth - (Math.max(...widths.map(box => box.right)) - left);
    })"""
    assert min(page.eval_on_selector_all(".wins td:has(b)", margins)) >= 4
    assert page.locator(".wins td").first.evaluate("cell => getComputedStyle(cell).borderLeftWidth") == "1px"


def test_a_server_that_does_not_answer_is_told_of_in_every_language(at):
    page, _ = at(lambda game: True)
    page.route("**/*", lambda route: route.abort())
    page.click('[data-act="menu"]')
    for language, told in [("Dansk", "svarer ikke"), ("Svenska", "svarar inte"), ("English", "doesn't answer")]:
        page.get_by_label(language).check()
        page.click('dialog [data-act="matches"]')
        expect(page.locator("dialog .problem")).to_contain_text(told)


@pytest.mark.parametrize("lost", ["**/art.svg", "**/lobby*", "**/lang/*"])
def test_a_server_that_stops_while_the_page_loads_is_told_of_in_danish(at, lost):
    page, _ = at(lambda game: True, locale="da-DK")
    page.route(lost, lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Bordet svarer ikke")
