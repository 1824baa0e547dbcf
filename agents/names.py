"""Agents by name."""

import os
import re
import secrets
import unicodedata
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from annotated_types import Interval

from rummy500.agents.baselines.levels import LEVELS, Baseline
from rummy500.agents.interface import is_agent
from rummy500.agents.plugins import Plugin, class_name, shown_class
from rummy500.agents.trained.finisher import Finisher
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS, SearchAgent
from rummy500.agents.trained.weights import NEWEST, PURE_POLICIES, SHIPPED, Weights, champion_weights, load_weights
from rummy500.env.errors import Rummy500Error, checked_seed, shown, unknown
from rummy500.env.support.files import StrPath
from rummy500.env.support.validation import checked

CHAMPION = "champion"
BUILT_IN = (*LEVELS, CHAMPION, *SHIPPED, "search")
_ALIASES = {
    CHAMPION: NEWEST,
    **dict.fromkeys(("easy", "lätt", "latt"), "let"),
    **dict.fromkeys(("medium", "mellan", "medel"), "mellem"),
    **dict.fromkeys(("hard", "svær", "svår", "svar", "svaar", "svär"), "svaer"),
}
_SEARCH = re.compile(r"search(?::(?P<rollouts>-?\d{1,12})(?::(?P<weights>.+))?)?", re.IGNORECASE)
_WITH_TEMPERATURE = re.compile(r"(?P<agent>.+)\(\s*temperature\s*=(?P<temperature>[^()]*)\)", re.IGNORECASE)
_TEMPERATURE = Annotated[float, Interval(ge=0, le=1000)]
_SOURCE_FILE = re.compile(r"(.*)\.py(?::(\w+))?")
_FRESH_SEED_BITS = 32  # A user's class may hand its seed to a generator that takes no more, such as NumPy's global one.


class AmbiguousNameWarning(UserWarning):
    """A built-in name is also that of a file or folder here."""


def _built_in_name(text: str) -> str | None:
    plain = unicodedata.normalize("NFC", text).strip().lower()
    plain = _ALIASES.get(plain, plain)
    if (search := _SEARCH.fullmatch(plain)) and (weights := _built_in_name(search["weights"] or CHAMPION)) in SHIPPED:
        return f"search:{int(search['rollouts'] or DEFAULT_ROLLOUTS)}:{weights}"
    return plain if plain in BUILT_IN else None


def path_name(path: StrPath) -> str:
    """The path, written so that it cannot be taken for any other kind of name."""
    text = os.fspath(path)
    taken = _built_in_name(text) or _SEARCH.fullmatch(text) or class_name(text) or text.lower() in ("self", "past")
    return os.curdir + os.sep + text if taken and not Path(text).drive else text


def agent_name(name: StrPath) -> str:
    """A built-in agent's name in its standard spelling, with its version. Any other name comes back as it is."""
    if isinstance(name, os.PathLike):
        return path_name(name)
    if not isinstance(name, str):
        raise Rummy500Error(f"An agent's name must be text or a path, not {shown(name)}.")
    base, temperature = _split_temperature(name.strip())
    if temperature is not None:
        return _with_temperature(agent_name(base), temperature)
    built_in = _built_in_name(name)
    if built_in:
        warn_if_a_run(name.strip(), f"the built-in agent {built_in}")
    return built_in or name.strip()


def _split_temperature(name: str) -> tuple[str, float | None]:
    """`champion(temperature=1)` as its two parts. A class keeps its arguments, and a path that exists its name."""
    found = _WITH_TEMPERATURE.fullmatch(name)
    if not found or class_name(name) or os.path.exists(name):  # noqa: PTH110 (as below)
        return name, None
    try:
        temperature = float(found["temperature"])
    except ValueError:
        temperature = found["temperature"].strip()  # type: ignore[assignment]
    return found["agent"].strip(), checked("temperature", _TEMPERATURE, temperature)


def _with_temperature(name: str, temperature: float) -> str:
    if _split_temperature(name)[1] is not None:
        raise Rummy500Error(f"{name} is given a second temperature, {temperature:g}. Give only one.")
    if temperature and (name in LEVELS or _SEARCH.fullmatch(name)):
        raise Rummy500Error(f"{name} takes no temperature. Leave it out, or give a trained agent such as champion.")
    return f"{name}(temperature={str(temperature).removesuffix('.0')})" if temperature else name


def weights_name(name: str) -> str | None:
    """Of the weights that an `agent_name` plays from, with or without search or a temperature. None if it has none."""
    name, _ = _split_temperature(name)
    if search := _SEARCH.fullmatch(name):
        name = agent_name(search["weights"] or CHAMPION)
    return name if name in SHIPPED or (name not in BUILT_IN and os.path.exists(name)) else None  # noqa: PTH110 (as below)


def warn_if_a_run(name: str, meaning: str) -> None:
    if os.path.isfile(name) or any(Path(name).glob("*.safetensors")):  # noqa: PTH113 (as below)
        message = f"{name} means {meaning}. For the weights of that name in this folder, write {path_name(name)}."
        warnings.warn(message, AmbiguousNameWarning, stacklevel=1)  # Always from here, so that it is shown once.


def names_a_class(name: str) -> bool:
    """Whether loading this name would import a user's module."""
    return class_name(name) is not None and not os.path.exists(name)  # noqa: PTH110 (as below)


def load_agent(name: StrPath, seed: int | None = None, *, network: Any = None, **arguments: Any) -> Any:
    """An agent from a built-in name, a training run's folder, a weights file, or `module:Class` with its `arguments`.

    A trained agent takes one argument, `temperature`, which can also be in its name: `champion(temperature=1)`.
    Weights of a user's own network need its class, or the class's name, as `network`. Several may be listed.
    """
    name = agent_name(name)
    seed = secrets.randbits(_FRESH_SEED_BITS) if seed is None else checked_seed(seed)
    if names_a_class(name):
        return _users_agent(Plugin.of(name, "agent"), seed, arguments)
    if (given := arguments.pop("temperature", None)) is not None:
        name = _with_temperature(name, checked("temperature", _TEMPERATURE, given))
    if arguments:
        raise Rummy500Error(f"Only module:Class takes arguments. Leave out {', '.join(arguments)} for {name}.")
    if name in LEVELS:
        return Baseline(name, seed)
    agent: Any
    if search := _SEARCH.fullmatch(name):
        agent = SearchAgent(_networks(agent_name(search["weights"]), network), seed, int(search["rollouts"]))
    else:
        weights, temperature = _split_temperature(name)
        make = Finisher if weights in SHIPPED and weights not in PURE_POLICIES else trained_agent
        agent = make(_networks(weights, network), seed)
        agent.temperature = temperature or 0.0
    agent.name = name
    return agent


def named_weights(name: str) -> Weights:
    """The weights that an `agent_name` stands for."""
    if name in SHIPPED:
        return champion_weights(name)
    if name in BUILT_IN:
        raise Rummy500Error(f"{name} has no weights of its own. Give champion, a run's folder or a weights file.")
    if (found := _SOURCE_FILE.fullmatch(name)) and os.path.isfile(f"{found[1]}.py"):  # noqa: PTH113 (as below)
        example = f"{Path(found[1]).name}:{found[2] or 'MyAgent'}"
        raise Rummy500Error(f"{name} names a Python file. Go to its folder and give module:Class, like {example}.")
    if os.path.exists(name):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return load_weights(name)
    if name.endswith(".safetensors") or "/" in name or "\\" in name:
        raise Rummy500Error(f"There is no file or folder {name}. Check the path.")
    raise Rummy500Error(f"{unknown('agent', name, BUILT_IN)} Or give a run's folder, a weights file or module:Class.")


def _networks(name: str, network: Any) -> Networks:
    weights = named_weights(name)
    if not weights.design.custom:
        return Networks(weights)
    plugin = _network_for(name, weights.design.network, network)
    from rummy500.agents.trained.torch_policy import users_policy  # The user's module has imported torch by now.

    return Networks(weights, users_policy(weights, plugin))


def _network_for(name: str, stored: str, network: Any) -> Plugin:
    """Of the classes that the user gave, the one with the stored name. Its module may have been renamed."""
    given = network if isinstance(network, Sequence) and not isinstance(network, str) else [network]
    plugins = [Plugin.of(each, "network") for each in given if each is not None]
    fitting = [plugin for plugin in plugins if class_name(plugin.name) == class_name(stored)]
    if fitting:
        return max(fitting, key=lambda plugin: plugin.name == stored)
    wrong = f", not {' or '.join(plugin.name for plugin in plugins)}" if plugins else ""
    raise Rummy500Error(
        f"{name} holds weights for the network {shown_class(stored)}{wrong}. A file never makes us import code, "
        f"so name the class yourself: add --network {shown_class(stored)}, or in Python network=."
    )


def _users_agent(plugin: Plugin, seed: int, arguments: dict[str, Any]) -> Any:
    """The class is given `seed` if it takes one."""
    agent = plugin._replace(keywords=arguments).make("agent", seed=seed)
    if not is_agent(agent):
        raise Rummy500Error(f"{plugin.name} is not an agent. Give it a method act(self, view).")
    return agent
