"""Links, reloading and Back, and the review."""

import pytest
from browsing import PHONE, READY, SIDEWAYS, cards_in, hidden, open_menu, open_record
from playwright.sync_api import expect

from rummy500.env import Rules, action_id

pytestmark = pytest.mark.slow


def test_an_older_match_outlasts_a_reload_and_back_returns_to_the_newer(reach, visit, shared_server):
    older, _newer = (reach(lambda game: True, Rules.preset(target=target)) for target in (111, 222))
    page = visit(shared_server)
    title = page.locator("#round")
    expect(title).to_contain_text("222")
    open_menu(page, "matches")
    page.click(f'[data-match="{older.id}"]')
    expect(title).to_contain_text("111")
    page.reload()
    expect(title).to_contain_text("111")
    page.go_back()
    expect(title).to_contain_text("222")
    page.goto(f"{shared_server.url}#match/999999")
    expect(page.locator("#toast")).to_contain_text("no such match")


def test_a_chosen_language_outlasts_the_one_from_the_command_line(visit, own_server):
    page = visit(own_server.start("--language", "da"))
    expect(page.locator("dialog h2")).to_have_text("Nyt spil")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Svenska").check()
    page.reload()
    expect(page.locator("dialog h2")).to_have_text("Nytt parti")


def careless(view, action):
    """The person never lays a card, which gives the review something to find."""
    return action_id(f"discard {view.hand[0]}") if view.seat == 0 and view.phase == "play" and not view.duty else action


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["phone", "sideways"])
def test_a_dot_leads_to_its_move_and_the_review_can_be_left(at, device):
    page, match = at(lambda game: game.over, Rules.preset(target=1), careless, **device)
    page.get_by_role("button", name="Review").tap()
    expect(page.locator("#review h2").first).to_have_text("Your chance of winning")
    expect(page.locator(".told").first).to_contain_text("Played: ")
    dot = page.locator(".chart .dot").last  # The worst error's lies on top.
    worst = page.locator(f'.told[data-move="{dot.get_attribute("data-move")}"]')
    told = worst.locator("> span:not(.why)").all_text_contents()
    worst.tap()
    position = page.get_by_role("slider").input_value()
    page.get_by_role("button", name="One move on").tap()

    page.get_by_role("button", name="Show the review").tap()
    dot.tap()
    expect(page.get_by_role("slider")).to_have_value(position)
    expect(page.locator("#prompt > span")).to_have_text(told)
    assert not hidden(page, "#controls > *, #prompt")

    page.go_back()
    page.wait_for_selector(READY)
    page.go_forward()
    assert page.url.endswith(f"#review/{match.id}")
    page.get_by_role("button", name="Close the review").tap()
    page.wait_for_selector(READY)


def test_a_record_from_windows_that_was_cut_in_a_line_says_where_it_ends(at):
    page, match = at(lambda game: game.over, Rules.preset(target=1))
    lines = str(match.record()).replace("name 1 let", "name 1 Søren").replace("name 0 person\n", "").split("\n")
    first = next(number for number, line in enumerate(lines) if line.startswith("0 draw"))
    page.keyboard.press("Escape")
    open_menu(page, "matches")
    open_record(page, "\r\n".join([*lines[: first + 5], lines[first + 5][:5]]).encode("windows-1252"))
    ending = "The record ends at move 5, in round 1"
    expect(page.locator("#review .problem")).to_contain_text(ending)
    expect(page.locator("#review .problem")).to_contain_text(f"cut short in line {first + 6}")
    expect(page.locator("#review h2").first).to_have_text("Chance of winning: Player ★")
    expect(page.locator("#seats .name")).to_have_text("Søren")
    page.get_by_role("slider").press("End")
    expect(page.locator("#prompt")).to_contain_text(ending)
    assert len(cards_in(page, "#hand")) == 8
