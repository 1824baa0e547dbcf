"""Agents by name."""

import importlib
import inspect
import os
import re
import secrets
import sys
import unicodedata
from pathlib import Path

from rummy500.agents.baselines.levels import LEVELS, Baseline
from rummy500.agents.interface import Agent, is_agent
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS, SearchAgent
from rummy500.agents.trained.weights import champion_weights, load_weights
from rummy500.env.errors import Rummy500Error, checked_seed, shown, unknown
from rummy500.env.files import StrPath

BUILT_IN = (*LEVELS, "champion", "search")
_ALIASES = {
    **dict.fromkeys(("easy", "lätt", "latt"), "let"),
    **dict.fromkeys(("medium", "mellan", "medel"), "mellem"),
    **dict.fromkeys(("hard", "svær", "svår", "svar", "svaar", "svär"), "svaer"),
}
_SEARCH = re.compile(r"search(?::(-?\d{1,12}))?")
_FRESH_SEED_BITS = 32  # A user's class may hand its seed to a generator that takes no more, such as NumPy's global one.
_SOURCE_FILE = re.compile(r"(.*)\.py(?::(\w+))?")
_CLASS = re.compile(r"([^\W\d][\w.]*):([^\W\d]\w*)")


def agent_name(name: StrPath) -> str:
    """The standard spelling of a built-in agent's name. Any other name comes back as it is."""
    if isinstance(name, os.PathLike):
        return os.fspath(name)
    if not isinstance(name, str):
        raise Rummy500Error(f"An agent's name must be text or a path, not {shown(name)}.")
    plain = unicodedata.normalize("NFC", name).strip().lower()
    plain = _ALIASES.get(plain, plain)
    return plain if plain in BUILT_IN or _SEARCH.fullmatch(plain) else name.strip()


def load_agent(name: StrPath, seed: int | None = None) -> Agent:
    """An agent from a built-in name, a training run's folder, a weights file, or `module:Class`."""
    name = agent_name(name)
    seed = secrets.randbits(_FRESH_SEED_BITS) if seed is None else checked_seed(seed)
    if name in LEVELS:
        return Baseline(name, seed)
    if name == "champion":
        return trained_agent(champion_weights(), seed)
    if found := _SEARCH.fullmatch(name):
        return SearchAgent(champion_weights(), seed, int(found[1] or DEFAULT_ROLLOUTS))
    if (found := _SOURCE_FILE.fullmatch(name)) and os.path.isfile(f"{found[1]}.py"):  # noqa: PTH113 (as below)
        example = f"{Path(found[1]).name}:{found[2] or 'MyAgent'}"
        raise Rummy500Error(f"{name} names a Python file. Go to its folder and give module:Class, like {example}.")
    if os.path.exists(name):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return trained_agent(load_weights(name), seed)
    if name.endswith(".safetensors") or "/" in name or "\\" in name:
        raise Rummy500Error(f"There is no file or folder {name}. Check the path.")
    if found := _CLASS.fullmatch(name):
        return _users_agent(found[1], found[2], seed)
    raise Rummy500Error(f"{unknown('agent', name, BUILT_IN)} Or give a run's folder, a weights file or module:Class.")


def _users_agent(module: str, class_name: str, seed: int) -> Agent:
    """The class is given `seed` if it takes one. Its module may lie in the current folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        factory = getattr(importlib.import_module(module), class_name)
        agent = factory(seed=seed) if "seed" in inspect.signature(factory).parameters else factory()
    except Exception as error:
        raise Rummy500Error(
            f"Cannot load the agent {module}:{class_name}: {type(error).__name__}: {error}. "
            "The module must be installed or in this folder, and the class must need no argument but seed."
        ) from error
    if not is_agent(agent):
        raise Rummy500Error(f"{module}:{class_name} is not an agent. Give it a method act(self, view).")
    return agent
