"""The table as plain text."""

from typing import Any

from rummy500.env.formats.notation import ACTION_NAMES
from rummy500.env.formats.rules_text import duty_text, rules_text
from rummy500.env.games.history import History
from rummy500.env.rules import Rules

_MOVES_A_SEAT = 6  # About two turns of each seat are told.
_NOTATION = (
    "A card is a rank (A 2-9 T J Q K) and a suit (C D H S). * is a joker, *9H a joker laid as 9H, and ?? a hidden "
    "card. Cards shown in another hand were seen to be taken. The pile's top card is last."
)
_HOW_TO_ANSWER = "Answer with one move. A longer meld may be written whole, and several cards may be laid off at once."


def table_text(rules: Rules, view: dict[str, Any], hands: list[list[str]] | None = None) -> str:
    """Where the cards of a `View.to_dict()` lie. With `hands`, every seat's cards are shown."""
    over = view["phase"] == "over"
    owes = f", and {duty_text(rules, view['duty']['cards'])}" if view["duty"] else ""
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
