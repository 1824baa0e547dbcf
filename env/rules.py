"""Rule sets: the presets, house rules, and their validation."""

import functools
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from rummy500.env.engine.cards import REAL_CARDS
from rummy500.env.engine.state import RULES, Array, Record
from rummy500.env.errors import RulesError, one_of, plain, shown, unknown_name, whole_number
from rummy500.env.rule_fields import DECLARED, RuleFields
from rummy500.env.support.files import StrPath, read_settings
from rummy500.env.support.validation import check_fields

HOUSE_RULES = {name: rule for name, rule in DECLARED.items() if name not in ("name", "players")}
PRESETS = DECLARED["name"].choices
HOUSE_FIELDS = tuple(HOUSE_RULES)
SWITCHES = tuple(name for name, rule in DECLARED.items() if rule.kind == "switch")
RANGES = {name: (rule.low, rule.high) for name, rule in DECLARED.items() if rule.kind == "whole_number"}
_SMALLEST_MELD = 3
# Rules that came after the stored formats. `to_dict` leaves them out while they are off, so the formats are unchanged.
_LATER_RULES = HOUSE_FIELDS[HOUSE_FIELDS.index("max_rounds") + 1 :]


def _preset_values(name: str, players: int) -> dict[str, Any]:
    """How a preset differs from the defaults, which are the Danish game's."""
    values: dict[str, Any] = {"name": name, "players": players, "decks": 2 if players >= 6 else 1}
    if name != "danish":
        values |= dict.fromkeys(("quiet_first_turn", "layoff_needs_meld", "joker_swap", "closing_discard"), False)
    if name in ("swedish", "wikibooks"):
        values |= {"jokers": 0, "pile_draw": "all", "low_ace_points": 5}
    if name == "wikibooks":
        values |= {"pile_penalty": 50, "going_out_bonus": 50}
    if name == "pagat":
        decks = 2 if players >= 5 else 1
        values |= {"decks": decks, "jokers": 2 * decks, "hand_size": 13 if players == 2 else 7}
        values |= {"pile_draw": "deep", "face_values": True, "low_ace_points": 1, "joker_points": 15}
        values |= {"reshuffles": 0}
    return values


def _chosen_values(name: str, /, players: int = 2, **house: Any) -> dict[str, Any]:
    """A preset's values, with the house rules laid over them."""
    name = one_of("preset", name, PRESETS, RulesError)
    players = whole_number("players", players, *RANGES["players"], RulesError)
    for key in house:
        if key not in HOUSE_FIELDS:
            raise unknown_name("rule", key, HOUSE_FIELDS, RulesError, fault="unknown_key")
    return _preset_values(name, players) | house


@dataclass(frozen=True, kw_only=True)
class Rules(RuleFields):
    """A frozen, validated rule set. Make one with `Rules.preset` or `Rules.load`."""

    def __post_init__(self) -> None:
        self._check_values()
        check_playable(self)

    def _check_values(self) -> None:
        one_of("preset", self.name, PRESETS, RulesError)
        check_fields(self, RulesError)
        self._check_deal()
        self._check_together()

    def _check_deal(self) -> None:
        deck = self.decks * REAL_CARDS + self.jokers
        largest = (deck - 2) // self.players
        if self.hand_size > largest:
            fixes = ", or fewer players" * (self.players > 2) + ", or decks=2" * (self.decks == 1)
            raise RulesError(
                f"{self.players} hands of {self.hand_size} leave no stock from {deck} cards. "
                f"Use a hand_size from 1 to {largest}{fixes}.",
                fault="no_stock",
                field="hand_size",
                given=shown(self.hand_size),
                low=1,
                high=largest,
            )

    def _check_together(self) -> None:
        """Refuse a house rule that another contradicts."""
        if self.wrap and self.aces != "high_or_low":
            raise _conflict(self, "aces", "wrap", "K-A-2 has an ace that is both high and low")
        for name in ("top_must_be_laid", "top_only"):
            if getattr(self, name) and self.pile_draw == "all":
                raise _conflict(self, name, "pile_draw", "the top card cannot be taken alone")

    @classmethod
    def preset(cls, name: str = "danish", /, players: int = 2, **house: Any) -> "Rules":
        """A preset for this many players, with any fields overridden."""
        return cls(**_chosen_values(name, players, **house))

    @classmethod
    def load(cls, source: "RulesSource" = "danish", /, players: int | None = None, **house: Any) -> "Rules":
        """Rules from a preset's name, a TOML file, a dictionary or `Rules`. The arguments override the source."""
        source = plain(source)
        if isinstance(source, Rules):
            if plain(players) not in (None, source.players):
                raise RulesError(
                    f"These rules are for {source.players} players, not {shown(players)}. Give one number."
                )
            values = source.to_dict()
        elif isinstance(source, Mapping):
            values = dict(source)
        elif isinstance(source, os.PathLike) or (isinstance(source, str) and _looks_like_file(source)):
            values = read_settings(source)
            if not values:
                raise RulesError(f'{source} holds no rules. Write lines like preset = "danish".')
        else:
            values = {"preset": source}
        return check_playable(cls.from_dict(values | house | ({} if players is None else {"players": players})))

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """The inverse of `to_dict`. Fields that are left out come from the preset.

        This is how stored files are read, so it also accepts rules under which nobody can meld.
        """
        if not isinstance(values, Mapping):
            raise RulesError(f"Rules must be a table of fields, not {shown(values)}.")
        house = {str(key): plain(value) for key, value in values.items()}
        if "preset" not in house and house.get("name") in PRESETS:  # As `dataclasses.asdict` and Gymnasium write it.
            house["preset"] = house.pop("name")
        rules = cls.__new__(cls)
        RuleFields.__init__(rules, **_chosen_values(house.pop("preset", "danish"), **house))  # No `__post_init__`.
        rules._check_values()
        return rules

    def to_dict(self) -> dict[str, Any]:
        """The fields, with `preset` and `players` first. Those after `max_rounds` are left out while they are off."""
        off = [name for name in _LATER_RULES if getattr(self, name) == DECLARED[name].default]
        return {name: value for name, value in all_fields(self).items() if name not in off}

    @property
    def house(self) -> dict[str, Any]:
        """The fields that differ from the preset."""
        usual = Rules.preset(self.name, self.players)
        return {key: getattr(self, key) for key in HOUSE_FIELDS if getattr(self, key) != getattr(usual, key)}

    def __str__(self) -> str:
        changes = (_setting_text(self, name) for name in self.house)
        return ", ".join((self.name, f"{self.players} players", *changes))


RulesSource: TypeAlias = Rules | StrPath | Mapping[str, Any]


def check_playable(rules: Rules) -> Rules:
    """Refuse rules under which no deal and no play leads to a meld. Nobody could then go out, score or win."""
    cards_to_meld = _SMALLEST_MELD + rules.closing_discard
    if rules.top_only and rules.hand_size + 1 < cards_to_meld:
        why = f"nobody could ever meld, since that takes a hand of {cards_to_meld} cards after the draw"
        raise _conflict(rules, "hand_size", "top_only", why, fault="no_melds")
    if rules.quiet_first_turn and not _outlasts_first_turns(rules):
        why = "nobody could ever meld, since the stock is so small that every round ends before anyone's second turn"
        raise _conflict(rules, "hand_size", "quiet_first_turn", why, fault="no_melds")
    return rules


def _outlasts_first_turns(rules: Rules) -> bool:
    """Whether a round can go on after every player has had a quiet first turn."""
    stock = rules.decks * REAL_CARDS + rules.jokers - rules.players * rules.hand_size - 1
    # Each reshuffle gives a stock of the same size. With reshuffles, the turn that takes the very last card is the
    # round's last. Without them, play goes on from the pile.
    spare_draws = stock * (rules.reshuffles + 1) - 1 if rules.reshuffles else stock
    if rules.pile_draw == "all" or rules.top_must_be_laid:  # A quiet turn can only draw from the stock.
        return spare_draws >= rules.players
    return spare_draws >= rules.players // rules.stall_turns  # The other turns take the top card, short of a stall.


def all_fields(rules: Rules) -> dict[str, Any]:
    """Like `Rules.to_dict`, with no field left out: for forms and listings."""
    return {"preset": rules.name, "players": rules.players} | {name: getattr(rules, name) for name in HOUSE_FIELDS}


def duty_kind(rules: Rules, cards: Sequence[str]) -> str:
    """Which duty has these cards: `top` for that of `top_must_be_laid`, or else the name of the `pile_draw`."""
    is_top = bool(cards) and (rules.pile_draw == "top_or_all" or rules.top_only)
    return "top" if is_top else rules.pile_draw


def _setting_text(rules: Rules, name: str) -> str:
    return f"{name}={str(getattr(rules, name)).lower()}"


def _conflict(rules: Rules, name: str, other: str, why: str, fault: str = "conflict") -> RulesError:
    both = f"{_setting_text(rules, name)} cannot go with {_setting_text(rules, other)}"
    return RulesError(f"{both}: {why}. Change one of them.", fault=fault, field=name, other=other)


def _looks_like_file(source: str) -> bool:
    is_file = os.path.isfile(source)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
    is_preset = source.strip().lower() in PRESETS
    if is_file and is_preset:
        warnings.warn(f"{source} means the preset. For the file of that name, write .{os.sep}{source}.", stacklevel=1)
    return not is_preset and (is_file or any(c in source for c in "./\\"))


@functools.lru_cache(maxsize=256)
def _packed(rules: Rules) -> Array:
    records = np.zeros(1, RULES)
    for name in RULES.names or ():
        value = getattr(rules, name)
        choices = DECLARED[name].choices
        records[name] = choices.index(value) if choices else value
    return records


def packed(rules: Rules) -> Array:
    """The rules as the engine's record."""
    if not isinstance(rules, Rules):
        raise RulesError(f'rules must be a Rules object, such as Rules.preset("danish"), not {shown(rules)}.')
    return _packed(rules)


def engine_rules(rules: Rules) -> Record:
    """The record with its fields as attributes, so that plain Python can ask a kernel about the rules."""
    return packed(rules).view(np.recarray)[0]
