"""A run's settings and tables, checked, and their TOML file."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomli_w

from rummy500.agents.trained.weights import Design
from rummy500.env import Rules, Rummy500Error
from rummy500.env.errors import one_of, shown, unknown, whole_number
from rummy500.env.files import with_field_names
from rummy500.train.settings import Settings

SETTINGS_FORMAT = 1
SELF = "self"
PAST = "past"
MAX_DECISIONS_AN_UPDATE = 2_000_000
_MOVES_A_MINIBATCH = 16  # Fewer could leave one with no decision, as many moves are forced or others'.
_FIELDS = {field.name: field for field in dataclasses.fields(Settings)}
_RULE_KEYS = ("rules", "players", "house")


@dataclass(frozen=True)
class Plan:
    settings: Settings
    tables: tuple[Rules, ...]  # Progress is measured on the first.
    shares: tuple[float, ...]  # Of the games, for each table.

    @property
    def design(self) -> Design:
        settings = self.settings
        return Design(settings.network, settings.width, settings.depth, settings.critic_width)

    @property
    def opponents(self) -> dict[str, float]:
        """Each opponent's share of the games."""
        shares: dict[str, float] = {}
        for item in self.settings.opponents.split(","):
            name, equals, share = (part.strip() for part in item.partition("="))
            name = name.lower() if name.lower() in (SELF, PAST) else name
            shares[name] = shares.get(name, 0) + (_share(f"The share of {name}", share) if equals else 1)
        return shares

    def to_dict(self) -> dict[str, Any]:
        tables = [rules.to_dict() | {"share": share} for rules, share in zip(self.tables, self.shares, strict=True)]
        return {"format": SETTINGS_FORMAT, **dataclasses.asdict(self.settings), "tables": tables}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_dict())


def make_plan(values: Mapping[str, Any]) -> Plan:
    """From settings, and either `rules`, `players` and `house`, or a list of `tables`."""
    values = dict(values)
    if (version := values.pop("format", SETTINGS_FORMAT)) != SETTINGS_FORMAT:
        raise Rummy500Error(f"These settings have format {shown(version)}, not {SETTINGS_FORMAT}. Upgrade rummy500.")
    tables = _tables(values)
    for key in values:
        if key not in _FIELDS:
            raise Rummy500Error(unknown("setting", key, (*_FIELDS, *_RULE_KEYS, "tables")))
    settings = Settings(**{key: _checked(key, value) for key, value in values.items()})
    plan = Plan(settings, *zip(*tables, strict=True))
    _check_together(plan)
    return plan


def _share(what: str, value: Any) -> float:
    try:
        share = float(value)
    except (TypeError, ValueError, OverflowError):
        share = math.nan
    if not 0 < share <= 1e6:
        raise Rummy500Error(f"{what} must be a number above 0 and at most a million, not {shown(value)}.")
    return share


def _table_of(what: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Rummy500Error(f"{what} must be a table of rule fields, not {shown(value)}.")
    return with_field_names(value, what)


def _tables(values: dict[str, Any]) -> list[tuple[Rules, float]]:
    """Takes the keys about rules out of `values`."""
    given = {key: values.pop(key) for key in _RULE_KEYS if key in values}
    listed = values.pop("tables", None)
    if listed is None:
        house = {"players": given.get("players")} | _table_of("house", given.get("house", {}))
        return [(Rules.load(given.get("rules", "danish"), **house), 1.0)]
    if given or not isinstance(listed, list) or not listed:
        raise Rummy500Error("Give either rules, players and house, or one or more [[tables]], but not both.")
    tables = [_table_of("Each of tables", table) for table in listed]
    shares = [_share("A table's share", table.pop("share", 1)) for table in tables]
    return list(zip(map(Rules.from_dict, tables), shares, strict=True))


def _checked(key: str, value: Any) -> Any:
    kind = _FIELDS[key].type
    limits = _FIELDS[key].metadata
    if limits["among"]:
        return one_of(key, value, limits["among"])
    if kind is int:
        return whole_number(key, value, limits["low"], limits["high"])
    if kind is float:
        if type(value) not in (int, float) or not limits["low"] <= value <= limits["high"]:
            raise Rummy500Error(
                f"{key} must be a number from {limits['low']:g} to {limits['high']:g}, not {shown(value)}."
            )
        return float(value)
    if type(value) is not kind:
        raise Rummy500Error(f"{key} must be {'true or false' if kind is bool else 'text'}, not {shown(value)}.")
    return value


def _check_together(plan: Plan) -> None:
    settings = plan.settings
    if settings.network == "plain" and (settings.belief or len({rules.players for rules in plan.tables}) > 1):
        raise Rummy500Error("A plain network has one table size and no belief. Use the scorer network for those.")
    if settings.network == "plain" and settings.learner == "rollouts":
        raise Rummy500Error("A plain network cannot learn by rollouts. Use the scorer network, or another learner.")
    if settings.games < (fewest := len(plan.tables) * len(plan.opponents)):
        raise Rummy500Error(f"games must be at least {fewest}, one for each table and opponent.")
    if settings.games * settings.steps < _MOVES_A_MINIBATCH * settings.minibatches:
        raise Rummy500Error(
            f"games × steps must be at least {_MOVES_A_MINIBATCH} × minibatches. Use fewer minibatches."
        )
    if settings.games * settings.steps > MAX_DECISIONS_AN_UPDATE:
        raise Rummy500Error(f"games × steps may be at most {MAX_DECISIONS_AN_UPDATE:,}, to fit in memory. Lower one.")
