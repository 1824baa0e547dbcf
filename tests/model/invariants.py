"""What must hold after every move, checked in compiled code. The checks count cards from the raw records."""

import random
from collections import Counter

import numpy as np

from model.chance import KIND_OF, KINDS, random_rules, random_style
from rummy500.env.compiling.intrinsics import lowest, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.episodes import MATCH, MOVED, WIN, advance
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.state import MATCH_OVER, as_int
from rummy500.env.engine.streams import below, new_streams, uniform
from rummy500.env.games.game import game_of, new_games

BROKEN = (
    None,
    "a card is lost or doubled",
    "a count or summary disagrees with the cards",
    "a known card is not in the hand",
    "the player to move has no move",
    "the round does not end",
)
FINE, CARDS, SUMMARY, KNOWN, STUCK, ENDLESS = range(len(BROKEN))
JOKER = 61  # A card is 16 * suit + rank.
PLACES = 64
MELD = KINDS.index("meld")
SWAP = KINDS.index("swap")
_KIND_OF = np.array(KIND_OF, np.int8)
LONGEST_MATCH = 20_000


@kernel
def _add(counts, cards, sign):
    """Count stored cards in or out, and return their number."""
    size = as_int(cards.jokers)
    counts[JOKER] += sign * size
    for board in (cards.once, cards.twice):
        while board:
            counts[lowest(board)] += sign
            board &= board - 1
            size += 1
    return size


@kernel
def _all_zero(counts):
    found = 0
    for card in range(PLACES):
        found |= counts[card]
    return found == 0


@kernel
def _add_melds(counts, table):
    for index in range(table.meld_count):
        meld = table.melds[index]
        suit = meld.first // 16
        rank = meld.first % 16
        for place in range(meld.size):
            card = 16 * suit + (rank + place) % 13 if meld.is_run else 16 * ((suit + place) % 4) + rank
            counts[JOKER if meld.jokers >> card & 1 else card] += 1


@kernel
def _check_cards(game):
    table = game.table
    counts = scratch(PLACES, np.int8)
    for card in range(PLACES):
        counts[card] = 0
    _add_melds(counts, table)
    _add(counts, table.melded, -1)
    summaries_agree = _all_zero(counts)
    for place in range(table.pile_size):
        counts[table.pile[place]] += 1
    _add(counts, table.pile_cards, -1)
    if not (summaries_agree and _all_zero(counts)):
        return SUMMARY
    _add(counts, table.melded, 1)
    _add(counts, table.pile_cards, 1)
    for place in range(table.stock_size):
        counts[game.stock[place]] += 1
    for seat in range(table.rules.players):
        hand = game.hands[seat]
        known = table.seats[seat].known
        if _add(counts, hand, 1) != table.seats[seat].hand_size or hand.twice & ~hand.once:
            return SUMMARY
        if known.once & ~hand.once or known.twice & ~hand.twice or not 0 <= known.jokers <= hand.jokers:
            return KNOWN
    for card in range(PLACES):
        counts[card] -= table.rules.decks * (card % 16 < 13)
    counts[JOKER] -= table.rules.jokers
    return FINE if _all_zero(counts) else CARDS


@kernel
def _choose(actions, count, odds, stream):
    """A kind of move by its odds, and then one of that kind. The ids of a kind lie together."""
    total = 0.0
    chosen = 0
    start = 0
    for end in range(1, count + 1):
        kind = _KIND_OF[actions[start]]
        if end == count or _KIND_OF[actions[end]] != kind:
            total += odds[kind]
            if uniform(stream) * total <= odds[kind]:
                chosen = actions[start + below(stream, end - start)]
            start = end
    return as_int(chosen)


@entry
def _play_checked(games, odds, streams, limit):
    """Play on for up to `limit` moves. Returns what broke, and the numbers of moves and finished rounds."""
    game = games[0]
    actions = scratch(ACTION_COUNT, np.int16)
    rules = game.table.rules
    # A turn that is not idle draws from the stock or lays a card, and each can happen only so often.
    most_progress = (52 * rules.decks + rules.jokers) * (rules.reshuffles + 3)
    moves = 0
    rounds = 0
    progress = 0
    idle_moves = 0
    while True:
        broken = _check_cards(game)
        if broken or game.table.phase == MATCH_OVER or moves == limit:
            return broken, moves, rounds
        count = list_legal(game.table, mover_hand(game), actions)
        if count == 0:
            return STUCK, moves, rounds
        action = _choose(actions, count, odds, streams[0])
        idle_moves += 1
        if action == 0 or MELD <= _KIND_OF[action] <= SWAP:
            progress += 1
            idle_moves = 0
        if progress > most_progress or idle_moves > 2 * rules.stall_turns + 1:
            return ENDLESS, moves, rounds
        moves += 1
        if advance(game, action, MATCH, WIN, scratch(8, np.float32)) != MOVED:
            rounds += 1
            progress = 0
            idle_moves = 0


def play_checked(games, style, seed, limit):
    """Play the game in an array of one record. Returns the numbers of moves and finished rounds."""
    broken, moves, rounds = _play_checked(games, np.array(style, np.float64), new_streams(seed, 1), limit)
    assert not broken, f"after {moves} moves, {BROKEN[broken]}"
    return moves, rounds


def check_matches(moves, seed=0):
    """Check random matches under random rules for this many moves, and return the tally."""
    tally = Counter()
    rng = random.Random(seed)
    while tally["moves"] < moves:
        rules = random_rules(rng)
        games = new_games(rules, np.array([rng.getrandbits(64)], np.uint64))
        limit = min(moves - tally["moves"], LONGEST_MATCH)
        try:
            played, rounds = play_checked(games, random_style(rng), rng.getrandbits(64), limit)
        except AssertionError as error:
            error.add_note(f"Seed {seed}, match {tally['rule sets'] + 1}: {game_of(rules, games, b'')!r}")
            raise
        tally.update({"moves": played, "rounds": rounds, "rule sets": 1})
    return tally
