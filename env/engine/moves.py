"""What a legal move does to a game."""

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import (
    ACTIONS,
    DRAW_PILE,
    DRAW_STOCK,
    DRAW_TOP,
    hand_after,
    is_discard,
    is_draw,
    is_meld,
    is_swap,
    spent,
)
from rummy500.env.engine.cards import (
    JOKER,
    NO_CARD,
    Cards,
    board_of,
    has,
    load,
    minus,
    no_cards,
    plus,
    single,
    size_of,
    store,
)
from rummy500.env.engine.legal import (
    brings_duty,
    duty_of_draw,
    is_quiet,
    may_lay_off,
    mover_hand,
    pile_card,
    settles,
    wants_any_meld,
)
from rummy500.env.engine.melds import add_to_meld, lay_offs, load_wants, open_meld
from rummy500.env.engine.rounds import end_round, put_on_pile, restock, start_turn, take_from_stock
from rummy500.env.engine.state import DEEP, PLAY, Record, as_int


@kernel
def draw_depth(table: Record, action: int) -> int:
    """The number of cards that a draw takes from the pile."""
    if action == DRAW_PILE:
        return as_int(table.pile_size)
    return 1 if action == DRAW_TOP else as_int(ACTIONS[action].size)


@kernel
def pile_top(table: Record, depth: int) -> Cards:
    """The top `depth` cards of the pile."""
    if depth == table.pile_size:
        return load(table.pile_cards)
    cards = no_cards()
    for place in range(1, depth + 1):
        cards = plus(cards, pile_card(table, place))
    return cards


@kernel
def _set_hand(game: Record, hand: Cards) -> None:
    store(game.hands[game.table.player], hand)
    game.table.seats[game.table.player].hand_size = size_of(hand)


@kernel
def _take_from_pile(table: Record, action: int) -> Cards:
    depth = draw_depth(table, action)
    seat = table.seats[table.player]
    taken = pile_top(table, depth)
    if brings_duty(table.rules, action):
        table.owes = True
        store(table.duty_cards, duty_of_draw(table, depth))
    elif table.rules.pile_draw == DEEP:
        table.top_taken = table.pile[table.pile_size - 1]
        table.top_copies = 1
    table.pile_size -= depth
    store(table.pile_cards, minus(load(table.pile_cards), taken))
    store(seat.known, plus(load(seat.known), taken))
    return taken


@kernel
def _draw(game: Record, action: int) -> None:
    table = game.table
    if action == DRAW_STOCK:
        taken = single(take_from_stock(game))
        table.progressed = True
    else:
        taken = _take_from_pile(table, action)
    _set_hand(game, plus(mover_hand(game), taken))
    table.seats[table.player].passed = board_of(load(table.pile_cards))
    table.phase = PLAY


@kernel
def _follow_duty(table: Record, hand: Cards, action: int) -> None:
    """Settle the duty, charge for it, or let it stand."""
    rules = table.rules
    duty_cards = load(table.duty_cards)
    if is_discard(action) or not settles(rules, hand, duty_cards, action):
        ends_turn = is_discard(action) or size_of(hand_after(hand, action)) == 0
        if wants_any_meld(duty_cards) and not ends_turn:
            return
        table.seats[table.player].penalty += rules.pile_penalty
    table.owes = False
    store(table.duty_cards, no_cards())


@kernel
def _lay(table: Record, action: int, meld: int) -> None:
    table.progressed = True
    if is_meld(action):
        open_meld(table, action)
        table.seats[table.player].opened = True
    else:
        add_to_meld(table, action, meld)
    if table.top_taken != NO_CARD and has(board_of(spent(action)), as_int(table.top_taken)):
        table.top_taken = NO_CARD
        table.top_copies = 0
    elif table.top_taken == JOKER and is_swap(action):
        table.top_copies += 1


@kernel
def _discard(table: Record, card: int) -> None:
    seat = table.seats[table.player]
    put_on_pile(table, card)
    seat.discarded |= 1 << card
    seat.last_discard = card
    seat.unlaid = 0
    if not is_quiet(table):
        wants = load_wants(table)
        seat.unlaid = wants.swaps | (lay_offs(wants) if may_lay_off(table.rules, seat.opened) else 0)
    seat.first_turn = False
    table.idle_turns = 0 if table.progressed else table.idle_turns + 1


@kernel
def _pass_turn(game: Record) -> bool:
    """Start the next turn. False if the round ends instead."""
    table = game.table
    rules = table.rules
    if table.idle_turns >= rules.stall_turns:
        return False
    if table.stock_size == 0 and rules.reshuffles > 0 and not restock(game):
        return False
    start_turn(table, table.player + 1 if table.player + 1 < rules.players else 0)
    return True


@kernel
def _play_cards(game: Record, action: int, meld: int) -> bool:
    """Meld, lay off, swap or discard. False if that ends the round."""
    table = game.table
    hand = mover_hand(game)
    seat = table.seats[table.player]
    if table.owes:
        _follow_duty(table, hand, action)
    _set_hand(game, hand_after(hand, action))
    store(seat.known, hand_after(load(seat.known), action))
    if is_discard(action):
        _discard(table, as_int(ACTIONS[action].card))
        return seat.hand_size > 0 and _pass_turn(game)
    _lay(table, action, meld)
    return seat.hand_size > 0


@kernel
def play(game: Record, action: int, meld: int) -> bool:
    """Make a legal move, on the given meld or the OLDEST. True if it ended the round, which is then scored."""
    if is_draw(action):
        if action != DRAW_STOCK or game.table.stock_size > 0:
            _draw(game, action)
            return False
    elif _play_cards(game, action, meld):
        return False
    end_round(game)
    return True
