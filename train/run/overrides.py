"""The settings that a user gives, on top of those in a file or a stored run."""

import os
from collections.abc import Mapping
from typing import Any

from rummy500.env import Rules, Rummy500Error
from rummy500.env.rules import PRESETS
from rummy500.env.support.files import read_settings
from rummy500.train.run.config import RULE_KEYS, Config, make_config, rule_fields
from rummy500.train.run.user_code import SETTINGS_WITH_CODE, without_modules

_LENGTHS = ("minutes", "decisions")


def overridden(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A file's settings with the given ones on top. `players` and `house` change only the fields that they name."""
    values = dict(saved)
    given = dict(given)
    if "minutes" in given:
        values.pop("decisions", None)
    if "rules" in given:
        values.pop("tables", None)
    if isinstance(values.get("tables"), list):
        changes = _changed_fields({key: given.pop(key) for key in ("players", "house") if key in given})
        values["tables"] = [rule_fields("Each of tables", table) | changes for table in values["tables"]]
    elif "house" in given:
        given["house"] = rule_fields("house", values.get("house", {})) | rule_fields("house", given["house"])
    return values | given


def _changed_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    players = {} if values.get("players") is None else {"players": values["players"]}
    return players | rule_fields("house", values.get("house", {}))


def _named_fields(rules: Any) -> dict[str, Any]:
    """Only the fields that `rules=` spells out."""
    if isinstance(rules, Rules):
        return rules.to_dict()
    if isinstance(rules, Mapping):
        return rule_fields("rules", dict(rules))
    Rules.load(rules)  # For its errors.
    is_preset = not isinstance(rules, os.PathLike) and rules.strip().lower() in PRESETS
    return {"preset": rules} if is_preset else read_settings(rules)


def _rules_agree(stored: Config, values: Mapping[str, Any]) -> bool:
    if "tables" in values:
        given = make_config({key: values[key] for key in ("tables", *RULE_KEYS) if key in values})
        return (given.tables, given.shares) == (stored.tables, stored.shares)
    named = (_named_fields(values["rules"]) if "rules" in values else {}) | _changed_fields(values)
    return all(Rules.from_dict(table.to_dict() | named).to_dict() == table.to_dict() for table in stored.tables)


def resumed(stored: Config, values: Mapping[str, Any]) -> Config:
    """A resumed run keeps its settings, but may be given a new length. Any of the others may be repeated."""
    saved = stored.to_dict()
    settings = {key: value for key, value in values.items() if key not in ("tables", "format", *RULE_KEYS)}
    if settings.keys() & _LENGTHS:
        settings.setdefault("decisions", 0)
    config = make_config(saved | settings)
    changed = [key for key in settings if key not in _LENGTHS and _differ(key, config.to_dict()[key], saved[key])]
    if changed or not _rules_agree(stored, values):
        kept = ", ".join(f"{key} ({saved[key]})" for key in changed) or f"rules ({'; '.join(map(str, stored.tables))})"
        raise Rummy500Error(
            f"A resumed run keeps its {kept}. Change only --minutes or --decisions, "
            "or start a new run from this one with --init."
        )
    return config


def _differ(key: str, given: Any, saved: Any) -> bool:
    return without_modules(given) != without_modules(saved) if key in SETTINGS_WITH_CODE else given != saved
