"""All that the page shows outside a match: the form for a new one, the saved ones, and the wins."""

import dataclasses
import functools
import time

from rummy500.env import Rules
from rummy500.env.rules import HOUSE_RULES, PRESETS, RANGES, all_fields
from rummy500.play.match.opponents import DEFAULT_LEVEL
from rummy500.play.match.scenes import Json
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import LISTED


class Lobby:
    """`rules` and `language` are what the command line asked for, if anything."""

    def __init__(self, service: MatchService, rules: Rules | None, language: str | None) -> None:
        self._service = service
        self._started = time.time()  # Tells this start's --language from an earlier one's.
        self._asked = {"opponent": service.opponents.chosen, "rules": rules and all_fields(rules), "language": language}

    def forget_asked_match(self) -> None:
        """From now on, the page offers what was played last."""
        self._asked.update(opponent=None, rules=None)

    def describe(self, pages: int) -> Json:
        """With this many pages of finished matches."""
        store = self._service.store
        statistics = store.statistics()
        listed = pages * LISTED
        return _form() | {
            "opponents": self._service.opponents.labels,
            "asked": self._asked,
            "started": self._started,
            "matches": store.recent(listed),
            "older": sum(line["played"] for line in statistics) > listed,
            "statistics": statistics,
            "error_rates": store.error_rates(),
        }


@functools.cache
def _form() -> Json:
    fewest, most = RANGES["players"]
    counts = range(fewest, most + 1)
    return {
        "usual": {"opponent": DEFAULT_LEVEL, "rules": all_fields(Rules())},
        "presets": {name: {count: all_fields(Rules.preset(name, count)) for count in counts} for name in PRESETS},
        "house_rules": [dataclasses.asdict(rule) for rule in HOUSE_RULES.values()],
    }
