"""Reads back what a setting's annotation declares, for checks, flags and forms. `validation` says how to declare."""

import dataclasses
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from annotated_types import Interval

_KINDS = {int: "whole_number", float: "number", bool: "switch", str: "text"}


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """One setting. `dataclasses.asdict` makes it ready for JSON."""

    name: str = ""
    kind: str  # whole_number, number, switch, choice, text, or other for a list or a table.
    low: Any = None
    high: Any = None
    choices: tuple[str, ...] = ()
    default: Any = None
    meaning: str = ""


def declaration(annotation: Any) -> Declaration:
    base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    limits = next((note for note in notes if isinstance(note, Interval)), Interval())
    meaning = next((note for note in notes if isinstance(note, str)), "")
    if get_origin(base) is Literal:
        return Declaration(kind="choice", choices=get_args(base), meaning=meaning)
    return Declaration(kind=_KINDS.get(base, "other"), low=limits.ge, high=limits.le, meaning=meaning)


def declarations(kind: type) -> dict[str, Declaration]:
    """A dataclass's fields by name, in order."""
    annotations = get_type_hints(kind, include_extras=True)
    found = {}
    for field in dataclasses.fields(kind):
        default = None if field.default is dataclasses.MISSING else field.default
        found[field.name] = dataclasses.replace(declaration(annotations[field.name]), name=field.name, default=default)
    return found
