"""Every reason is checked against the cards, by the plain model of the rules and a second count of the points."""

import functools
import itertools
import re
from collections import Counter
from pathlib import Path

import pytest
from model.melds import PACK, changes, held, is_meld, rank_line

from rummy500.agents import load_agent
from rummy500.env import Game, Rules, View, action_id, action_name
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move
from rummy500.play.language import Words
from rummy500.play.match import reasons as reasons_module
from rummy500.play.match.reasons import reasons
from rummy500.play.match.turns import Turn, ends_turn

KEYS = set(re.findall(r'_reason\("(\w+)"', Path(reasons_module.__file__).read_text(encoding="utf-8")))
NAMING_A_MELD = ("known_cards", "meld_in_pile", "keeps_meld")
RULES = [
    *(Rules.preset(name, players) for name in ("danish", "swedish", "wikibooks", "pagat") for players in (2, 3)),
    Rules.preset(players=6, wrap=True, pile_penalty=20),
    Rules.preset("pagat", hand_size=22, aces="high", sets=False),
]


@functools.cache
def is_meld_in_some_order(cards, line, sets):
    return "*" not in cards and any(is_meld(order, line, sets) for order in itertools.permutations(cards))


class Played:
    """A turn, played to its end in the true game."""

    def __init__(self, game, moves):
        self.rules = game.rules
        self.seat = seat = game.current_player
        self.start = game.position()
        names = [action_name(move.action) for move in moves]
        self.stock = names == ["draw stock"]
        after = game.clone()
        self.taken = []
        for move, name in zip([] if self.stock else moves, names, strict=False):
            after.apply(*move)
            if name.startswith("draw"):
                self.taken = self.start["pile"][len(after.view().pile) :]
        table = table_after(game, after)
        end = table.position()
        self.before = self.start["hands"][seat]
        self.hand = end["hands"][seat]
        self.melds = [tuple(meld["cards"]) for meld in end["melds"]]
        self.laid = table.view().laid[seat] - game.view().laid[seat]
        self.penalty = end["penalties"][seat] - self.start["penalties"][seat]
        self.discard = names[-1].split()[1] if names[-1].startswith("discard") else None
        self.pile = self.start["pile"][: len(self.start["pile"]) - len(self.taken)]
        self.known = self.start["known"][(seat + 1) % game.rules.players]

    def points(self, cards):
        low = {rank: int(rank) if self.rules.face_values else 5 for rank in "23456789"}
        values = low | dict.fromkeys("TJQK", 10) | {"A": 15, "*": self.rules.joker_points}
        return sum(values[card[0]] for card in cards)

    def is_meld(self, cards):
        return is_meld_in_some_order(tuple(sorted(cards)), rank_line(self.rules), self.rules.sets)

    def melds_with(self, card, cards):
        related = {other for other in cards if card and set(other) & set(card)}
        return any(self.is_meld((card, *pair)) for pair in itertools.combinations(related, 2))

    def partners(self, card, cards):
        related = [other for other in cards if set(other) & set(card)]
        thirds = [third for third in PACK if set(third) & set(card)]
        return sum(any(self.is_meld((card, other, third)) for third in thirds) for other in related)

    def takes(self, verb, card):
        moves = {f"{verb} {card}{end}" for end in ("", " low", " high", " set")}
        return any(moves & changes(meld, rank_line(self.rules)).keys() for meld in self.melds)

    def unseen(self):
        others = [seat for seat in range(self.rules.players) if seat != self.seat]
        hidden = Counter(self.start["stock"] + [card for seat in others for card in self.start["hands"][seat]])
        known = Counter(card for seat in others for card in self.start["known"][seat])
        return [card for card in (hidden - known).elements() if card != "*"]

    def outs(self):
        return sum(self.melds_with(card, self.hand) for card in self.unseen())

    def places(self):
        return sum(self.takes("lay", card) for card in self.unseen())

    def copies_laid(self, card):
        before = [held(each) for meld in self.start["melds"] for each in meld["cards"]]
        return [held(each) for meld in self.melds for each in meld].count(card) - before.count(card)


def holds(reason, best, other):
    """Whether what the reason's text says is so."""
    count = reason.get("count")
    figures = (count, reason.get("against"))
    cards = reason.get("cards", [None])
    card = other.discard if reason["key"] in NAMING_A_MELD else cards[0]
    whole = not best.stock and not other.stock
    spared = whole and card == other.discard != best.discard
    kept = spared and card in best.hand

    def spares_a_meld(among):
        is_there = card in cards and set(cards) <= {card, *among(other)} and best.is_meld(cards)
        return spared and is_there and not best.melds_with(best.discard, among(best))

    claims = {
        "goes_out": lambda: not best.hand and other.hand,
        "ends_round": lambda: best.stock and not best.start["stock"] and other.hand,
        "plays_on": lambda: best.hand and not other.hand,
        "no_penalty": lambda: count == other.penalty - best.penalty > 0,
        "lays_now": lambda: count == best.laid > 0 and other.stock,
        "lays_more": lambda: whole and count == best.laid - other.laid > 0,
        "top_not_laid": lambda: best.stock and other.taken == cards and other.copies_laid(card) <= 0,
        "hand_grows": lambda: best.stock and count == len(other.hand) - len(other.before) > 0,
        "pile_grows": lambda: best.stock and len(best.start["stock"]) > 1 and len(other.taken) > 1,
        "keeps_joker": lambda: best.stock and other.hand.count("*") < other.before.count("*"),
        "gains_joker": lambda: best.hand.count("*") > best.before.count("*"),
        "extra_joker": lambda: whole and best.hand.count("*") > other.hand.count("*"),
        "takes_partner": lambda: best.taken == cards and card in best.hand and best.partners(card, best.hand),
        "keeps_hand": lambda: not best.stock and other.stock and best.hand == best.before,
        "frees_joker": lambda: spared and best.rules.joker_swap and other.takes("swap", card),
        "fits_table": lambda: spared and other.takes("lay", card) and not best.takes("lay", best.discard),
        "known_cards": lambda: spares_a_meld(lambda turn: turn.known),
        "meld_in_pile": lambda: spares_a_meld(lambda turn: turn.pile),
        "keeps_meld": lambda: kept and {card} <= set(cards) <= set(best.hand) and best.is_meld(cards),
        "more_outs": lambda: not best.stock and figures == (best.outs(), other.outs()) and count > figures[1],
        "lighter_hand": lambda: not best.stock and count == best.points(other.hand) - best.points(best.hand) > 0,
        "fewer_places": lambda: whole and figures == (best.places(), other.places()) and count < figures[1],
        "partners": lambda: kept and best.partners(card, best.hand) > other.partners(best.discard, other.hand),
        "near_known": lambda: kept and best.partners(card, best.known) > best.partners(best.discard, best.known),
        "sweetens_pile": lambda: kept and best.partners(card, other.pile) > best.partners(best.discard, best.pile),
        "holds_back": lambda: Counter(cards) <= Counter(best.hand) and all(map(other.copies_laid, cards)),
        "higher_card": lambda: kept and best.points([card]) > best.points([best.discard]),
    }
    return claims[reason["key"]]()


def turn_of(agent, game):
    game = game.clone()
    moves = []
    while True:
        before = game.clone()
        moves.append(Move(agent.act(game.view())))
        game.apply(*moves[-1])
        if ends_turn(before, moves[-1].action, game):
            return moves


def differing_turns(rules, seed, count):
    """Positions of matches, each with the champion's turn and a weaker player's that ends otherwise."""
    champion = load_agent("champion-v2")
    weaker = itertools.cycle([load_agent(name, seed) for name in ("let", "random", "mellem")])
    game = Game(rules, seed)
    for number in itertools.count():
        turns = [Turn(game.view(), turn_of(agent, game)) for agent in (champion, next(weaker))]
        if turns[0].ending != turns[1].ending:
            yield game, *turns
            if not (count := count - 1):
                return
        for move in turns[number % 4 == 0].moves:
            game.apply(*move)
        if game.over:
            game = Game(rules, seed + number)


@pytest.mark.slow
def test_every_reason_is_true_of_the_cards_in_thousands_of_errors():
    met = Counter()
    explained = 0
    for seed, rules in enumerate(RULES):
        for game, better, played in differing_turns(rules, seed, 200):
            best, other = Played(game, better.moves), Played(game, played.moves)
            found = reasons(better, played)
            explained += bool(found)
            told = [(reason, best, other) for reason in found]
            told += [(reason, other, best) for reason in reasons(played, better)]
            for reason, first, second in told:
                assert holds(reason, first, second), (reason, game.position(), better.moves, played.moves)
                met[reason["key"]] += 1
            for turn in (turn for turn in (better, played) if len(turn.gestures) < len(turn.moves)):
                in_steps = Turn(game.view(), [move for gesture in turn.gestures for move in gesture])
                assert in_steps.ending == turn.ending
    assert set(met) == KEYS
    assert explained > 0.8 * 200 * len(RULES)


TABLE = {"melds": [{"cards": "4d *5d 6d", "owners": 1}]}
DRAW = {"phase": "draw"}


@pytest.mark.parametrize(
    ("hand", "more", "played", "better", "expected"),
    [
        ("7d kc 2s", TABLE, "discard 7d", "discard kc", {"key": "fits_table", "cards": ["7D"]}),
        ("5d kc 2s", TABLE, "discard 5d", "discard kc", {"key": "frees_joker", "cards": ["5D"]}),
        ("joker kc 2s", {}, "discard *", "discard kc", {"key": "extra_joker"}),
        ("7h 8h 9h kc 2s", {}, "discard 7h", "discard kc", {"key": "keeps_meld", "cards": ["7H", "8H", "9H"]}),
        ("7h 8h kc 2s", {}, "discard 7h", "discard 2s", {"key": "more_outs", "count": 2, "against": 0}),
        ("as 3h 8d", {}, "discard 3h", "discard as", {"key": "lighter_hand", "count": 10}),
        ("7h 8h 9h kc", {}, "discard kc", "meld 7h 8h 9h, discard kc", {"key": "goes_out"}),
        ("qc qd qh th ts", {}, "discard th", "meld qc qd qh, discard th", {"key": "lays_more", "count": 30}),
        ("3c 4c kh 9s", DRAW, "draw stock", "draw top, meld 2c 3c 4c, discard kh", {"key": "lays_now", "count": 15}),
        ("3d 7c kh 9s", DRAW, "draw top, discard kh", "draw stock", {"key": "top_not_laid", "cards": ["2C"]}),
    ],
)
def test_the_weightiest_fact_comes_first(hand, more, played, better, expected):
    view = View.from_dict({"hand": hand, "pile": "2c", "hand_sizes": [len(hand.split()), 5], "phase": "play"} | more)
    played, better = (Turn(view, [Move(action_id(name)) for name in turn.split(", ")]) for turn in (played, better))
    assert reasons(better, played)[0] == expected
    assert expected not in reasons(played, better)


def test_every_reason_has_a_text():
    assert len(KEYS) > 20 and all(Words("en")(f"why.{key}", count=2, against=1, cards="") for key in KEYS)
