"""The shipped agents. A released version never changes, since people cite figures against it."""

import functools
from pathlib import Path

from rummy500.agents.trained.weights import Weights, load_weights

CHAMPIONS = ("champion-v1", "champion-v2")
NEWEST = CHAMPIONS[-1]


@functools.cache
def champion_weights(version: str = NEWEST) -> Weights:
    return load_weights(Path(__file__).with_name(f"{version}.safetensors"))
