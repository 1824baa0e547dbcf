"""Turns the engine's records into names and plain lists."""

from typing import Any

import numpy as np

from rummy500.env.engine.cards import NO_CARD, Cards
from rummy500.env.engine.melds import owner_slot
from rummy500.env.engine.state import DRAW, PLAY, VIEW, Array, Record
from rummy500.env.formats.notation import CARD_NAMES, board_names, meld_cards, names_of, table_name

PHASES = {DRAW: "draw", PLAY: "play"}


def stored_cards(stored: Record) -> Cards:
    return Cards(*stored.item())


def stored_names(stored: Record) -> list[str]:
    return names_of(stored_cards(stored))


def stack_names(cards: Record, size: int) -> list[str]:
    return [CARD_NAMES[card] for card in cards[:size].tolist()]


def seats_of(table: Record) -> Record:
    return table["seats"][: table["rules"]["players"]]


def phase_name(table: Record) -> str:
    return PHASES.get(int(table["phase"]), "over")


def describe_melds(table: Record) -> list[dict[str, Any]]:
    melds = []
    for jokers, first, size, is_run, owners in table["melds"][: table["meld_count"]].tolist():
        cards = meld_cards(is_run, first, size)
        names = [table_name(card, jokers) for card in cards]
        melds.append({"cards": names, "owners": [int(owners[owner_slot(is_run, card)]) for card in cards]})
    return melds


def describe_duty(table: Record) -> dict[str, Any] | None:
    return {"cards": stored_names(table["duty_cards"])} if table["owes"] else None


def describe_table(table: Record) -> dict[str, Any]:
    """The keys of a position that everyone can see."""
    seats = seats_of(table)
    top = int(table["top_taken"])
    return {
        "pile": stack_names(table["pile"], table["pile_size"]),
        "melds": describe_melds(table),
        "player": int(table["player"]),
        "phase": phase_name(table),
        "opened": seats["opened"].tolist(),
        "first_turn": seats["first_turn"].tolist(),
        "scores": seats["score"].tolist(),
        "round": int(table["round"]),
        "stock_outs": int(table["stock_outs"]),
        "duty": describe_duty(table),
        "top_taken": [] if top == NO_CARD else [CARD_NAMES[top]] * int(table["top_copies"]),
        "penalties": seats["penalty"].tolist(),
        "idle_turns": int(table["idle_turns"]),
        "progressed": bool(table["progressed"]),
        "known": [stored_names(cards) for cards in seats["known"]],
        **{key: [board_names(board) for board in seats[key].tolist()] for key in ("discarded", "passed", "unlaid")},
        "last_discard": [CARD_NAMES.get(card) for card in seats["last_discard"].tolist()],
        "reshuffled": stored_names(table["recycled"]),
    }


def describe_game(game: Record) -> dict[str, Any]:
    table = game["table"]
    hands = [stored_names(hand) for hand in game["hands"][: table["rules"]["players"]]]
    return {"hands": hands, "stock": stack_names(game["stock"], table["stock_size"]), **describe_table(table)}


def _key_bytes() -> Array:
    marks = np.zeros(1, VIEW)
    table = marks["table"]
    for records, fields in (
        (marks, ("seat", "hand")),
        (table, ("player", "round", "idle_turns", "stock_size", "pile_cards", "melded")),
        (table["seats"], ("known", "discarded", "score", "laid", "hand_size", "last_discard")),
    ):
        for field in fields:
            records[field] = -1  # Sets all its bytes.
    return np.flatnonzero(marks.view(np.uint8))


_KEY_BYTES = _key_bytes()


def view_key(views: Array) -> bytes:
    """Bytes that equal views share. A whole record will not do: it keeps leftovers beyond its pile and its melds."""
    return views.view(np.uint8)[_KEY_BYTES].tobytes()
