"""The form for a position of one's own: it knows or asks whatever decides which moves are legal."""

import pytest
from browsing import PHONE, READY, cards_in, open_menu, tap
from playwright.sync_api import expect

from rummy500.agents import load_agent
from rummy500.env import View

pytestmark = pytest.mark.slow


@pytest.fixture
def form(at):
    page, _ = at(lambda game: True, **PHONE)
    open_menu(page, "position")
    page.wait_for_selector(".keys")
    return page


def enter(page, cards, field=None):
    if field:
        page.click(f'dialog [data-key="{field}"]')
    for card in cards.split():
        tap(page, f'.keys [data-card="{card}"]')


def lay(page, cards, by):
    page.get_by_label("Laid by").last.select_option(by)
    enter(page, cards)


def refusal(page):
    page.get_by_role("button", name="Get advice").press("Enter")
    return expect(page.locator("dialog .problem"))


def advice(page):
    """The steps of each turn that is shown, as their verbs and cards. The form then comes back."""
    with page.expect_response("**/advice") as answer:
        page.get_by_role("button", name="Get advice").press("Enter")
    turns = [[(step["verb"], step["cards"]) for step in turn["steps"]] for turn in answer.value.json()["turns"]]
    expect(page.locator(".advice .step")).to_have_count(sum(map(len, turns)))
    page.get_by_role("button", name="Change the position").press("Enter")
    page.wait_for_selector(".keys")
    return turns


def test_a_tapped_position_gets_pythons_advice_and_can_be_played_on(form):
    enter(form, "7H 8H KC *")
    enter(form, "KC 9H", "pile")
    form.get_by_role("button", name="Add a meld").click()
    lay(form, "* 5D 6D 4D", "Player 1")
    form.get_by_label("Cards", exact=True).fill("5")
    refusal(form).to_contain_text("K♣")
    form.click('[data-field="pile"] [data-card="KC"]')
    form.get_by_role("button", name="Get advice").click()
    melds = [{"cards": "4d *5d 6d", "owners": 1}]
    view = View.from_dict({"hand": "7h 8h kc joker", "pile": "9h", "hand_sizes": [4, 5], "melds": melds})
    expect(form.locator(".advice b").first).to_contain_text(f"{load_agent('champion').advise(view).win_chance:.1%}")
    form.get_by_role("button", name="Play on").press("Enter")
    expect(form.locator("#round")).to_contain_text("Practice")
    form.reload()
    form.wait_for_selector(READY)
    assert sorted(cards_in(form, "#hand")) == sorted(view.hand)
    assert cards_in(form, "#melds") == view.melds[0]["cards"]


def test_the_duty_of_each_kind_of_draw_is_asked_for_and_binds_the_advice(form):
    pile = "9H QD JC KH TC 3C"
    enter(form, f"7H 8H KC KD 4S 2D QS {pile}")
    refusal(form).to_contain_text("can't be empty before you draw")
    form.get_by_label("From the stock").check()
    refusal(form).to_contain_text("say that it was taken")
    form.get_by_label("The whole pile").check()
    for turn in advice(form):
        assert turn[0][0] == "meld" and turn[-1][0] == "discard"

    form.get_by_label("American 500 Rum").check()
    refusal(form).to_contain_text("Mark the deepest card")
    form.click('.taken [data-card="9H"]')
    assert all("9H" in turn[0][1] and turn[0][0] == "meld" for turn in advice(form))

    form.get_by_label("The top card", exact=True).check()
    form.click('.taken [data-card="3C"]')
    with form.expect_request("**/advice") as request:
        assert all(turn[-1] != ("discard", ["3C"]) for turn in advice(form))
    assert request.value.post_data_json["view"]["top_taken"] == ["3C"]

    form.get_by_label("Swedish 500").check()
    form.get_by_label("The whole pile").check()
    for card in ("9H", "KH", "KD", "KC"):
        form.click(f'.taken [data-card="{card}"]')
    assert {tuple(turn[0][1]) for turn in advice(form)} == {("7H", "8H", "9H")}


def test_a_swap_opens_nothing_and_the_form_asks_when_the_melds_cannot_tell(form):
    enter(form, "8D *")
    enter(form, "2C", "pile")
    form.get_by_role("button", name="Add a meld").click()
    lay(form, "4D 7D", "Player 1")
    lay(form, "5D", "You")
    lay(form, "* 6D", "Player 1")
    form.get_by_label("From the stock").check()
    assert {verb for turn in advice(form) for verb, _ in turn} == {"discard"}

    form.click('[data-field="meld-0"] [data-card="*6D"]')
    lay(form, "6D", "You")
    enter(form, "KC", "hand")
    refusal(form).to_contain_text("don't show who opened")
    form.get_by_role("group", name="Player 1").get_by_label("Yes").check()
    for answer, lays_off in [("No", False), ("Yes", True)]:
        form.get_by_role("group", name="You", exact=True).get_by_label(answer, exact=True).check()
        assert any(verb == "lay" for turn in advice(form) for verb, _ in turn) == lays_off


def test_the_form_outlasts_closing_and_a_reload_and_can_be_followed_from(form):
    enter(form, "7H 8H KC")
    enter(form, "9H", "pile")
    form.locator('.players [value="4"]').check()
    form.get_by_label("Swedish 500").check()
    form.click("summary")
    form.get_by_label("Points to win").fill("300")
    form.get_by_label("Whose turn is it?").select_option("Player 2")
    form.keyboard.press("Escape")
    form.reload()
    form.wait_for_selector(READY)
    open_menu(form, "position")
    expect(form.get_by_label("Swedish 500")).to_be_checked()
    form.get_by_role("button", name="Follow from here").click()
    expect(form.locator("#prompt")).to_contain_text("Player 2: What was drawn?")
    expect(form.locator("#round")).to_contain_text("to 300")
    expect(form.locator("#seats .seat")).to_have_count(3)
    assert sorted(cards_in(form, "#hand")) == ["7H", "8H", "KC"]
