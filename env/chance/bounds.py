"""Upper bounds on an episode's length and rewards. They are safe, and far above what play reaches."""

from typing import NamedTuple

from rummy500.env.engine.cards import ACE_POINTS, HIGH_POINTS, RANKS, REAL_CARDS, SUITS
from rummy500.env.engine.episodes import ROUND, WIN
from rummy500.env.rules import Rules


class Bounds(NamedTuple):
    moves: int  # Of the seats.
    cards: int  # That are dealt or drawn from the stock.
    reward: float  # Neither a seat's return nor its loss is larger.


def bounds(rules: Rules, kind: int, reward: int) -> Bounds:
    deck = rules.decks * REAL_CARDS + rules.jokers
    cards = deck * (rules.reshuffles + 1)
    # A real card is laid only once. A joker is laid again only after a real card was swapped for it.
    lays = 2 * deck
    # After a turn that draws from the stock or lays a card, the round ends unless another does so in time.
    turns = (cards + lays + 1) * rules.stall_turns
    suit_points = max(ACE_POINTS, rules.low_ace_points) + (RANKS - 1) * HIGH_POINTS
    deck_points = rules.decks * SUITS * suit_points + rules.jokers * rules.joker_points
    points = deck_points + rules.going_out_bonus + turns * rules.pile_penalty
    rounds = 1 if kind == ROUND else rules.max_rounds
    return Bounds(rounds * (2 * turns + lays), rounds * cards, 1.0 if reward == WIN else float(rounds * points))
