import json
import re

import pytest

from rummy500.env.refusals import REASONS
from rummy500.env.rules import HOUSE_RULES, PRESETS
from rummy500.play.language import FOLDER, own_language
from rummy500.play.match.opponents import LEVELS

TEXTS = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*.json")}


@pytest.mark.parametrize("language", ["da", "sv"])
def test_each_language_has_the_same_texts_and_blanks(language):
    def blanks(texts):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in texts.items()}

    assert blanks(TEXTS[language]) == blanks(TEXTS["en"])


def test_every_rule_and_refusal_has_a_text():
    groups = {"error": REASONS, "rule": HOUSE_RULES, "preset": PRESETS, "level": LEVELS}
    groups |= {name: rule.choices for name, rule in HOUSE_RULES.items()}
    assert {f"{group}.{key}" for group, keys in groups.items() for key in keys} <= TEXTS["en"].keys()


def test_every_text_that_the_code_names_exists():
    files = [path for kind in ("js", "html", "py") for path in FOLDER.parent.rglob(f"*.{kind}")]
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r'(?:\bt\(|\bwords\(|data-label=|data-text=)"([\w.]+)"', code))
    assert len(named) > 50 and named <= TEXTS["en"].keys()


@pytest.mark.parametrize(("name", "language"), [("da_DK.UTF-8", "da"), ("Swedish_Sweden", "sv"), ("de_DE", "en")])
def test_the_terminal_follows_the_locale(monkeypatch, name, language):
    monkeypatch.setenv("LC_ALL", name)
    assert own_language() == language
