"""What the browser tests do with the page, as a person would."""

import re

from rummy500.env import action_name
from rummy500.env.intents.search import Intent, Move, in_hand, ways
from rummy500.play.match.scenes import describe_move

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 667, "height": 375}}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
INDEX = {"x": 10, "y": 20}  # The corner of a card that the next one leaves in sight.
READY = 'body[data-turn="draw"], body[data-turn="play"], body:has(dialog[open] .sheet)'
_IN_SIGHT = """(nodes, [x, y]) => nodes.filter(node => {
    const box = node.getBoundingClientRect();
    const top = document.elementFromPoint(box.x + x * box.width, box.y + (y ? y * box.width : box.height / 2));
    return !node.contains(top);
}).map(node => node.outerHTML.slice(0, 80))"""


def legal(game, pattern):
    """The legal moves whose names match, as the log would describe them."""
    view = game.view()
    return [describe_move(view, Move(a)) for a in view.legal_actions() if re.fullmatch(pattern, action_name(a))]


def cards_in(page, selector):
    return page.eval_on_selector_all(f"{selector} [data-card]", "cards => cards.map(card => card.dataset.card)")


def hand_card(page, card):
    return page.locator(f'#hand [data-card="{in_hand(card)}"][aria-pressed="false"]').first


def choose(page, cards):
    for card in cards:
        hand_card(page, card).click(position=INDEX)


def press(page, label):
    page.locator("#controls").get_by_role("button", name=label, exact=True).click()


def settled(page, revision):
    page.wait_for_selector(f'body[data-revision="{revision}"] #table:not([aria-busy="true"])')


def spot(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + INDEX["x"], "y": box["y"] + INDEX["y"]}


def drag(page, card, target):
    page.mouse.move(**spot(hand_card(page, card)))
    page.mouse.down()
    page.mouse.move(**spot(target), steps=3)
    page.mouse.up()


def tap(page, selector):
    """A click on the element's corner, without the waits that would make a whole match slow."""
    corner = "s => { const box = document.querySelector(s).getBoundingClientRect(); return [box.x + 10, box.y + 20] }"
    page.mouse.click(*page.evaluate(corner, selector))


def taps_for(game, action):
    """What to tap to make a move, and whether the table then asks which way the cards go."""
    told = describe_move(game.view(), Move(action))
    if "source" in told:
        return [f'#controls [data-source="{told["source"]}"]'], False
    intent = Intent(told["verb"].replace("swap", "lay"), tuple(map(in_hand, told["cards"])), meld=told.get("meld"))
    cards = [f'#hand [data-card="{card}"][aria-pressed="false"]' for card in intent.cards]
    last = f'[data-meld="{intent.meld}"]' if intent.verb == "lay" else f'#controls [data-act="{intent.verb}"]'
    return [*cards, last], len(ways(game, intent)) > 1


def make_move(page, match, action):
    selectors, asks = taps_for(match.game, action)
    for selector in selectors:
        tap(page, selector)
    if asks:
        page.locator("dialog[open] .choices .meld").first.press("Enter")  # A tap so soon could be half a double one.


def hidden(page, selector, across=0.5, down=None):
    """Those that are covered or off the screen at a point, given in shares of their width. There must be some."""
    assert page.locator(selector).count()
    return page.eval_on_selector_all(selector, _IN_SIGHT, [across, down])


def open_menu(page, item):
    page.click('[data-act="menu"]')
    page.click(f'dialog [data-act="{item}"]')


def open_record(page, data):
    page.set_input_files('[type="file"]', {"name": "match.txt", "mimeType": "text/plain", "buffer": data})


def touch(page, *points):
    """A finger that comes down at the first point and is lifted at the last."""
    finger = page.context.new_cdp_session(page)
    moves = [("touchMove", [point]) for point in points[1:]]
    for kind, touching in [("touchStart", points[:1]), *moves, ("touchEnd", [])]:
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(touching)})
