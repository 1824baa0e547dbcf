"""The words of the table in each language, which the page and the terminal share."""

import json
import locale
import os
from pathlib import Path

from rummy500.env import IllegalActionError, NotationError, PositionError, RulesError, Rummy500Error
from rummy500.env.formats.typed_cards import JOKER_NAME, SUIT_LETTERS, SUIT_SYMBOLS
from rummy500.play.errors import error_key

FOLDER = Path(__file__).parent / "lang"
LANGUAGES = ("en", "da", "sv")
_PREFIXES = {"da": "da", "sv": "sv", "swedish": "sv"}  # Windows spells its locales out.
_RECORD_FAULTS = {NotationError: "notation", PositionError: "deal"}


def own_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = (next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)).lower()
    return next((language for prefix, language in _PREFIXES.items() if name.startswith(prefix)), "en")


class Words:
    def __init__(self, language: str | None = None) -> None:
        self._texts = json.loads((FOLDER / f"{language or own_language()}.json").read_text(encoding="utf-8"))

    def __call__(self, key: str, **values: object) -> str:
        one = values.get("count") == 1 and self._texts.get(f"{key}.one")
        return (one or self._texts[key]).format(**values)

    def get(self, key: str, default: str) -> str:
        return self._texts.get(key, default)

    def error(self, error: Rummy500Error) -> str:
        """An error in this language and in the page's own words."""
        if "line" in error.details:
            return self("error.record.line", line=error.details["line"], why=self._record_fault(error))
        if isinstance(error, RulesError):
            return self._rules_fault(error)
        if isinstance(error, PositionError):
            return self._position_fault(error)
        key = f"error.{error_key(error)}"
        for name in (f"{key}.{error.details.get('fault')}", key):
            if name in self._texts:
                return self(name, message=error, **error.details)
        return self("error.other", message=error)

    def _rules_fault(self, error: RulesError) -> str:
        details = error.details
        key = f"error.rules.{details.get('fault')}"
        names = {part: self._texts.get(f"rule.{details[part]}") for part in ("field", "other") if part in details}
        if key not in self._texts or None in names.values():
            return self("error.rules")
        return self(key, **(details | names))

    def _position_fault(self, error: PositionError) -> str:
        key = f"error.position.{error.details.get('fault')}"
        cards = " ".join(map(self._card, error.details.get("cards", [])))
        return self(key if key in self._texts else "error.position", cards=cards, seat=error.details.get("seat"))

    def _card(self, card: str) -> str:
        if card.startswith(JOKER_NAME):
            return self("joker")
        return self.get(f"index.{card[0]}", card[0]) + SUIT_SYMBOLS[SUIT_LETTERS.index(card[1])]

    def _record_fault(self, error: Rummy500Error) -> str:
        """What is wrong with a record's line."""
        cause = error.__cause__ if isinstance(error.__cause__, Rummy500Error) else error
        if isinstance(cause, RulesError):
            return self._rules_fault(cause)
        if isinstance(cause, IllegalActionError):
            return self("error.record.illegal", rule=self.get(f"error.{cause.rule}", "")).strip()
        key = f"error.record.{_RECORD_FAULTS.get(type(cause)) or cause.details.get('fault')}"
        return self(key if key in self._texts else "error.record.unreadable", **cause.details)
