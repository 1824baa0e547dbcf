"""Random rules, and random players whose styles reach every way that a round can end."""

import random

from rummy500.env import ACTION_COUNT, Game, Rules, RulesError, action_name
from rummy500.env.rules import HOUSE_RULES, PRESETS, RANGES, SWITCHES, check_playable

NAMES = [action_name(action) for action in range(ACTION_COUNT)]
KINDS = ("draw stock", "draw top", "draw", "meld", "lay", "swap", "discard")
KIND_OF = [next(index for index, kind in enumerate(KINDS) if name.startswith(kind)) for name in NAMES]
# The odds of each of the KINDS, among those that are on offer.
STYLES = {
    "aimless": (1, 1, 1, 1, 1, 1, 1),
    "goes out": (8, 1, 4, 50, 50, 50, 1),
    "builds long melds": (8, 1, 20, 1, 200, 100, 4),
    "hoards": (10, 1, 30, 1, 1, 5, 30),
    "empties the stock": (100, 1, 1, 1, 1, 1, 60),
    "stalls": (1, 60, 10, 1, 1, 1, 60),
}


def random_rules(rng):
    """A preset as it stands, one time in five. Otherwise every field is drawn, now and then at its limit."""
    preset = rng.choice(PRESETS)
    players = rng.randint(2, rng.choice((3, 8)))
    if rng.random() < 0.2:
        return Rules.preset(preset, players, max_rounds=rng.randint(1, 8))
    house = {name: rng.random() < 0.5 for name in SWITCHES}
    house |= {
        "decks": rng.randint(1, 2),
        "jokers": rng.randint(0, 4),
        "pile_draw": rng.choice(HOUSE_RULES["pile_draw"].choices),
    }
    largest = (52 * house["decks"] + house["jokers"] - 2) // players
    house["hand_size"] = rng.choice((rng.randint(1, min(largest, 10)),) * 4 + (rng.randint(1, largest), largest))
    usual = {"pile_penalty": 60, "low_ace_points": 20, "joker_points": 50, "going_out_bonus": 60}
    for name, high in (usual | {"reshuffles": 3, "target": 400, "stall_turns": 40}).items():
        house[name] = RANGES[name][1] if rng.random() < 0.01 else rng.randint(RANGES[name][0], high)
    house["pile_penalty"] *= rng.random() < 0.4
    house["aces"] = rng.choice(HOUSE_RULES["aces"].choices)
    house["top_only"] &= rng.random() < 0.4  # It hides all the other draws, so it is kept rarer.
    rules = Rules.from_dict({"preset": preset, "players": players, "max_rounds": rng.randint(1, 5)} | agreeing(house))
    try:
        return check_playable(rules)
    except RulesError:
        return random_rules(rng)


def agreeing(house):
    """The house rules, with those turned off that another contradicts."""
    if house["pile_draw"] == "all":
        house = house | {"top_must_be_laid": False, "top_only": False}
    return house | {"aces": "high_or_low"} if house["wrap"] else house


def random_style(rng):
    return rng.choice(list(STYLES.values()))


def choose(rng, actions, style):
    by_kind = {}
    for action in actions:
        by_kind.setdefault(KIND_OF[action], []).append(action)
    (kind,) = rng.choices(list(by_kind), [style[kind] for kind in by_kind])
    return rng.choice(by_kind[kind])


def moments(seed, count, rules=None, every=1):
    """`count` copies of games in progress, about `every` moves apart, under these rules or random ones."""
    rng = random.Random(seed)
    game = None
    while count:
        if game is None or game.over or len(game.round_scores) == 2:
            game = Game(rules or random_rules(rng), rng.getrandbits(64))
            style = random_style(rng)
        if rng.randrange(every) == 0:
            count -= 1
            yield game.clone()
        game.apply(choose(rng, game.legal_actions(), style))
