"""What the person is shown, as plain data. A running round is described from their view alone."""

from typing import Any

from rummy500.env import Game, View
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move, in_hand, move_words
from rummy500.env.rules import duty_kind

PERSON = 0  # The person's seat.
Json = dict[str, Any]


def scene(view: View) -> Json:
    table = view.to_dict()
    columns = zip(table["hand_sizes"], table["known"], table["laid"], table["scores"], table["penalties"], strict=True)
    return {key: table[key] for key in ("player", "phase", "hand", "pile", "melds", "duty")} | {
        "round": table["round"] + (view.phase != "over"),
        "stock": table["stock_size"],
        "duty_kind": table["duty"] and duty_kind(view.rules, table["duty"]["cards"]),
        "quiet": view.rules.quiet_first_turn and table["first_turn"][view.seat],
        "seats": [dict(zip(("size", "shown", "laid", "score", "penalty"), seat, strict=True)) for seat in columns],
    }


def warnings(view: View) -> list[Json]:
    """What is about to end the round or the match: the `key` of each text, and its `count`."""
    if view.phase == "over":
        return []
    table = view.to_dict()
    rules = view.rules
    found: list[Json] = []
    last_stock = 0 < rules.reshuffles <= table["stock_outs"]
    if last_stock and view.stock_size == 0:
        found.append({"key": "last_turn"})
    elif table["idle_turns"] + 1 >= rules.stall_turns and not table["progressed"]:
        found.append({"key": "stall"})
    elif last_stock and view.stock_size <= rules.players:
        found.append({"key": "last_cards", "count": view.stock_size})
    if table["round"] + 1 == rules.max_rounds:
        found.append({"key": "last_round", "count": rules.target})
    return found


def open_scene(game: Game) -> Json:
    """With every hand face up, for a round that is over."""
    shown = scene(game.view(PERSON))
    for seat, hand in zip(shown["seats"], game.position()["hands"], strict=True):
        seat["shown"] = hand
    return shown


def sheet(game: Game) -> list[Json]:
    """How each seat came by its score in the round finished last."""
    return sheet_lines(open_scene(game.last_round or game), game.round_scores[-1])


def sheet_lines(ended: Json, round_scores: list[int]) -> list[Json]:
    """The same, from the scene at the round's end."""
    lines = [dict(seat) for seat in ended["seats"]]
    for line, points in zip(lines, round_scores, strict=True):
        rest = points - line["laid"] + line["penalty"]  # A bonus for an empty hand, else what the hand cost.
        line |= {"points": points, "bonus": max(rest, 0), "held": min(rest, 0)}
    return lines


def describe_move(view: View, move: Move) -> Json:
    """A move as all can see it: a `verb`, its `cards`, and the `meld` that they go to."""
    verb, words = move_words(move.action)
    if verb == "draw":
        count = int(words[0]) if words[0].isdigit() else {"stock": 0, "top": 1, "pile": len(view.pile)}[words[0]]
        from_stock = "stock" if view.stock_size else "pass"  # A draw from the empty stock ends the round.
        cards = view.pile[len(view.pile) - count :]
        return {"verb": "take" if count else from_stock, "cards": cards, "source": words[0]}
    if verb == "discard":
        return {"verb": verb, "cards": words}
    if verb == "meld":
        return {"verb": verb, "cards": words, "meld": len(view.melds)}
    return {"verb": verb, "cards": words, "meld": view.melds_taking(move.action)[0] if move.meld is None else move.meld}


def event(before: Game, move: Move, after: Game) -> Json:
    """A line of the log."""
    seat = before.current_player
    old = before.view(PERSON)
    new = table_after(before, after).view(PERSON)
    return {"seat": seat} | describe_move(old, move) | {"reshuffled": new.stock_size > old.stock_size}


def gesture_events(events: list[Json], after: View) -> list[Json]:
    """The lines of moves that were made as one. A long meld is a single line."""
    is_meld = bool(events) and events[0]["verb"] == "meld"
    return [events[0] | {"cards": after.melds[-1]["cards"]}] if is_meld else events


def fits(view: View) -> dict[str, list[int]]:
    """For each card in the hand that can be laid off or swapped now, the melds that take it."""
    takers: dict[str, set[int]] = {}
    for action in view.legal_actions():
        verb, cards = move_words(action)
        if verb in ("lay", "swap"):
            takers.setdefault(in_hand(cards[0]), set()).update(view.melds_taking(action))
    return {card: sorted(melds) for card, melds in takers.items()}


def draws(view: View) -> list[str]:
    """The sources that the seat may draw from now."""
    return [words[0] for verb, words in map(move_words, view.legal_actions()) if verb == "draw"]
