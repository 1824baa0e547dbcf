"""A run's settings and tables, checked, and their TOML file."""

import dataclasses
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomli_w

from rummy500.agents.features.versions import default_version
from rummy500.agents.plugins import class_name, split_names
from rummy500.agents.trained.weights import NETWORKS, Design, champion_weights
from rummy500.env import Rules, Rummy500Error
from rummy500.env.errors import shown, unknown
from rummy500.env.support.files import with_field_names
from rummy500.env.support.validation import validated
from rummy500.train.learn.checked import LEARNERS
from rummy500.train.settings import FORMAT_1_DEFAULTS, SETTINGS_FORMAT, SUITED_DEFAULTS, Settings

SELF, PAST = "self", "past"
RULE_KEYS = ("rules", "players", "house")
MAX_DECISIONS_AN_UPDATE = 2_000_000
_MOVES_A_MINIBATCH = 16  # Fewer could leave one with no decision, as many moves are forced or others'.
_SETTING_NAMES = [field.name for field in dataclasses.fields(Settings)]
_LARGEST_SHARE = 1e6
_TABLES_NAMED = 4  # In a message.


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
        return {name: share for name, share in opponent_shares(self.settings.opponents).items() if share}

    @property
    def rules_text(self) -> str:
        return tables_text(self.tables)

    def to_dict(self) -> dict[str, Any]:
        tables = [rules.to_dict() | {"share": share} for rules, share in zip(self.tables, self.shares, strict=True)]
        return {"format": SETTINGS_FORMAT, **_one_length(dataclasses.asdict(self.settings)), "tables": tables}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_dict())


def tables_text(tables: Sequence[Rules]) -> str:
    named = "; ".join(map(str, tables[:_TABLES_NAMED]))
    return named if len(tables) <= _TABLES_NAMED else f"{named}; and others, {len(tables)} tables in all"


def opponent_shares(text: str) -> dict[str, float]:
    """Each opponent's share of the games."""
    shares: dict[str, float] = {}
    for item in split_names(text, ","):
        name, *share = split_names(item, "=")
        name = name.lower() if name.lower() in (SELF, PAST) else name
        shares[name] = shares.get(name, 0) + (_share(f"The share of {name}", "=".join(share)) if share else 1)
    if not any(shares.values()):
        raise Rummy500Error(f"Every opponent in {shown(text)} has a share of 0. Give one a share above 0.")
    return shares


def _one_length(values: Mapping[str, Any]) -> dict[str, Any]:
    """With only the one of `minutes` and `decisions` that counts, so that a user who edits it is obeyed."""
    unused = "minutes" if values.get("decisions") else "decisions"
    return {key: value for key, value in values.items() if key != unused}


def upgraded(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Settings of any format as those of today's, without the key `format`."""
    values = dict(stored)
    version = values.pop("format", SETTINGS_FORMAT)
    if version not in range(1, SETTINGS_FORMAT + 1):
        raise Rummy500Error(f"These settings have format {shown(version)}, not {SETTINGS_FORMAT}. Upgrade rummy500.")
    if version == SETTINGS_FORMAT:
        return values
    values = _one_length(FORMAT_1_DEFAULTS | values if version == 1 else values)
    if values.get("learner") == "dmc":
        values.pop("gae_lambda", None)  # It was stored, but never used.
    if values.get("init") == "champion":  # The version was not stored, but only one has the run's depth.
        first = values.get("depth", Settings.depth) == champion_weights("champion-v1").design.depth
        values["init"] = "champion-v1" if first else "champion-v2"
    return values


def make_config(values: Mapping[str, Any]) -> Config:
    """From settings, and either `rules`, `players` and `house`, or a list of `tables`."""
    values = upgraded(values)
    tables, shares = zip(*take_tables(values), strict=True)
    for key in values:
        if key not in _SETTING_NAMES:
            raise Rummy500Error(unknown("setting", key, (*_SETTING_NAMES, *RULE_KEYS, "tables")))
    given = validated(Settings, values)
    network = _own_or_class("network", given.network, NETWORKS)
    learner = _own_or_class("learner", given.learner, LEARNERS)
    names = {"network": network, "learner": learner}
    settings = validated(Settings, suited_defaults(network, learner, tables) | values | names)
    config = Config(settings, tables, shares)
    _check_together(config)
    return config


def suited_defaults(network: str, learner: str, tables: Iterable[Rules]) -> dict[str, Any]:
    """Every default that depends on the network, the learner or the rules."""
    usual = {key: getattr(Settings, key) for changed in SUITED_DEFAULTS.values() for key in changed}
    features = {"features": default_version(*tables)}
    return usual | features | SUITED_DEFAULTS.get(network, {}) | SUITED_DEFAULTS.get(learner, {})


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
        share = math.nan
    if not 0 <= share <= _LARGEST_SHARE:
        raise Rummy500Error(f"{what} must be a number from 0 to a million, not {shown(value)}.")
    return share


def rule_fields(what: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise Rummy500Error(f"{what} must be a table of rule fields, not {shown(value)}.")
    return with_field_names({str(key): field for key, field in value.items()}, what)


def changed_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """The rule fields that `players` and `house` name."""
    fields = rule_fields("house", values.get("house", {}))
    players = values.get("players")
    if players is not None and fields.setdefault("players", players) != players:
        raise Rummy500Error(f"players is {players}, but house has players={fields['players']}. Give only one of them.")
    return fields


def take_tables(values: dict[str, Any]) -> list[tuple[Rules, float]]:
    """Each table with its share. The keys about rules are taken out of `values`."""
    given = {key: values.pop(key) for key in RULE_KEYS if key in values}
    listed = values.pop("tables", None)
    if listed is None:
        return [(Rules.load(given.get("rules", "danish"), **changed_fields(given)), 1.0)]
    if given or not isinstance(listed, list) or not listed:
        raise Rummy500Error("Give either rules, players and house, or one or more [[tables]], but not both.")
    tables = [rule_fields("Each of tables", table) for table in listed]
    shares = [_share("A table's share", table.pop("share", 1)) for table in tables]
    if not any(shares):
        raise Rummy500Error("Every table has a share of 0. Give one a share above 0.")
    return [(Rules.from_dict(table), share) for table, share in zip(tables, shares, strict=True) if share]


def _check_together(config: Config) -> None:
    settings = config.settings
    if not config.design.reads_features:
        network = f"A {settings.network} network"
        if settings.belief or len({rules.players for rules in config.tables}) > 1:
            raise Rummy500Error(f"{network} has one table size and no belief. Use the scorer network for those.")
        if settings.learner == "rollouts":
            raise Rummy500Error(f"{network} cannot learn by rollouts. Use the scorer network, or another learner.")
    if settings.reward and not class_name(settings.reward):
        raise Rummy500Error(f"reward must be a function, or its name as module:function, not {shown(settings.reward)}.")
    if settings.reward and (settings.win_weight == 1 or settings.learner == "rollouts"):
        other = "win_weight=1" if settings.win_weight == 1 else "the learner rollouts"
        raise Rummy500Error(f"With {other}, the reward {settings.reward} would not be learnt. Leave out one of them.")
    if settings.games < (fewest := len(config.tables) * len(config.opponents)):
        raise Rummy500Error(f"games must be at least {fewest}, one for each table and opponent.")
    if settings.games * settings.steps < _MOVES_A_MINIBATCH * settings.minibatches:
        raise Rummy500Error(
            f"games × steps must be at least {_MOVES_A_MINIBATCH} × minibatches. Use fewer minibatches."
        )
    if settings.games * settings.steps > MAX_DECISIONS_AN_UPDATE:
        raise Rummy500Error(f"games × steps may be at most {MAX_DECISIONS_AN_UPDATE:,}, to fit in memory. Lower one.")
