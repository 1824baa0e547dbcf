"""Finds how the mover can go out this turn, and whether that wins the match whatever the hidden cards are.

It is a depth-first search through the engine's own moves, in a game made from the mover's view. There each opponent
holds the cheapest cards that it could have. So if the engine names the mover as the winner, no deal would change that.
It leaves a position at once if the points cannot suffice (`hopes.py`), or the cards cannot all be placed (`covers.py`).

An agent may search afresh before each action. The moves are tried in a fixed order, and until a line is found, what is
pruned depends on the position alone. So a search from the next position repeats only a part of this one, and finds a
line within its limit.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.hands.covers import find_cover, stuck_cards
from rummy500.agents.hands.hopes import could_end_with_cards_left, highest_total, points_to_spare, worth_at_most
from rummy500.agents.hands.outs import count_in
from rummy500.agents.hands.worst_game import write_worst_game
from rummy500.env.compiling.intrinsics import copy_record, lowest, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT, ACTIONS, DRAW_STOCK, NO_ACTION, is_discard
from rummy500.env.engine.cards import (
    NO_CARD,
    board_of,
    load,
    size_of,
)
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.sampling import stock_candidates, unseen_cards
from rummy500.env.engine.state import DRAW, GAME, MAX_CARDS, PLAY, Array, Record, as_int, record

MOST_MOVES = 500_000  # That one search tries.
_MOVES_TO_IMPROVE = 50_000  # That it still tries after it has found a first line.
_COVER_STEPS_A_MOVE = 8  # The search for a cover counts against those limits too, but its steps are quicker.
_JOKER_COST = 1.5  # In stuck cards. A joker that frees two is played early, and one that frees fewer is played late.
_STOCK_SHARE = 16  # Each card that could come off the stock gets the limit divided by this.
_SLOTS = 1 << 18  # In the hash table of positions seen. A search stops when half are taken.
_LONGEST_TURN = 2 * MAX_CARDS + 2  # Each card could be swapped for a joker, which is then laid.
_MIXER = 0x2545F4914F6CDD1D  # A large odd number.

# A line's worth is the mover's score for the round, plus _WIN if it wins the match.
_WIN = 1 << 40
_NO_LINE = -_WIN

_STEP = record(game=GAME, count=np.int64, tried=np.int64, actions=(np.int16, ACTION_COUNT))
_SEARCH = record(
    must_win=np.bool_,
    moves_left=np.int64,
    positions=np.int64,  # In the hash table.
    worth=np.int64,  # Of the best line so far.
    length=np.int64,
    line=(np.int16, _LONGEST_TURN),
)


class WayOut(NamedTuple):
    """A turn that ends the round. After a draw from the stock there is a way for every card, and the line stops."""

    actions: list[int]
    points: int  # The mover's score for the round, with the worst card if it draws from the stock.
    wins: bool  # Whether it wins the match, whatever is hidden.


@kernel
def _mixed(key: int, value: int) -> int:
    key = (key ^ value) * _MIXER
    return key ^ (key >> 29 & 0x7_FFFF_FFFF)


@kernel
def _position_key(game: Record) -> int:
    """A hash of all that a turn can change and that matters to its end. The melds may come in any order."""
    table = game.table
    hand = mover_hand(game)
    key = as_int(_MIXER)
    for index in range(table.meld_count):
        meld = table.melds[index]
        shape = _mixed(_mixed(as_int(meld.first), meld.size << 8), meld.is_run << 16)
        key += _mixed(_mixed(shape, meld.jokers), shape)
    for index in range(table.rules.players):
        key = _mixed(key, table.seats[index].laid - table.seats[index].penalty)
    for value in (hand.once, hand.twice, hand.jokers, as_int(table.pile_size), as_int(table.owes)):
        key = _mixed(key, value)
    return _mixed(key, as_int(table.top_copies)) | 1  # 0 marks a free slot.


@kernel
def _is_new(game: Record, search: Record, seen: Array) -> bool:
    """Whether no other order of moves has led to this position. It is then remembered."""
    if search.positions == 0:
        for slot in range(_SLOTS):  # Not before now, since most searches never come this far.
            seen[slot] = 0
    key = _position_key(game)
    slot = (key >> 1) % _SLOTS
    while seen[slot] != 0:
        if seen[slot] == key:
            return False
        slot = (slot + 1) % _SLOTS
    seen[slot] = key
    search.positions += 1
    return True


@kernel
def _spare_points(game: Record, search: Record) -> int:
    """What a line from here could leave unlaid, and still be of use."""
    table = game.table
    score = table.seats[table.player].score
    if search.worth > _WIN // 2:  # Only a win that scores more is.
        return points_to_spare(game, score + search.worth - _WIN + 1)
    for_a_win = points_to_spare(game, as_int(table.rules.target))
    for_more_points = highest_total(table, mover_hand(game)) - (score + search.worth + 1)
    return for_a_win if search.must_win else max(for_a_win, for_more_points)


@kernel
def _has_hope(game: Record, search: Record) -> bool:
    table = game.table
    hand = mover_hand(game)
    points = _spare_points(game, search)
    if points < 0 or could_end_with_cards_left(table):
        return points >= 0
    spare = worth_at_most(table.rules, hand, points)
    if table.rules.closing_discard and not spare:
        return False
    cover = find_cover(table, hand, spare)
    search.moves_left -= cover.steps // _COVER_STEPS_A_MOVE
    return cover.possible


@kernel
def _cost(game: Record, action: int) -> float:
    """How much harder it looks to go out after this move."""
    after = scratch(1, GAME)[0]
    copy_record(after, game)
    if play(after, action, as_int(OLDEST)):
        return 0.0
    hand = mover_hand(after)
    return count_in(hand, stuck_cards(after.table, hand.once)) + _JOKER_COST * ACTIONS[action].jokers


@kernel
def _list_moves(step: Record, only: int) -> None:
    """List the legal moves that could help, or `only` that one. Those that cost least come first."""
    table = step.game.table
    hand = mover_hand(step.game)
    legal = scratch(ACTION_COUNT, np.int16)
    count = list_legal(table, hand, legal)
    discard_ends = size_of(hand) == 1 or could_end_with_cards_left(table)
    step.count = 0
    step.tried = 0
    costs = scratch(ACTION_COUNT, np.float64)
    for index in range(count):
        action = as_int(legal[index])
        is_useless = (action == DRAW_STOCK and table.stock_size > 0) or (is_discard(action) and not discard_ends)
        if is_useless or only not in (NO_ACTION, action):
            continue
        cost = _cost(step.game, action)
        place = step.count
        while place > 0 and costs[place - 1] > cost:
            costs[place] = costs[place - 1]
            step.actions[place] = step.actions[place - 1]
            place -= 1
        costs[place] = cost
        step.actions[place] = action
        step.count += 1


@kernel
def _keep_if_best(path: Array, length: int, search: Record) -> None:
    """The first `length` steps of the path have ended the round."""
    table = path[length].game.table
    mover = path[0].game.table.player
    wins = table.winner == mover
    if not wins and (search.must_win or table.seats[mover].hand_size > 0):
        return
    worth = table.seats[mover].round_score + (_WIN if wins else 0)
    if worth > search.worth:
        search.worth = worth
        search.length = length
        for depth in range(length):
            search.line[depth] = path[depth].actions[path[depth].tried - 1]


@kernel
def _explore(path: Array, first: int, limit: int, search: Record, seen: Array) -> None:
    """Find the best line from the game in `path[0]` that draws nothing from the stock, trying at most `limit` moves."""
    search.worth = _NO_LINE
    search.positions = 0
    search.moves_left = limit
    if path[0].game.table.phase == PLAY and not _has_hope(path[0].game, search):
        return
    _list_moves(path[0], first)
    depth = 0
    while depth >= 0 and search.moves_left > 0 and search.positions < _SLOTS // 2:
        step = path[depth]
        if step.tried == step.count:
            depth -= 1
            continue
        action = as_int(step.actions[step.tried])
        step.tried += 1
        search.moves_left -= 1
        game = path[depth + 1].game
        copy_record(game, step.game)
        if play(game, action, as_int(OLDEST)):
            _keep_if_best(path, depth + 1, search)
            if search.worth != _NO_LINE:
                search.moves_left = min(search.moves_left, _MOVES_TO_IMPROVE)
        elif not is_discard(action) and _has_hope(game, search) and _is_new(game, search, seen):
            depth += 1
            _list_moves(path[depth], as_int(NO_ACTION))


@kernel
def _explore_stock(view: Record, path: Array, limit: int, search: Record, seen: Array) -> int:
    """The worth of a draw from the stock, which is that of the worst card that could come."""
    cards = board_of(stock_candidates(view.table, unseen_cards(view.table, load(view.hand), view.seat)))
    worst = 2 * _WIN
    while cards and worst != _NO_LINE:
        write_worst_game(view, lowest(cards), path[0].game)
        _explore(path, as_int(NO_ACTION), limit // _STOCK_SHARE, search, seen)
        worst = min(worst, search.worth)
        cards &= cards - 1
    return worst


@kernel
def _search_turn(view: Record, first: int, limit: int, search: Record, path: Array, seen: Array) -> None:
    by_stock = _NO_LINE
    if view.table.phase == DRAW and view.table.stock_size > 0 and first in (NO_ACTION, DRAW_STOCK):
        by_stock = _explore_stock(view, path, limit, search, seen)
    write_worst_game(view, as_int(NO_CARD), path[0].game)
    _explore(path, first, limit, search, seen)
    if by_stock > search.worth:
        search.worth = by_stock
        search.length = 1
        search.line[0] = DRAW_STOCK


@entry
def _search_turns(views: Array, rows: Array, first: int, limit: int, searches: Array, path: Array, seen: Array) -> None:
    for i in range(len(rows)):
        _search_turn(views[rows[i]], first, limit, searches[i], path, seen)


@entry
def _mark_near_target(views: Array, out: Array) -> None:
    for i in range(len(views)):
        out[i] = highest_total(views[i].table, load(views[i].hand)) >= views[i].table.rules.target


def _ways_out(views: Array, rows: Array, first: int, limit: int, must_win: bool) -> dict[int, WayOut]:
    """By row, for those of these rows that have one."""
    searches = np.zeros(len(rows), _SEARCH)
    searches["must_win"] = must_win
    path = np.empty((_LONGEST_TURN + 1) * _STEP.itemsize, np.uint8).view(_STEP)  # Plain bytes are quicker to make.
    _search_turns(views, rows, first, limit, searches, path, np.empty(_SLOTS, np.int64))
    return {int(rows[i]): _way_of(searches[i]) for i in (searches["worth"] != _NO_LINE).nonzero()[0]}


def _way_of(search: Record) -> WayOut:
    worth = int(search["worth"])
    wins = worth > _WIN // 2
    return WayOut(search["line"][: search["length"]].tolist(), worth - wins * _WIN, wins)


def way_out(views: Array, first: int = NO_ACTION, limit: int = MOST_MOVES, must_win: bool = False) -> WayOut | None:
    """The best way out for one mover's view record: one that wins the match if there is any, and scores most.

    With `first`, the line must begin with that action. A win counts even if the round ends with cards left in the hand.
    """
    return _ways_out(views, np.zeros(1, np.int64), first, limit, must_win).get(0)


def certain_wins(views: Array) -> dict[int, WayOut]:
    """By row, the best certain win of each of these movers that has one. An agent plays its first action."""
    near_target = np.empty(len(views), np.bool_)
    _mark_near_target(views, near_target)
    rows = near_target.nonzero()[0]
    return _ways_out(views, rows, NO_ACTION, MOST_MOVES, must_win=True) if len(rows) else {}


def winning_moves(views: Array, actions: list[int]) -> dict[int, WayOut]:
    """For one mover's view record, a certain win for each of these legal actions that begins one. The best is first."""
    best = certain_wins(views).get(0)
    if best is None:
        return {}
    found = {best.actions[0]: best}
    for action in actions:
        if action not in found and (way := way_out(views, action, MOST_MOVES // len(actions), must_win=True)):
            found[action] = way
    return found
