"""A learner's `state_dict` as JSON and arrays, so that a checkpoint can hold it and nothing is ever unpickled."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch

from rummy500.env.engine.state import Array

_NUMBER_KINDS = "biuf"  # NumPy's letters for booleans, integers and floats.


class LearnerState(NamedTuple):
    """In `tree`, a plain value stands for itself, and anything else is a pair of its kind and its content."""

    tree: Any
    arrays: dict[str, Array]


def stored(state: Any) -> LearnerState:
    arrays: dict[str, Array] = {}

    def node(value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, Mapping):
            return ["dict", [[node(key), node(item)] for key, item in value.items()]]
        if isinstance(value, list | tuple):
            return ["list" if isinstance(value, list) else "tuple", [node(item) for item in value]]
        is_tensor = isinstance(value, torch.Tensor)
        array = value.detach().cpu().numpy() if is_tensor else value
        if not isinstance(array, np.ndarray) or array.dtype.kind not in _NUMBER_KINDS:
            raise TypeError(
                f"its state_dict holds a {type(value).__name__}, which a checkpoint cannot. "
                "Use tensors, arrays of numbers, numbers, text, lists and dictionaries"
            )
        name = str(len(arrays))
        arrays[name] = array.copy()
        return ["tensor" if is_tensor else "array", name]

    return LearnerState(node(state), arrays)


def restored(state: LearnerState) -> Any:
    def value(node: Any) -> Any:
        match node:
            case ["dict", items]:
                return {value(key): value(item) for key, item in items}
            case ["list", items]:
                return [value(item) for item in items]
            case ["tuple", items]:
                return tuple(value(item) for item in items)
            case ["tensor", name]:
                return torch.tensor(state.arrays[name])
            case ["array", name]:
                return state.arrays[name].copy()
        return node

    return value(state.tree)
