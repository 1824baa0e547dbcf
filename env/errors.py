"""The errors that bad input raises, and the checks that many callers share."""

import difflib
import operator
import reprlib
import secrets
from collections.abc import Collection
from typing import Any

import numpy as np

MAX_SEED = 2**64 - 1
_NUMPY_VALUES = (np.generic, np.ndarray)
_VALID = {
    "whole_number": "a whole number",
    "number": "a number",
    "switch": "true or false",
    "text": "text",
    "list": "a list",
    "table": "a table of fields",
}


class Rummy500Error(ValueError):
    """Bad input. The message names the cause and the fix, and is fit to show to a user.

    `details` may say the same for translation, ready for JSON: the kind of `fault`, the `field`, what was `given`,
    and the limits `low` and `high` or the `choices`.
    """

    def __init__(self, *args: object, **details: Any) -> None:
        super().__init__(*args)
        self.details = details

    def __reduce__(self) -> tuple[Any, ...]:
        # By default pickle calls the constructor with the message alone, which a subclass's may not accept.
        return _without_init, (type(self), self.args), self.__dict__


def _without_init(kind: type[Rummy500Error], args: tuple[object, ...]) -> Rummy500Error:
    return kind.__new__(kind, *args)


class RulesError(Rummy500Error):
    """Rules that are unknown or cannot be played."""


class PositionError(Rummy500Error):
    """A position that cannot arise."""


class NotationError(Rummy500Error):
    """Text that names no card or move."""


class IllegalActionError(Rummy500Error):
    """A move that the rules forbid. `rule` is a short fixed name for the rule it breaks."""

    def __init__(self, message: str, rule: str = "", **details: Any) -> None:
        super().__init__(message, **details)
        self.rule = rule


def plain(value: Any) -> Any:
    """Python's own equal of a NumPy scalar or array. Any other value is returned as it is."""
    return value.tolist() if isinstance(value, _NUMPY_VALUES) else value


def as_whole_number(value: Any) -> int | None:
    """The value of any library's integer. None for anything else, even for True or 3.0."""
    value = plain(value)
    if isinstance(value, bool) or "bool" in str(getattr(value, "dtype", "")):  # torch's bools pass for integers too.
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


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


def unknown_name(
    what: str, value: object, valid: Collection[str], error: type[Rummy500Error], fault: str = "choice"
) -> Rummy500Error:
    """The error for a name that is not among the valid ones."""
    return error(unknown(what, value, valid), fault=fault, field=what, given=shown(value), choices=list(valid))


def wrong_value(
    what: str, value: object, kind: str, error: type[Rummy500Error], low: float | None = None, high: float | None = None
) -> Rummy500Error:
    """The error for a value of the wrong kind, or outside its limits."""
    form = "g" if kind == "number" else ""
    limits = "" if low is None else f" from {low:{form}}"
    if high is not None:
        limits += f" up to {high:{form}}" if low is None else f" to {high:{form}}"
    message = f"{what} must be {_VALID[kind]}{limits}, not {shown(value)}."
    return error(message, fault=kind, field=what, given=shown(value), low=low, high=high)


def one_of(what: str, value: object, valid: Collection[str], error: type[Rummy500Error] = Rummy500Error) -> str:
    """One of the valid names, which are lower case, given in any letter case."""
    value = plain(value)
    if not isinstance(value, str) or value.strip().lower() not in valid:
        raise unknown_name(what, value, valid, error)
    return value.strip().lower()


def whole_number(what: str, value: Any, low: int, high: int, error: type[Rummy500Error] = Rummy500Error) -> int:
    number = as_whole_number(value)
    if number is None or not low <= number <= high:
        raise wrong_value(what, value, "whole_number", error, low, high)
    return number


def checked_seed(seed: int | None) -> int:
    """The seed, or a fresh one for None."""
    return secrets.randbits(64) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
