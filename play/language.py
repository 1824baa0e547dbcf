"""The words of the table in each language, which the page and the terminal share."""

import json
import locale
import os
from pathlib import Path

from rummy500.env import Rummy500Error
from rummy500.play.errors import error_key

FOLDER = Path(__file__).parent / "lang"
_PREFIXES = {"da": "da", "sv": "sv", "swedish": "sv"}  # Windows spells its locales out.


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
        return self.get(f"error.{error_key(error)}", str(error))
