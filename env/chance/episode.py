"""A round or a match in which every card that is dealt or drawn is a move of chance.

The engine shuffles a stock in advance. Here its order means nothing: the card that chance chooses is put on top, and
then the engine takes it.
"""

import copy
from collections import Counter
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT, DRAW_STOCK
from rummy500.env.engine.cards import FULL_BOARD, Cards, single
from rummy500.env.engine.episodes import ROUND
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.state import DRAW, MATCH_OVER, Array, Record
from rummy500.env.errors import IllegalActionError, shown
from rummy500.env.formats.describe import seats_of
from rummy500.env.formats.notation import ACTION_NAMES, CARD_NAMES, cards_from, names_of
from rummy500.env.games.arrays import copy_of, new_games, seat_view
from rummy500.env.games.calls import REFUSED, ROUND_ENDED, deal_next, round_rewards, try_move, view_legal
from rummy500.env.games.game import Game, View, game_of, view_from_records
from rummy500.env.games.history import PACKED_MOVES, PackedHistory
from rummy500.env.games.refusals import checked_action, refusal
from rummy500.env.rules import Rules

CHANCE = -1  # In place of the seat to move.
FINISHED = -2
EVERYONE = -1  # In place of the seat that sees something.

# An outcome of chance is a card's place in the card order, from 0 to 52.
OUTCOME_CARDS = tuple(CARD_NAMES)
CARD_OUTCOMES = {card: outcome for outcome, card in enumerate(OUTCOME_CARDS)}
_NAMED_CARDS = {name: card for card, name in CARD_NAMES.items()}


class Opening(NamedTuple):
    """Where in a match an episode begins."""

    rounds: int = 0  # Finished before it.
    scores: tuple[int, ...] = ()  # Empty if they are all 0.


class Dealt(NamedTuple):
    """A card that came off the stock."""

    seat: int  # EVERYONE for the card that begins the pile.
    card: int


class _Event(NamedTuple):
    seen_by: int
    text: str


def deck_of(rules: Rules) -> Cards:
    return Cards(FULL_BOARD, FULL_BOARD * (rules.decks - 1), rules.jokers)


def listed(cards: Cards) -> list[int]:
    return [_NAMED_CARDS[name] for name in names_of(cards)]


class Episode:
    """`player` is a seat, CHANCE or FINISHED, and `apply` plays its move.

    Only `records` is ever changed in place, so that a copy can share all the other fields.
    """

    def __init__(self, rules: Rules, kind: int, reward: int, opening: Opening) -> None:
        self.rules = rules
        self.kind = kind
        self.reward = reward
        self.opening = opening
        self.records = new_games(rules, np.zeros(1, np.uint64))
        self.table["round"] = opening.rounds
        seats_of(self.table)["score"] = opening.scores or 0
        self.actions: tuple[int, ...] = ()  # Those of chance too.
        self._events: tuple[_Event, ...] = ()
        self._earned = (0.0,) * rules.players
        self._deck = bytes(listed(deck_of(rules)))
        self._start_round()

    def copy(self) -> "Episode":
        twin = copy.copy(self)
        twin.records = copy_of(self.records)
        return twin

    def __deepcopy__(self, _memo: object) -> "Episode":
        return self.copy()

    def at_round_start(self) -> "Episode":
        """A copy that has gone back to before the running round's deal."""
        start = self.copy()
        start.actions = self.actions[: self._earlier_actions]
        start._events = self._events[: self._earlier_events]
        start._start_round()
        return start

    @property
    def table(self) -> Record:
        return self.records["table"][0]

    @property
    def dealing(self) -> bool:
        return len(self.dealt) <= self.rules.players * self.rules.hand_size

    @property
    def returns(self) -> list[float]:
        """Nothing is paid before the end."""
        return list(self._earned) if self.player == FINISHED else [0.0] * self.rules.players

    def view(self, seat: int) -> View:
        """Only once the cards are dealt."""
        return view_from_records(self.rules, seat_view(self.records, 0, seat), self.history)

    def game(self, seed: int) -> Game:
        """Only once the cards are dealt. The seed shuffles the stock, and deals later rounds."""
        records = copy_of(self.records)
        records["seed"] = seed
        stock = records["stock"][0, : len(self._stock())]
        np.random.default_rng(seed).shuffle(stock)
        return game_of(self.rules, records, self.history)

    def recall(self, seat: int) -> str:
        """All that a seat has seen, a line for each event. For EVERYONE, it is what all the seats have seen."""
        return "\n".join(text for seen_by, text in self._events if seen_by in (EVERYONE, seat))

    def legal_actions(self) -> list[int]:
        """Those of the seat to move."""
        actions = np.empty(ACTION_COUNT, np.int16)
        return actions[: view_legal(seat_view(self.records, 0, self.player), actions)].tolist()

    def chances(self) -> list[tuple[int, float]]:
        """Each outcome that chance can choose, in rising order, with its probability."""
        stock = self._stock().tolist()
        return [(CARD_OUTCOMES[card], copies / len(stock)) for card, copies in Counter(sorted(stock)).items()]

    def apply(self, action: int) -> None:
        """Play a seat's action or an outcome of chance. An illegal one raises and changes nothing."""
        if self.player == FINISHED:
            raise IllegalActionError("The episode is over. Start a new one.", "match_over")
        if self.player == CHANCE:
            self._give_card(action)
        else:
            self._move(action if 0 <= action < ACTION_COUNT else checked_action(action))
        self.actions += (action,)
        if self.player == FINISHED:
            self._finish_round()

    def _tell(self, text: str, seen_by: int = EVERYONE) -> None:
        self._events += (_Event(seen_by, text),)

    def _stock(self) -> Array:
        return self.records["stock"][0, : self.table["stock_size"]]

    def _start_round(self) -> None:
        """The engine clears the table and deals. Then all the cards go back to the stock."""
        deal_next(self.records)
        table = self.table
        table["stock_size"] = len(self._deck)
        self._stock()[:] = np.frombuffer(self._deck, np.int8)
        self.player = CHANCE
        self.beginner = int(table["player"])
        self.dealt: tuple[Dealt, ...] = ()  # In this round.
        self.history: PackedHistory = b""
        self._earlier_actions = len(self.actions)
        self._earlier_events = len(self._events)
        self._tell(f"round {table['round'] + 1}, totals {_numbers(seats_of(table)['score'])}")

    def _give_card(self, outcome: int) -> None:
        card = self._put_on_top(outcome)
        if self.dealing:
            self._deal(card)
            return
        seat = int(self.table["player"])
        self.dealt += (Dealt(seat, card),)
        self._tell(f"gets {CARD_NAMES[card]}", seat)
        self._play(seat, DRAW_STOCK)

    def _put_on_top(self, outcome: int) -> int:
        stock = self._stock()
        place = stock.tobytes().find(OUTCOME_CARDS[outcome]) if 0 <= outcome < len(OUTCOME_CARDS) else -1
        if place < 0:
            raise IllegalActionError(f"The stock has no card {shown(outcome)}. Choose one of chance_outcomes().")
        stock[place], stock[-1] = stock[-1], stock[place]
        return OUTCOME_CARDS[outcome]

    def _deal(self, card: int) -> None:
        """One whole hand after another, from the seat that begins, and then the pile's card."""
        players = self.rules.players
        full_hands = len(self.dealt) // self.rules.hand_size
        seat = (self.beginner + full_hands) % players if full_hands < players else EVERYONE
        self.dealt += (Dealt(seat, card),)
        self.table["stock_size"] -= 1
        if seat == EVERYONE:
            self._pick_up_hands()
            self._turn_up(card)
            self.player = self.beginner

    def _pick_up_hands(self) -> None:
        """A seat sees its hand only when it is whole, so the order of the deal splits no information state."""
        for seat in range(self.rules.players):
            hand = cards_from(card for owner, card in self.dealt if owner == seat)
            self.records["hands"][0, seat] = hand
            self._tell(" ".join(["hand", *names_of(hand)]), seat)

    def _turn_up(self, card: int) -> None:
        table = self.table
        table["pile"][0] = card
        table["pile_cards"] = single(card)
        self._tell(f"pile {CARD_NAMES[card]}")

    def _move(self, action: int) -> None:
        seat = self.player
        if action == DRAW_STOCK and self.table["phase"] == DRAW and self.table["stock_size"]:
            self.player = CHANCE  # The engine plays the draw once chance has chosen the card.
            self._tell(f"{seat} {ACTION_NAMES[action]}")
            return
        penalty = self._penalty(seat)
        self._play(seat, action)
        self._tell(f"{seat} {ACTION_NAMES[action]}")
        if self._penalty(seat) != penalty:  # With two copies of a card, the moves alone may not tell.
            self._tell(f"{seat} pays the penalty")

    def _penalty(self, seat: int) -> int:
        return int(self.table["seats"]["penalty"][seat]) if self.rules.pile_penalty else 0

    def _play(self, seat: int, action: int) -> None:
        outcome = try_move(self.records, action, OLDEST)
        if outcome == REFUSED:
            raise refusal(self.view(seat), action)
        self.history += PACKED_MOVES[seat][action]
        self.player = FINISHED if outcome == ROUND_ENDED else outcome

    def _finish_round(self) -> None:
        rewards = np.empty(self.rules.players, np.float64)
        round_rewards(self.records, self.kind, self.reward, rewards)
        self._earned = tuple((self._earned + rewards).tolist())
        self._tell(f"score {_numbers(seats_of(self.table)['round_score'])}")
        if self.kind != ROUND and self.table["phase"] != MATCH_OVER:
            self._start_round()


def _numbers(values: Array) -> str:
    return " ".join(map(str, values.tolist()))
