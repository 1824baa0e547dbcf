"""The start and end of a round: dealing, reshuffling and scoring."""

import numpy as np

from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import (
    NO_CARD,
    list_cards,
    load,
    minus,
    no_cards,
    plus,
    points_of,
    single,
    store,
    whole_deck,
)
from rummy500.env.engine.melds import refresh_wants
from rummy500.env.engine.state import DRAW, MATCH_OVER, NOBODY, ROUND_OVER, Record, as_int
from rummy500.env.engine.streams import STREAM, derive, shuffle

NEXT_EPISODE_BRANCH = 1 << 33  # Of a seed. Its low branches deal the rounds.


@kernel
def _shuffle_stock(game: Record) -> None:
    """The order depends on the seed and the round, not on what was played in earlier rounds."""
    stream = scratch(1, STREAM)[0]
    stream.state = derive(derive(game.seed, as_int(game.table.round)), as_int(game.table.stock_outs))
    shuffle(stream, game.stock, as_int(game.table.stock_size))


@kernel
def take_from_stock(game: Record) -> int:
    game.table.stock_size -= 1
    return as_int(game.stock[game.table.stock_size])


@kernel
def put_on_pile(table: Record, card: int) -> None:
    table.pile[table.pile_size] = card
    table.pile_size += 1
    store(table.pile_cards, plus(load(table.pile_cards), single(card)))


@kernel
def start_turn(table: Record, seat: int) -> None:
    table.player = seat
    table.phase = DRAW
    table.progressed = False
    table.owes = False
    table.top_taken = NO_CARD
    table.top_copies = 0
    store(table.duty_cards, no_cards())


@kernel
def _clear_table(table: Record) -> None:
    table.pile_size = table.meld_count = table.stock_outs = table.idle_turns = 0
    store(table.melded, no_cards())
    store(table.pile_cards, no_cards())
    store(table.recycled, no_cards())
    refresh_wants(table)
    for index in range(table.rules.players):
        seat = table.seats[index]
        store(seat.known, no_cards())
        seat.discarded = seat.passed = seat.unlaid = seat.penalty = seat.laid = 0
        seat.hand_size = table.rules.hand_size
        seat.last_discard = NO_CARD
        seat.opened = False
        seat.first_turn = True


@kernel
def deal(game: Record) -> None:
    table = game.table
    rules = table.rules
    _clear_table(table)
    table.stock_size = list_cards(whole_deck(rules), game.stock)
    _shuffle_stock(game)
    for seat in range(rules.players):
        hand = no_cards()
        for _ in range(rules.hand_size):
            hand = plus(hand, single(take_from_stock(game)))
        store(game.hands[seat], hand)
    put_on_pile(table, take_from_stock(game))
    start_turn(table, as_int(table.round % rules.players))


@kernel
def start_match(game: Record, seed: np.uint64) -> None:
    """Deal the first round. The game's rules must be in place."""
    game.seed = seed
    game.table.round = 0
    game.table.winner = NOBODY
    for index in range(game.table.rules.players):
        game.table.seats[index].score = game.table.seats[index].round_score = 0
    deal(game)


@kernel
def restock(game: Record) -> bool:
    """Make the pile, less its top card, the new stock. False if the round must end instead."""
    table = game.table
    table.stock_outs += 1
    if table.stock_outs > table.rules.reshuffles or table.pile_size < 2:
        return False
    top = as_int(table.pile[table.pile_size - 1])
    store(table.recycled, minus(load(table.pile_cards), single(top)))
    table.stock_size = list_cards(load(table.recycled), game.stock)
    _shuffle_stock(game)
    table.pile_size = 0
    store(table.pile_cards, no_cards())
    put_on_pile(table, top)
    return True


@kernel
def standing(game: Record, index: int) -> int:
    """What a seat would score if the round ended now."""
    rules = game.table.rules
    seat = game.table.seats[index]
    bonus = rules.going_out_bonus if seat.hand_size == 0 else 0
    return seat.laid - points_of(rules, load(game.hands[index])) + bonus - seat.penalty


@kernel
def _match_winner(table: Record) -> int:
    winner = NOBODY
    best = table.rules.target - 1
    for index in range(table.rules.players):
        score = table.seats[index].score
        if score >= best:
            winner = index if score > best else NOBODY
            best = score
    return winner


@kernel
def end_round(game: Record) -> None:
    """Score the round. The cards stay where they lie until the next deal."""
    table = game.table
    for index in range(as_int(table.rules.players)):
        table.seats[index].round_score = standing(game, index)
        table.seats[index].score += table.seats[index].round_score
    table.round += 1
    table.winner = _match_winner(table)
    table.phase = MATCH_OVER if table.winner != NOBODY or table.round >= table.rules.max_rounds else ROUND_OVER
