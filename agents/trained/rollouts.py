"""Rollouts: games dealt by the belief, played on together until one seat's next draw, and judged by the critic."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.moves import best_moves
from rummy500.agents.trained.chance import NEWEST_CHANCE, win_chances
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.agents.trained.weights import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE
from rummy500.env.compiling.intrinsics import copy_record, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT, DRAW_STOCK, is_draw
from rummy500.env.engine.cards import load
from rummy500.env.engine.episodes import MARGIN, MOVED, ROUND, advance
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.sampling import sample_game
from rummy500.env.engine.state import DRAW, GAME, MAX_SEATS, Array, Record, as_int, record
from rummy500.env.environments.batch import mover_views
from rummy500.env.formats.describe import seats_of
from rummy500.env.games.arrays import blank_records, copy_of
from rummy500.env.games.calls import try_move
from rummy500.env.games.history import MoveLog, log_move
from rummy500.env.rules import Rules

RUNNING, AT_DRAW, SCORED = range(3)  # ROLLOUT.state
ROLLOUT = record(seat=np.int64, state=np.int64, margin=np.float64)
_DRAWS_SEEN = 2

# The actions for the games at these rows, given their decisions.
Chooser = Callable[[Array, Decisions], Array]


class Outcomes(NamedTuple):
    """What each rollout came to for its seat."""

    margin: Array  # Of the round, in points.
    chance: Array  # Of winning the match.
    work: Array  # The legal moves in its decisions: a measure of time that repeats exactly.


@kernel
def _bury_top_card(game: Record) -> None:
    """Move the stock's top card to its bottom. Nobody has seen either, so the deal is as likely as it was."""
    for place in range(game.table.stock_size - 1, 0, -1):
        game.stock[place], game.stock[place - 1] = game.stock[place - 1], game.stock[place]


@kernel
def _play(game: Record, rollout: Record, action: int) -> None:
    if is_draw(action) and action != DRAW_STOCK:
        _bury_top_card(game)  # Later turns then get the same cards in all rollouts of a deal, so more luck cancels.
    margins = scratch(MAX_SEATS, np.float32)
    if advance(game, action, as_int(ROUND), as_int(MARGIN), margins) != MOVED:
        rollout.state = SCORED
        rollout.margin = margins[rollout.seat]
    elif game.table.player == rollout.seat and game.table.phase == DRAW:
        rollout.state = AT_DRAW


@entry
def _play_on(games: Array, rollouts: Array, moves: Array, lengths: Array, rows: Array, actions: Array) -> None:
    """Play each row's action, and the forced moves that follow it."""
    legal = scratch(ACTION_COUNT, np.int16)
    for i in range(len(rows)):
        row = rows[i]
        game = games[row]
        action = actions[i]
        while True:
            log_move(moves, lengths, row, as_int(game.table.player), action)
            _play(game, rollouts[row], action)
            if rollouts[row].state != RUNNING or lengths[row] == moves.shape[1]:
                break
            if list_legal(game.table, mover_hand(game), legal) > 1:
                break
            action = as_int(legal[0])


@entry
def _cut_stocks(games: Array, rows: Array) -> None:
    """Bury the cards of the next two draws of every seat, which are those that the critic sees."""
    for row in rows:
        for _ in range(_DRAWS_SEEN * games[row].table.rules.players):
            _bury_top_card(games[row])


@entry
def _copy_games(source: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        copy_record(out[i], source[rows[i]])


def policy_actions(networks: Networks, decisions: Decisions) -> Array:
    """The move with the highest score in each decision."""
    actions = decisions.actions
    if len(actions) == len(decisions):
        return actions
    return actions[best_moves(networks.scores(decisions), decisions.offsets)]


def roll_out(
    networks: Networks,
    rules: Rules,
    starts: Array,
    rows: Array,
    log: MoveLog,
    actions: Array,
    choose: Chooser | None = None,
    chance_version: int = NEWEST_CHANCE,
    stocks: int = 1,
) -> Outcomes:
    """Rollout i plays `actions[i]` in a copy of game `starts[rows[i]]`, and adds its moves to row i of the log.

    The policy makes all the later moves, unless `choose` is given. `stocks` is as in `movers_values`.
    """
    games = blank_records(GAME, len(rows))
    _copy_games(starts, rows, games)
    rollouts = np.zeros(len(rows), ROLLOUT)
    rollouts["seat"] = games["table"]["player"]
    running = np.arange(len(rows), dtype=np.int64)
    work = np.zeros(len(rows), np.int64)
    while True:
        log.make_room()
        _play_on(games, rollouts, log.moves, log.lengths, running, actions)
        running = running[rollouts["state"][running] == RUNNING]
        if not len(running):
            return Outcomes(*_judge(networks, rules, games, rollouts, chance_version, stocks), work)
        decisions = Decisions(rules, mover_views(games, running), functools.partial(log.take, running))
        actions = choose(running, decisions) if choose else policy_actions(networks, decisions)
        offsets = decisions.offsets
        work[running] += offsets[1:] - offsets[:-1]


def mean_margin(starts: Array, line: list[int]) -> float:
    """The mover's margin in these games after a line of actions that ends the round."""
    seat = int(starts["table"]["player"][0])
    margins = []
    for row in range(len(starts)):
        game = copy_of(starts, row)
        for action in line:
            try_move(game, action, OLDEST)
        scores = seats_of(game[0]["table"])["round_score"]
        margins.append(scores[seat] - np.delete(scores, seat).mean())
    return float(np.mean(margins))


def _judge(
    networks: Networks, rules: Rules, games: Array, rollouts: Array, chance_version: int, stocks: int
) -> tuple[Array, Array]:
    """A round that is over has its result. In the others, the critic says what is still to come."""
    margin = rollouts["margin"].copy()
    chance = np.empty_like(margin)
    if len(scored := np.flatnonzero(rollouts["state"] == SCORED)):
        chances = win_chances(rules, games, scored, chance_version)
        chance[scored] = chances[np.arange(len(scored)), rollouts["seat"][scored]]
    if len(running := np.flatnonzero(rollouts["state"] == AT_DRAW)):
        margin[running], chance[running] = movers_values(networks, rules, games, running, chance_version, stocks)
    return margin, chance


def movers_values(
    networks: Networks, rules: Rules, games: Array, rows: Array, chance_version: int, stocks: int = 1
) -> tuple[Array, Array]:
    """For the mover in each of these games: the round's expected margin, and the chance of winning the match.

    The critic sees the next draws. With more `stocks`, it judges so many cuts of each game's stock, which is left cut.
    Their mean has less of that luck in it.
    """
    before = win_chances(rules, games, rows, chance_version)[np.arange(len(rows)), games["table"]["player"][rows]]
    state = networks.state(mover_views(games, rows))
    values = networks.values(networks.critic_inputs(state, games, rows)).astype(np.float64)
    for _ in range(stocks - 1):
        _cut_stocks(games, rows)
        values += networks.values(networks.critic_inputs(state, games, rows))
    values /= stocks
    # One round can hardly move a chance by twice the spread of the whole match, whatever the critic says.
    reach = 2 * np.sqrt(before * (1 - before))
    gain = np.clip(values[:, CHANCE_VALUE] / CHANCE_SCALE, -reach, reach)
    return values[:, MARGIN_VALUE] / MARGIN_SCALE, (before + gain).clip(0, 1)


@entry
def _sample_games(views: Array, odds: Array, streams: Array, out: Array) -> None:
    view = views[0]
    for i in range(len(out)):
        sample_game(view.table, load(view.hand), view.seat, odds, streams[0], out[i])


class Dealer:
    """Makes whole games that fit one view, each as likely as the belief holds it to be."""

    def __init__(self, networks: Networks, views: Array, stream: Array, params: SearchParams = DEFAULT_PARAMS) -> None:
        doubt = params.belief_doubt
        chances = networks.hidden_chances(views).astype(np.float64)
        self._odds = ((chances + doubt / 10) / (1 + doubt - chances)).astype(np.float32)
        self._views = views
        self._stream = stream

    def deal(self, count: int) -> Array:
        games = blank_records(GAME, count)
        _sample_games(self._views, self._odds, self._stream, games)
        return games
