"""Where a run's settings come from: keywords or flags, a file, the weights of `init`, and a run that is resumed.

Where two sources meet, the one that the user gave last wins. If it cannot, the error names both.
"""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rummy500.agents.features.versions import default_version
from rummy500.agents.names import agent_name, named_weights
from rummy500.agents.plugins import class_name, shown_class
from rummy500.agents.trained.weights import CHAMPIONS, SCORER, Weights
from rummy500.env import Rules, Rummy500Error
from rummy500.env.rules import PRESETS
from rummy500.env.support.files import StrPath, read_settings
from rummy500.train.run import folder as run_folder
from rummy500.train.run.config import (
    RULE_KEYS,
    Config,
    changed_fields,
    make_config,
    rule_fields,
    suited_defaults,
    tables_text,
    take_tables,
    upgraded,
)
from rummy500.train.run.user_code import SETTINGS_WITH_CODE, without_modules

_LENGTHS = ("minutes", "decisions")
_EITHER_OR = (_LENGTHS, ("seed", "seeds"))


def gathered(file: StrPath | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings in a file, with the given ones on top."""
    saved = {} if file is None else read_settings(file)
    if file is not None and not saved:
        raise Rummy500Error(f"{file} holds no settings. Write lines like minutes = 10, or leave out --config.")
    values = _overridden(_as_chosen(upgraded(saved)) if "format" in saved else saved, given)
    for first, second in _EITHER_OR:
        if first in values and second in values and not (second == "decisions" and values[second] == 0):
            raise Rummy500Error(f"{first} is {values[first]} and {second} is {values[second]}. Give only one of them.")
    return values


def _as_chosen(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A run's file also holds what only followed from its other settings. That must follow them if they change."""
    values = dict(stored)
    tables = take_tables(values)
    network, learner = (str(values.get(key)) for key in ("network", "learner"))
    defaults = suited_defaults(network, learner, [rules for rules, _ in tables])
    chosen = {key: value for key, value in stored.items() if key not in defaults or value != defaults[key]}
    return chosen | ({"tables": _as_presets(tables)} if "tables" in stored else {})


def _as_presets(tables: Iterable[tuple[Rules, float]]) -> list[dict[str, Any]]:
    """Each as a preset and its changes, so that other `players` get the preset's cards for their number."""
    return [{"preset": rules.name, "players": rules.players, **rules.house, "share": share} for rules, share in tables]


def _overridden(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`rules` replaces the tables, but `players` and `house` change only the fields that they name."""
    values = dict(saved)
    given = dict(given)
    for pair in _EITHER_OR:
        if given.keys() & pair:
            values = {key: value for key, value in values.items() if key not in pair}
    if isinstance(values.get("tables"), list) and not given.keys() & {"rules", "tables"}:
        changes = changed_fields({key: given.pop(key) for key in ("players", "house") if key in given})
        values["tables"] = [rule_fields("Each of tables", table) | changes for table in values["tables"]]
    elif given.keys() & RULE_KEYS:
        named = _named_fields(given)
        kept = {key: value for key, value in changed_fields(values).items() if key not in named}
        values = {key: value for key, value in values.items() if key not in ("tables", "players")}
        given["house"] = kept | changed_fields(given)
    return values | given


def _named_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that `rules`, `players` and `house` spell out, without those that follow from the preset."""
    rules = values.get("rules", {})
    if isinstance(rules, Rules):
        named = rules.to_dict()
    elif isinstance(rules, Mapping):
        named = rule_fields("rules", rules)
    else:
        Rules.load(rules)  # For its errors.
        is_preset = not isinstance(rules, os.PathLike) and rules.strip().lower() in PRESETS
        named = {"preset": rules} if is_preset else read_settings(rules)
    return named | changed_fields(values)


def new_config(values: Mapping[str, Any]) -> Config:
    """A new run's. One that starts from weights takes their shape, and their rules unless it is given others."""
    if not values.get("init"):
        return make_config(values)
    name = agent_name(values["init"])
    weights = named_weights(name)
    shape = dataclasses.asdict(weights.design)
    features = shape.pop("features")
    if weights.design.custom and not weights.of("critic"):  # The other settings shape only the critic that is added.
        shape = {"network": shape["network"]}
    brings_rules = name not in CHAMPIONS and "tables" not in values  # A champion has learnt all the presets.
    tables = {"tables": _tables_of(name, weights)} if brings_rules else {}
    values = _overridden(shape | tables, {**values, "init": name})
    config = make_config(values)
    if "features" not in values:
        config = make_config(values | {"features": _features_after(name, weights, config)})
    _require_shape(name, shape, config)
    if config.settings.features < features:
        raise _other_shape(name, "features", features, config.settings.features)
    return config


def _tables_of(name: str, weights: Weights) -> list[dict[str, Any]]:
    """Weights do not hold the tables' shares, but their run may lie beside them."""
    folder = Path(name) if Path(name).is_dir() else Path(name).parent
    shares = (1.0,) * len(weights.rules)
    if len(shares) > 1 and run_folder.holds_run(folder):
        run = run_folder.read_checkpoint(folder).config
        shares = run.shares if run.tables == weights.rules else shares
    return _as_presets(zip(weights.rules, shares, strict=True))


def _features_after(name: str, weights: Weights, config: Config) -> int:
    """The weights' own version, or a later one if that cannot see the rules."""
    own = weights.design.features
    needed = default_version(*config.tables)
    if needed > own and weights.design.custom:
        raise Rummy500Error(
            f"{name} reads version {own} of the features, which cannot see all of these rules. "
            f"Start without --init, or add --features {own} to train it all the same."
        )
    return max(own, needed) if weights.design.network == SCORER else own


def _require_shape(name: str, shape: Mapping[str, Any], config: Config) -> None:
    for key, stored in shape.items():
        given = getattr(config.settings, key)
        both_classes = key == "network" and class_name(stored) and class_name(given)  # Loading checks their fit.
        if given != stored and not both_classes:
            raise _other_shape(name, key, stored, given)


def _other_shape(name: str, key: str, stored: object, given: object) -> Rummy500Error:
    flag = f"--{key.replace('_', '-')}"
    return Rummy500Error(
        f"--init {name} has {flag} {shown_class(str(stored))}, but the settings say {given}. Leave out one of the two."
    )


def resumed_config(stored: Config, values: Mapping[str, Any]) -> Config:
    """A resumed run keeps its settings, but may be given a new length. Any of the others may be repeated."""
    settings = {key: value for key, value in values.items() if key not in ("tables", "format", *RULE_KEYS)}
    if settings.get("init"):
        settings["init"] = _same_spelling(settings["init"], stored.settings.init)
    config = make_config(_overridden(stored.to_dict(), settings))
    for key in settings:
        kept = getattr(stored.settings, key)
        given = getattr(config.settings, key)
        if key not in _LENGTHS and _differ(key, given, kept):
            raise _cannot_change(key, kept, given)
    if (tables := _given_tables(stored, values)) != list(zip(stored.tables, stored.shares, strict=True)):
        raise _cannot_change("rules", stored.rules_text, tables_text([rules for rules, _ in tables]))
    return config


def _same_spelling(given: str, stored: str) -> str:
    return stored if stored and agent_name(given) == agent_name(stored) else given


def _given_tables(stored: Config, values: Mapping[str, Any]) -> list[tuple[Rules, float]]:
    """The stored tables and their shares, as these settings would change them."""
    if "tables" in values:
        given = make_config({key: values[key] for key in ("tables", *RULE_KEYS) if key in values})
        return list(zip(given.tables, given.shares, strict=True))
    named = _named_fields(values)
    tables = [_changed(rules, named) for rules in stored.tables]
    return list(zip(tables, stored.shares, strict=True))


def _changed(rules: Rules, fields: Mapping[str, Any]) -> Rules:
    changed = Rules.from_dict(rules.to_dict() | dict(fields))
    return changed if changed.name == rules.name else Rules.from_dict({"players": rules.players, **fields})


def _differ(key: str, given: Any, kept: Any) -> bool:
    return without_modules(given) != without_modules(kept) if key in SETTINGS_WITH_CODE else given != kept


def _cannot_change(key: str, kept: object, given: object) -> Rummy500Error:
    return Rummy500Error(
        f"A resumed run keeps its {key} ({kept}), and cannot take {given}. "
        "Change only --minutes or --decisions, or start a new run from this one with --init."
    )
