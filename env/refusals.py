"""Says which rule an illegal move breaks. The engine has already decided that it is illegal."""

from rummy500.env.engine import actions
from rummy500.env.engine.cards import RANKS, Cards, minus, rank_of
from rummy500.env.engine.legal import may_lay_off, may_leave
from rummy500.env.engine.state import Record
from rummy500.env.errors import IllegalActionError, whole_number
from rummy500.env.formats.describe import stored_cards
from rummy500.env.formats.notation import ACTION_NAMES, names_of
from rummy500.env.view import View, view_records

REASONS = {
    "match_over": "the match is over",
    "draw_first": "a turn starts with a draw",
    "already_drawn": "you draw only once a turn",
    "quiet_first_turn": "your first turn of a round is only a draw of one card and a discard",
    "no_top_draw": "these rules offer the whole pile or none of it",
    "no_deep_draw": "these rules do not let you take just a part of the pile",
    "no_pile_draw": "under these rules you say how many cards you take, such as draw 3",
    "pile_too_small": "the pile does not hold enough cards for that draw",
    "pile_needs_meld": "you may take the pile only if you can then lay a new meld",
    "pile_needs_mixed_meld": "you may take the pile only if you can then meld a card from it with one from your hand",
    "deep_needs_card": "you may draw that deep only if you can then meld or lay off the deepest card",
    "not_in_hand": "you do not hold the cards",
    "no_sets": "these rules allow only runs",
    "no_wrap": "a run may not go round the corner from king over ace to two",
    "no_swaps": "these rules do not let you swap a joker",
    "no_such_joker": "no joker on the table stands for that card",
    "layoff_needs_meld": "you may lay off only after a meld of your own this round",
    "does_not_fit": "no meld takes that card there",
    "wrong_meld": "the chosen meld does not take that move",
    "keep_discard": "you must keep a card to close with",
    "close_with_joker": "you can't close with a joker",
    "owes_meld": "you took the pile, so you must lay a new meld this turn",
    "owes_mixed_meld": "you took the pile, so your next move must meld a card from it with one from your hand",
    "owes_deepest": "your next move must meld or lay off the deepest card you took",
    "discard_ban": "you may not discard the card you just took from the pile",
}
_UNMET_DRAW = {"top_or_all": "pile_needs_meld", "all": "pile_needs_mixed_meld", "deep": "deep_needs_card"}
_UNMET_DUTY = {"top_or_all": "owes_meld", "all": "owes_mixed_meld", "deep": "owes_deepest"}


def checked_action(action: object, what: str = "An action") -> int:
    return whole_number(what, action, 0, actions.ACTION_COUNT - 1, IllegalActionError)


def refusal(view: View, action: int) -> IllegalActionError:
    """The error for a move that the engine refused. `view` is the mover's."""
    rule = _broken_rule(view, action)
    return IllegalActionError(f"{ACTION_NAMES[action]!r} is illegal: {REASONS[rule]}.", rule)


def _broken_rule(view: View, action: int) -> str:
    if view.phase == "over":
        return "match_over"
    if action in view.legal_actions():
        return "wrong_meld"
    if actions.is_draw(action) != (view.phase == "draw"):
        return "draw_first" if view.phase == "draw" else "already_drawn"
    move = actions.ACTIONS[action]
    quiet = view.rules.quiet_first_turn and view.to_dict()["first_turn"][view.seat]
    return _broken_by_draw(view, move, quiet) if actions.is_draw(action) else _broken_by_play(view, action, quiet)


def _broken_by_draw(view: View, move: Record, quiet: bool) -> str:
    mode = view.rules.pile_draw
    if move["kind"] == actions.DRAW_TOP:
        return "no_top_draw"
    if (move["kind"] == actions.DRAW_DEEP) != (mode == "deep"):
        return "no_pile_draw" if mode == "deep" else "no_deep_draw"
    if quiet:
        return "quiet_first_turn"
    needed = {"top_or_all": 2, "all": 1, "deep": move["size"]}[mode]
    return "pile_too_small" if len(view.pile) < needed else _UNMET_DRAW[mode]


def _broken_by_play(view: View, action: int, quiet: bool) -> str:
    rules = view.rules
    move = actions.ACTIONS[action]
    hand = stored_cards(view_records(view)[0]["hand"])
    spent = Cards(int(move["real"]), 0, int(move["jokers"]))
    if names_of(minus(spent, hand)):
        return "not_in_hand"
    binding = view.duty is not None and rules.pile_penalty == 0
    if actions.is_discard(action):
        return _UNMET_DUTY[rules.pile_draw] if binding else "discard_ban"
    if quiet:
        return "quiet_first_turn"
    if rule := _broken_on_table(view, action):
        return rule
    left = minus(hand, spent)
    left = left._replace(jokers=left.jokers + actions.is_swap(action))
    if not may_leave(rules, left):
        return "close_with_joker" if left.jokers else "keep_discard"
    return _UNMET_DUTY[rules.pile_draw]


def _broken_on_table(view: View, action: int) -> str | None:
    rules = view.rules
    move = actions.ACTIONS[action]
    if move["kind"] == actions.SET:
        return None if rules.sets else "no_sets"
    if move["kind"] == actions.RUN:
        turns_corner = rank_of(int(move["card"])) + move["size"] > RANKS + 1
        return "no_wrap" if turns_corner and not rules.wrap else None
    if actions.is_swap(action):
        return None if view.melds_taking(action) else "no_such_joker" if rules.joker_swap else "no_swaps"
    if not may_lay_off(rules, view.to_dict()["opened"][view.seat]):
        return "layoff_needs_meld"
    return None if view.melds_taking(action) else "does_not_fit"
