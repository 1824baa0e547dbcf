"""Following a real game on a phone, while a true game stands in for the cards on the kitchen table."""

from dataclasses import replace

import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, cards_in, hidden, open_menu, press, settled, tap
from playwright.sync_api import expect
from telling import deal_of, play_and_tell, points_held

from rummy500.agents import load_agent
from rummy500.env import Game, Rules, View, action_id
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move, ways
from rummy500.play.match.followed import FollowedGame
from rummy500.play.match.followed_store import FollowedStore

pytestmark = pytest.mark.slow


def tap_keys(page, cards, within="#keypad"):
    for card in cards:
        tap(page, f'{within} .keys [data-card="{card}"]')


def enter_deal(page, hand, pile):
    page.wait_for_selector('dialog[data-kind="deal"]')
    tap_keys(page, [*hand, *pile], "dialog")
    page.get_by_role("button", name="Begin the round").press("Enter")  # A tap so soon could be half a double one.
    page.wait_for_selector('body.following[data-turn="draw"]:not(:has(dialog[open]))')


def revision(page):
    return int(page.evaluate("document.body.dataset.revision"))


def tell(page, game, action):
    """Make a move in the true game, and tap it in."""
    before = game.clone()
    intent, drawn = play_and_tell(game, action)
    expected = revision(page) + 1
    if intent.verb == "draw":
        page.press(f'#controls [data-source="{intent.source}"]', "Enter")
        tap_keys(page, [drawn] if drawn else [])
    else:
        if before.current_player == 0:
            for card in intent.cards:
                tap(page, f'#hand [data-card="{card}"][aria-pressed="false"]')
        else:
            tap_keys(page, intent.cards)
        tap(page, f'[data-meld="{intent.meld}"]' if intent.verb == "lay" else f'#controls [data-act="{intent.verb}"]')
        shapes = [way.shape for way in ways(before, replace(intent, shape=None))]
        if len(shapes) > 1:
            page.locator("dialog[open] .choices .meld").nth(shapes.index(intent.shape)).press("Enter")
    settled(page, expected)


def assert_shows(page, view):
    assert sorted(cards_in(page, "#hand")) == sorted(view.hand)
    assert cards_in(page, "#pile") == view.pile
    assert cards_in(page, "#melds") == [card for meld in view.melds for card in meld["cards"]]
    assert cards_in(page, "#seats") == [card for known in view.known[1:] for card in known]


def count_the_round(page, game):
    fields = page.locator("#count input")
    expect(fields.first.or_(page.locator(".sheet"))).to_be_visible()
    if fields.count():
        fields.fill(str(points_held(game, [1])[0]))
        fields.press("Enter")
    expect(page.locator(".sheet .total")).to_have_text([str(total).replace("-", "−") for total in game.scores])


def slip_and_undo(page, game):
    """A wrong discard for the other player, which is noticed only after the person's own draw has been told."""
    wrong = game.clone()
    tell(page, wrong, action_id(f"discard {wrong.view().hand[0]}"))
    tell(page, wrong, action_id("draw top"))
    expected = revision(page) + 2
    tap(page, '#controls [data-act="undo"]')
    tap(page, '#controls [data-act="undo"]')
    settled(page, expected)
    assert_shows(page, game.view(0))


def test_a_whole_real_game_is_followed_turn_by_turn_and_its_slips_are_corrected(at, store):
    page, match = at(lambda game: True, **PHONE)
    game = Game(Rules.preset(target=200), seed=3)
    agent = load_agent("mellem", 0)
    open_menu(page, "follow")
    page.click("summary")
    page.get_by_label("Points to win").fill("200")
    page.get_by_role("button", name="Enter the deal").click()

    # The first slip is in the deal, and shows only when the other player has had a turn.
    right, *rest = game.view(0).hand
    wrong = game.position()["stock"][0]
    enter_deal(page, [wrong, *rest], game.view().pile)
    for move in ("draw stock", f"discard {rest[0]}", "draw stock"):
        tell(page, game, action_id(move))
    page.get_by_role("button", name="Correct the position").click()
    page.click(f'[data-field="hand"] [data-card="{wrong}"]')
    tap_keys(page, [right], "dialog")
    page.get_by_role("button", name="Save").click()
    settled(page, 4)
    slip_and_undo(page, game)

    while not game.over:
        before = game.clone()
        tell(page, game, agent.act(game.view()))
        if table_after(before, game) is game:
            continue
        assert_shows(page, game.last_round.view(0))
        count_the_round(page, game)
        if game.over:
            break
        page.get_by_role("dialog").get_by_role("button", name="Next round").press("Enter")
        enter_deal(page, game.view(0).hand, game.view().pile)
        if len(game.round_scores) == 1:
            page.reload()
            page.wait_for_selector("body.following")
            page.go_back()
            page.wait_for_selector("body:not(.following)")
            assert page.url.endswith(f"#match/{match.id}")
            page.go_forward()
            page.wait_for_selector("body.following")
        assert_shows(page, game.view(0))

    assert len(game.round_scores) >= 3
    expect(page.locator(".sheet .winner")).to_have_class(f"seat-{game.winner} winner")
    followed = FollowedStore(store)
    assert followed.load(followed.recent()[0]["id"]).state()["rounds"] == game.round_scores


@pytest.fixture
def following(store, visit, shared_server):
    """The page, and the saved game's id, at a position."""

    def open_at(seen, **device):
        game = FollowedGame.starting_at(View.from_dict(seen))
        FollowedStore(store).add(game)
        page = visit(shared_server, address=f"#follow/{game.id}", **device)
        settled(page, 0)
        return page, game.id

    return open_at


SEEN = {"hand": "7h 8h kc 2s", "pile": "2c 9h", "hand_sizes": [4, 6], "melds": [{"cards": "4d 5d 6d", "owners": 1}]}


def test_another_player_extends_a_run_at_both_ends_and_is_held_to_the_duty(following):
    page, _ = following(SEEN | {"player": 1}, **PHONE)
    press(page, "Take pile")
    settled(page, 1)
    tap_keys(page, ["7H"])
    expect(page.locator("#toast")).to_contain_text("can't be there: 7 of hearts")
    tap_keys(page, ["3D", "7D"])
    press(page, "Lay off")
    settled(page, 2)
    assert cards_in(page, "#melds") == ["3D", "4D", "5D", "6D", "7D"]
    tap_keys(page, ["2C"])
    press(page, "Discard")
    expect(page.locator("#toast")).to_contain_text("The rules say to Player 1: “You took the pile")


def test_a_tip_is_noted_with_one_press_and_the_game_can_be_removed(following, store):
    page, game_id = following(SEEN | {"hand": "7h 8h 9h kc", "pile": "2c", "phase": "play"}, **PHONE)
    true = FollowedStore(store).load(game_id).view.sample(0)
    with page.expect_response("**/tip") as answer:
        press(page, "Tip")
    for move in answer.value.json()["turns"][0]["moves"]:
        true.apply(*Move(**move))
    page.get_by_role("button", name="Play it").click()
    settled(page, 1)
    assert_shows(page, (true.last_round or true).view(0))
    page.keyboard.press("Escape")
    open_menu(page, "follow")
    page.click(f'[data-act="unfollow"][data-game="{game_id}"]')
    page.get_by_role("button", name="Remove").press("Enter")
    page.wait_for_url(lambda url: not url.endswith(f"#follow/{game_id}"))
    assert game_id not in [line["id"] for line in FollowedStore(store).recent()]


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, LAPTOP], ids=["phone", "sideways", "laptop"])
def test_every_key_is_in_reach_beside_the_table(following, device):
    page, _ = following(deal_of(Game(Rules.preset(players=8), 0)) | {"player": 1}, **device)
    assert not hidden(page, "#keypad button, #controls button, #prompt, #pile .card, .seat .score")
    sizes = page.eval_on_selector_all("#keypad button", "keys => keys.flatMap(k => [k.offsetWidth, k.offsetHeight])")
    assert len(sizes) == 2 * 53 and min(sizes) >= 24
