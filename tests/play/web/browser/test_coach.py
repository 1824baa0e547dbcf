"""Tips as whole turns, the review's errors, and trying them again."""

import re

import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, cards_in, choose, hidden, open_menu, press
from playwright.sync_api import expect

from rummy500.env import Rules, action_id

pytestmark = pytest.mark.slow

# The only good turn swaps for the joker, lays everything and wins the match.
WINNING = {
    "hands": ["5d 5h 6h 7h 8h kc kd 2s", "3c"],
    "melds": [{"cards": "4d *5d 6d", "owners": 1}],
    "opened": [False, True],
    "scores": [440, 400],
    "phase": "play",
}


def fates(page):
    marks = "cards => cards.map(card => [card.dataset.card, card.dataset.fate])"
    return dict(page.eval_on_selector_all("[data-fate]", marks))


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, LAPTOP], ids=["phone", "sideways", "laptop"])
def test_a_tip_is_a_whole_turn_shown_on_the_cards_and_played_with_one_press(placed, store, device):
    page, match = placed(WINNING, **device)
    press(page, "Tip")
    best = page.locator("#tip .best")
    expect(best).to_contain_text(re.compile("Swap the joker.*Discard.*100.0%"))
    expect(best.locator(".step", has_text="Meld")).to_have_count(2)
    expect(page.locator("#tip .why")).to_have_text(re.compile(r"Why 1 and not \d\? It goes out"))
    expect(page.locator("#melds .advised")).to_have_count(1)
    assert sorted(fates(page)) == sorted(match.game.view().hand)
    assert list(fates(page).values()).count("discarded") == 1
    assert not hidden(page, "#melds .advised, #hand .card, #tip > button, #tip .why", across=0.2)
    assert all(each.bounding_box()["height"] >= 44 for each in page.locator("#tip button").all())
    assert store.load(match.id).revision == 0
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Play it")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("dialog h2")).to_have_text("You win the match!")


def test_play_it_never_plays_past_a_selection_and_plays_the_line_that_was_tapped(placed, store):
    page, match = placed({"hands": ["2h 5h 8h jh 3s 6s 9s qs", "3c 4c 8d"], "phase": "play"})
    press(page, "Tip")
    lines = page.locator("#tip .lines button")
    expect(lines).to_have_count(5)
    card = lines.nth(2).locator(".chip").get_attribute("data-card")
    choose(page, [card])
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#toast")).to_contain_text("You have selected cards yourself")
    assert store.load(match.id).revision == 0
    lines.nth(2).click()
    assert fates(page) == {card: "discarded"}
    expect(page.locator("#tip .why")).to_contain_text("Why 1 and not 3?")
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#log .seat-0 .chip").last).to_have_attribute("data-card", card)


def test_svaers_turn_is_named_where_the_champion_ranks_it(placed):
    page, _ = placed(WINNING)
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Hard").check()
    page.keyboard.press("Escape")

    def with_the_third_line_advised(route):
        assert route.request.post_data_json["adviser"] == "svaer"
        tip = route.fetch().json()
        tip["turns"][1]["close"] = True
        route.fulfill(json=tip | {"advised": 2, "margin": 0.004})

    page.route("**/tip", with_the_third_line_advised)
    press(page, "Tip")
    expect(page.locator('#tip [aria-pressed="true"]')).to_contain_text(re.compile("^3.*Hard plays this"))
    expect(page.locator("#tip .lines b").nth(1)).to_contain_text("≈")
    expect(page.locator("#tip .legend")).to_contain_text("≈ At most 0.4% behind the best")


def never_laying(view, action):
    if view.seat:
        return action
    return action_id("draw stock" if view.phase == "draw" else f"discard {view.hand[-1]}")


def expect_task(page, view):
    expect(page.locator("#prompt")).to_contain_text("Find a better turn")
    assert sorted(cards_in(page, "#hand")) == sorted(view.hand)


def repeat_error(page, view):
    expect_task(page, view)
    if view.phase == "play":
        choose(page, view.hand[-1:])
    page.keyboard.press("x" if view.phase == "play" else "d")


def leave_verdict(page, verdict, button):
    expect(page.locator("dialog[open] h2")).to_contain_text(re.compile(verdict))
    expect(page.locator("#log .seat-1")).to_have_count(0)  # The computers wait.
    with page.expect_response("**/remove"):
        page.get_by_role("button", name=button, exact=True).press("Enter")


def test_a_review_grades_every_error_and_leads_from_one_second_try_to_the_next(at, store):
    page, match = at(lambda game: game.over, Rules.preset(players=3, target=1), never_laying)
    saved = store.recent(), store.statistics()
    page.get_by_role("button", name="Review").click()
    expect(page.locator(".luck tbody th")).to_have_text(["★ You", "1 Easy 1", "2 Easy 2"])
    accuracy, errors, _ = page.locator(".luck tbody tr").first.locator("td").all_inner_texts()
    count = int(errors.split()[0])
    assert 0 <= int(accuracy) < 100 and count >= 2
    expect(page.locator(".mistakes .grade")).to_have_text([re.compile("Inaccuracy|Mistake|Blunder")] * count)
    expect(page.locator(".chart .dot")).to_have_count(count)

    steps = list(match.record().steps())
    views = [steps[int(line.get_attribute("data-move"))].before.view() for line in page.locator(".told").all()]
    costs = [float(re.sub(r"[^\d.]", "", cost)) for cost in page.locator(".cost").all_inner_texts()]
    worst = max(range(count - 1), key=costs.__getitem__)
    again = page.get_by_role("button", name="Try this turn again")

    again.nth(worst).click()
    repeat_error(page, views[worst])
    leave_verdict(page, "The same turn as before", "Try again")
    expect_task(page, views[worst])
    page.keyboard.press("h")
    page.get_by_role("button", name="Play it").press("Enter")
    leave_verdict(page, "That is the best turn|Good", "Next error")
    repeat_error(page, views[worst + 1])
    page.get_by_role("button", name="Play on").press("Enter")
    expect(page.locator("#prompt")).not_to_contain_text("Find a better turn")
    played_on = int(page.url.rpartition("/")[2])

    page.go_back()
    again.last.click()
    repeat_error(page, views[-1])
    leave_verdict(page, "The same turn as before", "Back to the review")
    expect(page.locator(".luck")).to_be_visible()
    assert ([line for line in store.recent() if line["id"] != played_on], store.statistics()) == saved


def test_practice_can_be_removed_even_while_it_is_on_the_table(placed, reach, store):
    earlier = reach(lambda game: True)
    page, practice = placed(WINNING)
    open_menu(page, "matches")
    expect(page.locator(f'[data-act="remove"][data-match="{earlier.id}"]')).to_have_count(0)
    page.click(f'[data-act="remove"][data-match="{practice.id}"]')
    expect(page).to_have_url(re.compile(f"#match/{earlier.id}$"))
    expect(page.locator("dialog[open] .saved").first).not_to_contain_text(f"Practice {practice.id}")
    assert practice.id not in [line["id"] for line in store.recent()]
