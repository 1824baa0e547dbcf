"""Says which rule an illegal move breaks. The engine has already decided that it is illegal."""

from typing import Any, Protocol

from rummy500.env.engine import actions
from rummy500.env.engine.cards import ACE, RANKS, Cards, has, minus, rank_of
from rummy500.env.engine.legal import may_lay_off, may_leave
from rummy500.env.engine.melds import run_starts
from rummy500.env.errors import IllegalActionError, whole_number
from rummy500.env.formats.notation import ACTION_NAMES, card_id, cards_from, names_of
from rummy500.env.rules import Rules, duty_kind, engine_rules

REASONS = {
    "match_over": "the match is over",
    "draw_first": "a turn starts with a draw",
    "already_drawn": "you draw only once a turn",
    "quiet_first_turn": "your first turn of a round is only a draw of one card and a discard",
    "no_top_draw": "these rules offer the whole pile or none of it",
    "top_only": "these rules let you take only the top card of the pile",
    "top_needs_card": "you may take the top card only if you can then meld it or lay it off",
    "quiet_stock_only": "the top card must be laid at once, and you lay nothing on your first turn of a round",
    "no_deep_draw": "these rules do not let you take just a part of the pile",
    "no_pile_draw": "under these rules you say how many cards you take, such as draw 3",
    "pile_too_small": "the pile does not hold enough cards for that draw",
    "pile_needs_meld": "you may take the pile only if you can then lay a new meld",
    "pile_needs_mixed_meld": "you may take the pile only if you can then meld a card from it with one from your hand",
    "deep_needs_card": "you may draw that deep only if you can then meld or lay off the deepest card",
    "not_in_hand": "you do not hold the cards",
    "no_sets": "these rules allow only runs",
    "no_wrap": "a run may not go round the corner from king over ace to two",
    "aces_high": "an ace is only high, so it may follow a king but not start a run",
    "aces_low": "an ace is only low, so it may start a run but not follow a king",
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
    "owes_top": "your next move must meld or lay off the card you took",
    "discard_ban": "you may not discard the card you just took from the pile",
}
_UNMET_DRAW = {"top_or_all": "pile_needs_meld", "all": "pile_needs_mixed_meld", "deep": "deep_needs_card"}
_UNMET_DUTY = {"top_or_all": "owes_meld", "all": "owes_mixed_meld", "deep": "owes_deepest", "top": "owes_top"}


class MoverView(Protocol):
    """What a refusal needs of the mover's `View`."""

    @property
    def rules(self) -> Rules: ...

    def to_dict(self) -> dict[str, Any]: ...

    def legal_actions(self) -> list[int]: ...

    def melds_taking(self, action: int) -> list[int]: ...


def checked_action(action: object, what: str = "An action") -> int:
    return whole_number(what, action, 0, actions.ACTION_COUNT - 1, IllegalActionError)


def refusal(view: MoverView, action: int) -> IllegalActionError:
    """The error for a move that the engine refused."""
    rule = _Attempt(view, action).broken_rule()
    return IllegalActionError(f"{ACTION_NAMES[action]!r} is illegal: {REASONS[rule]}.", rule)


class _Attempt:
    """An illegal move, with what its player could see."""

    def __init__(self, view: MoverView, action: int) -> None:
        self.view = view
        self.rules = view.rules
        self.table = view.to_dict()
        self.action = action
        self.move = actions.ACTIONS[action]
        self.quiet = self.rules.quiet_first_turn and self.table["first_turn"][self.table["seat"]]

    def broken_rule(self) -> str:
        phase = self.table["phase"]
        if phase == "over":
            return "match_over"
        if self.action in self.view.legal_actions():
            return "wrong_meld"
        if not actions.is_draw(self.action):
            return "draw_first" if phase == "draw" else self._broken_by_play()
        if phase != "draw":
            return "already_drawn"
        return self._broken_by_top_draw() if self.action == actions.DRAW_TOP else self._broken_by_pile_draw()

    def _broken_by_top_draw(self) -> str:
        if self.rules.pile_draw == "all":
            return "no_top_draw"
        return "quiet_stock_only" if self.quiet else "top_needs_card"

    def _broken_by_pile_draw(self) -> str:
        mode = self.rules.pile_draw
        if self.rules.top_only:
            return "top_only"
        if (self.move["kind"] == actions.DRAW_DEEP) != (mode == "deep"):
            return "no_pile_draw" if mode == "deep" else "no_deep_draw"
        if self.quiet:
            return "quiet_first_turn"
        needed = {"top_or_all": 2, "all": 1, "deep": self.move["size"]}[mode]
        return "pile_too_small" if len(self.table["pile"]) < needed else _UNMET_DRAW[mode]

    def _broken_by_play(self) -> str:
        hand = cards_from(map(card_id, self.table["hand"]))
        spent = Cards(int(self.move["real"]), 0, int(self.move["jokers"]))
        if names_of(minus(spent, hand)):
            return "not_in_hand"
        if actions.is_discard(self.action):
            binding = self.table["duty"] is not None and self.rules.pile_penalty == 0
            return self._unmet_duty() if binding else "discard_ban"
        if self.quiet:
            return "quiet_first_turn"
        if rule := self._broken_on_table():
            return rule
        left = minus(hand, spent)
        left = left._replace(jokers=left.jokers + actions.is_swap(self.action))
        if not may_leave(self.rules, left):
            return "close_with_joker" if left.jokers else "keep_discard"
        return self._unmet_duty()

    def _unmet_duty(self) -> str:
        return _UNMET_DUTY[duty_kind(self.rules, self.table["duty"]["cards"])]

    def _broken_on_table(self) -> str | None:
        if self.move["kind"] == actions.SET:
            return None if self.rules.sets else "no_sets"
        if self.move["kind"] == actions.RUN:
            return self._broken_by_run()
        fits = bool(self.view.melds_taking(self.action))
        if actions.is_swap(self.action):
            if not self.rules.joker_swap:
                return "no_swaps"
            return None if fits else "no_such_joker"
        if not may_lay_off(self.rules, self.table["opened"][self.table["seat"]]):
            return "layoff_needs_meld"
        return None if fits else self._misplaced_ace() or "does_not_fit"

    def _broken_by_run(self) -> str | None:
        first = int(self.move["card"])
        size = int(self.move["size"])
        if has(run_starts(engine_rules(self.rules), size), first):
            return None
        turns_corner = rank_of(first) + size > RANKS + 1
        return "no_wrap" if turns_corner else f"aces_{self.rules.aces}"

    def _misplaced_ace(self) -> str | None:
        """For a lay-off of an ace at the end of a run where none may lie."""
        barred = {"high": actions.LAY_LOW, "low": actions.LAY_HIGH}.get(self.rules.aces)
        is_ace = rank_of(int(self.move["card"])) == ACE
        return f"aces_{self.rules.aces}" if is_ace and self.move["kind"] == barred else None
