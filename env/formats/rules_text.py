"""A rule set in plain English, for whoever plays from a view's text."""

from rummy500.env.engine.cards import ACE_POINTS, HIGH_POINTS, LOW_POINTS
from rummy500.env.rules import HOUSE_RULES, SWITCHES, Rules, duty_kind

_PILE_DRAWS = {
    "top_or_all": "the whole pile, if it has two cards or more, with the duty to lay a new meld that turn",
    "all": "the whole pile, with the duty to lay at once a new meld of cards from both the pile and your hand",
    "deep": "several cards from the top of the pile, with the duty to meld or lay off the deepest at once",
}
_DUTIES = {
    "top_or_all": "must lay a new meld this turn",
    "all": "must now lay a new meld with one of {cards} and a card held before",
    "deep": "must now meld or lay off {cards}",
    "top": "must now meld or lay off {cards}",
}
_ACES = {"high_or_low": "high or low", "high": "only high", "low": "only low"}


def duty_text(rules: Rules, cards: list[str]) -> str:
    """What the mover owes, given the duty's cards."""
    duty = _DUTIES[duty_kind(rules, cards)].format(cards=" ".join(cards))
    return f"{duty}, or lose {rules.pile_penalty} points" if rules.pile_penalty else duty


def rules_text(rules: Rules) -> str:
    """The switches speak through their declared meanings, so a new one needs no line here."""
    decks = "One deck" if rules.decks == 1 else f"{rules.decks} decks"
    lines = [
        f"{decks} and {rules.jokers} jokers. A turn is one draw, any melds and lay-offs, and one discard.",
        _drawing(rules),
        _melding(rules),
        *(HOUSE_RULES[name].meaning for name in SWITCHES if getattr(rules, name)),
        _ending(rules),
        _scoring(rules),
        f"The sole leader wins on reaching {rules.target}. After {rules.max_rounds} rounds the match is cut off.",
    ]
    return "\n- ".join([f"Rules of 500 Rummy ({rules.name}):", *lines])


def _drawing(rules: Rules) -> str:
    sources = ["from the stock"]
    if rules.pile_draw == "deep" and not rules.top_must_be_laid:
        sources.append("the pile's top card, which you may not discard that turn")
    elif rules.pile_draw != "all":
        sources.append("the pile's top card")
    if not rules.top_only:
        sources.append(_PILE_DRAWS[rules.pile_draw])
    duty = f"A failed duty costs {rules.pile_penalty} points." if rules.pile_penalty else "A duty must be met."
    return f"Draw {'; or '.join(sources)}. {duty}"


def _melding(rules: Rules) -> str:
    sets = ", or a set of 3 or 4 cards of one rank in different suits" if rules.sets else ""
    jokers = " A joker stands for any card, but a meld needs two real ones." if rules.jokers else ""
    return (
        f"A meld is a run of 3 or more cards of one suit{sets}. An ace is {_ACES[rules.aces]}.{jokers} "
        "A lay-off adds a card to anyone's meld, and scores for you."
    )


def _ending(rules: Rules) -> str:
    stock = "when someone draws from an empty stock"
    if rules.reshuffles:
        stock = f"when the stock runs out and the pile cannot refill it (reshuffles allowed: {rules.reshuffles})"
    return (
        f"A round ends when a hand is empty, {stock}, or after {rules.stall_turns} idle turns in a row, in which "
        "nobody draws from the stock or lays a card."
    )


def _scoring(rules: Rules) -> str:
    bonus = f", plus {rules.going_out_bonus} for going out" if rules.going_out_bonus else ""
    low_cards = "their number" if rules.face_values else LOW_POINTS
    low_ace = f" ({rules.low_ace_points} at the start of a run)" if rules.low_ace_points != ACE_POINTS else ""
    joker = f", a joker {rules.joker_points}" if rules.jokers else ""
    return (
        f"You then score the cards you laid, minus those you hold{bonus}. 2 to 9 count {low_cards}, "
        f"T J Q K {HIGH_POINTS}, an ace {ACE_POINTS}{low_ace}{joker}."
    )
