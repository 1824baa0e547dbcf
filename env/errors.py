"""The errors that bad input raises, and the checks that many callers share."""

import difflib
import operator
import reprlib
import secrets
from collections.abc import Collection
from typing import Any

MAX_SEED = 2**64 - 1


class Rummy500Error(ValueError):
    """Bad input. The message names the cause and the fix, and is fit to show to a user."""


class RulesError(Rummy500Error):
    """Rules that are unknown or cannot be played."""


class PositionError(Rummy500Error):
    """A position that cannot arise."""


class NotationError(Rummy500Error):
    """Text that names no card or move."""


class IllegalActionError(Rummy500Error):
    """A move that the rules forbid. `rule` is a short fixed name for the rule it breaks."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


def shown(value: object) -> str:
    """A user's value, cut short enough for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print very long integers.
        return "a very long number"


def unknown(what: str, value: object, valid: Collection[str]) -> str:
    """The message for a name that is not among the valid ones, with the nearest as a suggestion."""
    near = difflib.get_close_matches(value[:100].lower(), valid, n=1) if isinstance(value, str) else []
    hint = f" Did you mean {near[0]!r}?" if near else ""
    return f"Unknown {what} {shown(value)}.{hint} Choose from: {', '.join(valid)}."


def one_of(what: str, value: object, valid: Collection[str], error: type[Exception] = Rummy500Error) -> str:
    """One of the valid names, which are lower case, given in any letter case."""
    if not isinstance(value, str) or value.strip().lower() not in valid:
        raise error(unknown(what, value, valid))
    return value.strip().lower()


def whole_number(what: str, value: Any, low: int, high: int, error: type[Exception] = Rummy500Error) -> int:
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or not low <= number <= high:
        raise error(f"{what} must be a whole number from {low} to {high}, not {shown(value)}.")
    return number


def checked_seed(seed: int | None) -> int:
    """The seed, or a fresh one for None."""
    return secrets.randbits(64) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
