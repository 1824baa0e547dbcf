"""The table and the rules in plain English, for whoever plays from a view's text."""

from typing import Any

from rummy500.env.engine.cards import ACE_POINTS, HIGH_POINTS, LOW_POINTS
from rummy500.env.formats.notation import ACTION_NAMES
from rummy500.env.games.history import History
from rummy500.env.rules import HOUSE_RULES, SWITCHES, Rules, duty_kind

_MOVES_A_SEAT = 6  # About two turns of each seat are told.
_NOTATION = (
    "A card is a rank (A 2-9 T J Q K) and a suit (C D H S). * is a joker, *9H a joker laid as 9H, and ?? a hidden "
    "card. Cards shown in another hand were seen to be taken. The pile's top card is last."
)
_HOW_TO_ANSWER = "Answer with one move. A longer meld may be written whole, and several cards may be laid off at once."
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


def table_text(rules: Rules, view: dict[str, Any], hands: list[list[str]] | None = None) -> str:
    """Where the cards of a `View.to_dict()` lie. With `hands`, every seat's cards are shown."""
    over = view["phase"] == "over"
    owes = f", and {_duty_text(rules, view['duty']['cards'])}" if view["duty"] else ""
    turn = f"seat {view['player']} to {view['phase']}{owes}"
    lines = [f"After round {view['round']}" if over else f"Round {view['round'] + 1}: {turn}"]
    for seat, size in enumerate(view["hand_sizes"]):
        seen = hands[seat] if hands else _seen_cards(view, seat)
        marker = ">" if seat == view["player"] and not over else " "
        cards = " ".join(seen + ["??"] * (size - len(seen)))
        lines.append(f"{marker} seat {seat}  score {view['scores'][seat]:4}  laid {view['laid'][seat]:3}  {cards}")
    lines.append(f"  stock   {view['stock_size']} cards")
    lines.append(f"  pile    {' '.join(view['pile']) or 'empty'}")
    lines += [f"  meld {index:<2} {_meld_text(meld)}" for index, meld in enumerate(view["melds"])]
    return "\n".join(line.rstrip() for line in lines)


def view_text(rules: Rules, view: dict[str, Any], history: History, legal_actions: list[int]) -> str:
    """All that a person or a language model needs in order to play a seat."""
    notes = [
        f"You are seat {view['seat']}. {_NOTATION}",
        *(_seat_text(view, seat) for seat in range(rules.players)),
        *_round_lines(rules, view),
        *_history_lines(history, _MOVES_A_SEAT * rules.players),
    ]
    return "\n\n".join([table_text(rules, view), "\n".join(notes), rules_text(rules), _moves_text(legal_actions)])


def _seen_cards(view: dict[str, Any], seat: int) -> list[str]:
    return view["hand"] if seat == view["seat"] else view["known"][seat]


def _meld_text(meld: dict[str, Any]) -> str:
    return f"{' '.join(meld['cards'])}  (laid by {' '.join(map(str, meld['owners']))})"


def _seat_text(view: dict[str, Any], seat: int) -> str:
    facts = ["has melded this round" if view["opened"][seat] else "has not melded this round"]
    if view["first_turn"][seat]:
        facts.append("has not finished its first turn")
    if penalty := view["penalties"][seat]:
        facts.append(f"has {penalty} penalty points")
    if known := view["known"][seat]:
        facts.append(f"is known to hold {' '.join(known)}")
    if discarded := view["discarded"][seat]:
        facts.append(f"has discarded {' '.join(discarded)}")
    return f"Seat {seat} {'; '.join(facts)}."


def _round_lines(rules: Rules, view: dict[str, Any]) -> list[str]:
    lines = []
    if view["top_taken"]:
        lines.append(f"Seat {view['player']} took {view['top_taken'][0]} from the top of the pile this turn.")
    if view["stock_outs"]:
        lines.append(f"Times the stock has run out this round: {view['stock_outs']}.")
    if view["reshuffled"]:
        lines.append(f"The latest reshuffle made the stock of {' '.join(view['reshuffled'])}.")
    if view["idle_turns"]:
        lines.append(f"Idle turns in a row: {view['idle_turns']} of {rules.stall_turns}.")
    return lines


def _history_lines(history: History, count: int) -> list[str]:
    moves = [f"seat {seat} {ACTION_NAMES[action]}" for seat, action in history[-count:]]
    return [f"Latest moves, oldest first: {', '.join(moves)}."] if moves else []


def _moves_text(actions: list[int]) -> str:
    if not actions:
        return "You have no move now."
    return f"Legal moves: {', '.join(ACTION_NAMES[action] for action in actions)}\n{_HOW_TO_ANSWER}"


def _duty_text(rules: Rules, cards: list[str]) -> str:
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
