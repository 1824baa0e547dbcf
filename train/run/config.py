"""A run's settings and tables, checked, and their TOML file."""

import dataclasses
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import tomli_w

from rummy500.agents.plugins import class_name, split_names
from rummy500.agents.trained.weights import NETWORKS, PLAIN, Design
from rummy500.env import Rules, Rummy500Error
from rummy500.env.errors import shown, unknown
from rummy500.env.support.files import with_field_names
from rummy500.env.support.validation import validated
from rummy500.train.learn.checked import LEARNERS
from rummy500.train.settings import Settings

SETTINGS_FORMAT = 2
SELF, PAST = "self", "past"
RULE_KEYS = ("rules", "players", "house")
MAX_DECISIONS_AN_UPDATE = 2_000_000
_MOVES_A_MINIBATCH = 16  # Fewer could leave one with no decision, as many moves are forced or others'.
_SETTING_NAMES = [field.name for field in dataclasses.fields(Settings)]
_LARGEST_SHARE = 1e6

# What a file of format 1 means where it is silent.
_FORMAT_1 = {"optimizer": "adam", "features": 1, "belief": False, "gae_lambda": 0.9}


@dataclass(frozen=True)
class Config:
    settings: Settings
    tables: tuple[Rules, ...]  # Progress is measured on the first.
    shares: tuple[float, ...]  # Of the games, for each table.

    @property
    def design(self) -> Design:
        settings = self.settings
        return Design(settings.network, settings.width, settings.depth, settings.critic_width, settings.features)

    @property
    def opponents(self) -> dict[str, float]:
        return opponent_shares(self.settings.opponents)

    def to_dict(self) -> dict[str, Any]:
        tables = [rules.to_dict() | {"share": share} for rules, share in zip(self.tables, self.shares, strict=True)]
        return {"format": SETTINGS_FORMAT, **dataclasses.asdict(self.settings), "tables": tables}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_dict())


def opponent_shares(text: str) -> dict[str, float]:
    """Each opponent's share of the games."""
    shares: dict[str, float] = {}
    for item in split_names(text, ","):
        name, *share = split_names(item, "=")
        name = name.lower() if name.lower() in (SELF, PAST) else name
        shares[name] = shares.get(name, 0) + (_share(f"The share of {name}", "=".join(share)) if share else 1)
    return shares


def make_config(values: Mapping[str, Any]) -> Config:
    """From settings, and either `rules`, `players` and `house`, or a list of `tables`."""
    values = dict(values)
    version = values.pop("format", SETTINGS_FORMAT)
    if version not in (1, SETTINGS_FORMAT):
        raise Rummy500Error(f"These settings have format {shown(version)}, not {SETTINGS_FORMAT}. Upgrade rummy500.")
    tables = _tables(values)
    for key in values:
        if key not in _SETTING_NAMES:
            raise Rummy500Error(unknown("setting", key, (*_SETTING_NAMES, *RULE_KEYS, "tables")))
    settings = validated(Settings, _FORMAT_1 | values if version == 1 else values)
    settings = dataclasses.replace(
        settings,
        network=_own_or_class("network", settings.network, NETWORKS),
        learner=_own_or_class("learner", settings.learner, LEARNERS),
    )
    config = Config(_with_suited_defaults(settings, values), *zip(*tables, strict=True))
    _check_together(config)
    return config


def _with_suited_defaults(settings: Settings, given: Collection[str]) -> Settings:
    if settings.network == PLAIN and "belief" not in given:
        settings = dataclasses.replace(settings, belief=False)
    if settings.learner == "dmc" and "optimizer" not in given:
        settings = dataclasses.replace(settings, optimizer="adam")  # With Muon it often learns nothing.
    return settings


def _own_or_class(what: str, name: str, ours: Collection[str]) -> str:
    if class_name(name):
        return name.strip()
    if name.strip().lower() not in ours:
        raise Rummy500Error(f"{unknown(what, name, ours)} Or give module:Class.")
    return name.strip().lower()


def _share(what: str, value: Any) -> float:
    try:
        share = float(value)
    except (TypeError, ValueError, OverflowError):
        share = 0
    if not 0 < share <= _LARGEST_SHARE:
        raise Rummy500Error(f"{what} must be a number above 0 and at most a million, not {shown(value)}.")
    return share


def rule_fields(what: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Rummy500Error(f"{what} must be a table of rule fields, not {shown(value)}.")
    return with_field_names(value, what)


def _tables(values: dict[str, Any]) -> list[tuple[Rules, float]]:
    """Takes the keys about rules out of `values`."""
    given = {key: values.pop(key) for key in RULE_KEYS if key in values}
    listed = values.pop("tables", None)
    if listed is None:
        house = {"players": given.get("players")} | rule_fields("house", given.get("house", {}))
        return [(Rules.load(given.get("rules", "danish"), **house), 1.0)]
    if given or not isinstance(listed, list) or not listed:
        raise Rummy500Error("Give either rules, players and house, or one or more [[tables]], but not both.")
    tables = [rule_fields("Each of tables", table) for table in listed]
    shares = [_share("A table's share", table.pop("share", 1)) for table in tables]
    return list(zip(map(Rules.from_dict, tables), shares, strict=True))


def _check_together(config: Config) -> None:
    settings = config.settings
    plain = config.design.network == PLAIN
    if plain and (settings.belief or len({rules.players for rules in config.tables}) > 1):
        raise Rummy500Error("A plain network has one table size and no belief. Use the scorer network for those.")
    if plain and settings.learner == "rollouts":
        raise Rummy500Error("A plain network cannot learn by rollouts. Use the scorer network, or another learner.")
    if settings.games < (fewest := len(config.tables) * len(config.opponents)):
        raise Rummy500Error(f"games must be at least {fewest}, one for each table and opponent.")
    if settings.games * settings.steps < _MOVES_A_MINIBATCH * settings.minibatches:
        raise Rummy500Error(
            f"games × steps must be at least {_MOVES_A_MINIBATCH} × minibatches. Use fewer minibatches."
        )
    if settings.games * settings.steps > MAX_DECISIONS_AN_UPDATE:
        raise Rummy500Error(f"games × steps may be at most {MAX_DECISIONS_AN_UPDATE:,}, to fit in memory. Lower one.")
