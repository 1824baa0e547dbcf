"""Checks of what callers pass to the environments."""

import difflib
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy500.env.errors import Rummy500Error, shown, wrong_value


def checked_switch(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise wrong_value(what, value, "switch", Rummy500Error)
    return bool(value)


def checked_options(options: object, *known: str) -> Mapping[str, Any]:
    """The options of `reset`. Unknown ones may be a wrapper's, so only what looks like a misspelling gets a warning."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise Rummy500Error(f'options must be a dictionary, like {{"position": ...}}, not {shown(options)}.')
    for key in options.keys() - set(known):
        for meant in difflib.get_close_matches(str(key).lower(), known, n=1, cutoff=0.8):
            warnings.warn(f"reset() ignores the option {shown(key)}. Did you mean {meant!r}?", stacklevel=3)
    return options
