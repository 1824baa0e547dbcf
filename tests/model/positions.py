"""A Hypothesis strategy for positions that random play seldom reaches."""

from collections import Counter

from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from model.chance import agreeing
from model.melds import JOKER, PACK, RANKS, held, rank_line, whole_melds
from rummy500.env import Game, Rules
from rummy500.env.rules import HOUSE_RULES, SWITCHES


def seeded(examples):
    """Settings for a property test that runs the same examples every time."""
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@st.composite
def _rules(draw):
    house = {name: draw(st.booleans()) for name in SWITCHES}
    choices = {
        "decks": (2, 1),
        "jokers": (4, 3, 4, 1),
        "pile_draw": HOUSE_RULES["pile_draw"].choices,
        "top_only": (False, False, False, True),
        "aces": HOUSE_RULES["aces"].choices,
        "pile_penalty": (0, 0, 50),
        "low_ace_points": (1, 15),
        "going_out_bonus": (0, 30),
        "reshuffles": (0, 1, 2),
        "stall_turns": (40, 1, 2),
        "target": (500, 20),
        "max_rounds": (3, 1),
    }
    house |= {name: draw(st.sampled_from(values)) for name, values in choices.items()}
    return Rules.preset("danish", draw(st.integers(2, 3)), **agreeing(house))


def _take(draw, left, theme, most):
    """One card or more out of `left`, from the theme while it lasts."""
    cards = []
    for _ in range(draw(st.integers(1, most))):
        cards.append(draw(st.sampled_from([card for card in theme if left[card]] or list(+left))))
        left[cards[-1]] -= 1
    return cards


def _table(draw, rules, left, theme):
    melds = []
    for _ in range(draw(st.integers(0, 3))):
        offer = [card for card in dict.fromkeys(theme) if left[card]]
        options = whole_melds(offer, rank_line(rules), rules.sets)
        if not options:
            break
        twin = melds and melds[-1]["cards"] in map(list, options) and draw(st.booleans())
        cards = melds[-1]["cards"] if twin else list(draw(st.sampled_from(options)))
        left.subtract(map(held, cards))
        melds.append({"cards": cards, "owners": [draw(st.integers(0, rules.players - 1)) for _ in cards]})
    return melds


@st.composite
def rare_games(draw):
    """The cards in play come from a few neighbouring ranks and the jokers, so melds overlap and compete."""
    rules = draw(_rules())
    ranks = (RANKS * 2)[draw(st.sampled_from((11, 9, 0, 3))) :][:6]
    theme = [rank + "H" for rank in ranks] + [ranks[2] + suit for suit in "CDS"] + [JOKER] * 3
    left = Counter(PACK * rules.decks + [JOKER] * rules.jokers)
    position = {"melds": _table(draw, rules, left, theme), "phase": draw(st.sampled_from(("draw", "play")))}
    position["hands"] = [_take(draw, left, theme, 2 if seat else 7) for seat in range(rules.players)]
    position["pile"] = _take(draw, left, theme, 4)
    rest = list(left.elements())
    fewest = int(position["phase"] == "draw" and rules.reshuffles > 0)
    size = draw(st.sampled_from((len(rest), fewest, 1, 2)))
    position["stock"] = rest[:size]
    draw(st.sampled_from((position["hands"][-1], position["pile"])))[:0] = rest[size:]
    position["opened"] = [draw(st.integers(0, 3)) < 3 for _ in range(rules.players)]
    position["first_turn"] = [draw(st.integers(0, 5)) == 5 for _ in range(rules.players)]
    position["scores"] = [draw(st.sampled_from((0, 495, 500))) for _ in range(rules.players)]
    position["stock_outs"] = draw(st.integers(0, rules.reshuffles))
    assume(not (rules.closing_discard and position["phase"] == "play" and position["hands"][0] == [JOKER]))
    return Game.from_position(rules, position)
