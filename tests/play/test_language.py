import json
import pickle
import re

import pytest

from rummy500.env import MatchRecord, Rules, RulesError, Rummy500Error
from rummy500.env.games.refusals import REASONS
from rummy500.env.rules import HOUSE_RULES, PRESETS
from rummy500.play.errors import TableError
from rummy500.play.language import FOLDER, Words, own_language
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


def test_every_refusal_of_the_table_has_a_text():
    code = "".join(path.read_text(encoding="utf-8") for path in FOLDER.parent.rglob("*.py"))
    keys = set(re.findall(r'TableError\(\s*"(\w+)"', code)) - {"storage"}
    assert len(keys) > 10 and {f"error.{key}" for key in keys} <= TEXTS["en"].keys()


@pytest.mark.parametrize(
    ("house", "told"),
    [
        ({"target": 0}, "»Point, der skal til for at vinde« skal være et helt tal fra 1 til 100000."),
        ({"players": 9}, "»Antal spillere« skal være et helt tal fra 2 til 8."),
        ({"wrap": 3}, "slået enten til eller fra"),
        ({"aces": "middle"}, "»Esset i en række« har ikke den valgmulighed."),
        ({"aces": "low", "wrap": True}, "»Esset i en række« og »Rækker må gå om hjørnet"),
        ({"colour": "red"}, "et ukendt navn"),
        ({"preset": "french"}, "et ukendt navn"),
    ],
)
def test_bad_rules_are_told_in_the_forms_words(house, told):
    with pytest.raises(RulesError) as refused:
        Rules.from_dict(house)
    assert told in Words("da").error(refused.value)


@pytest.mark.parametrize(
    ("pattern", "replacement", "told"),
    [
        (r"(?s).*", "", "mangler kortgivningen"),
        (r"record 1", "record 2", "en anden version"),
        (r"players 2", "players 1", "»Antal spillere«"),
        (r"players 2", "spillere 2", "kan ikke forstås"),
        (r"\npile ..", "\npile 1X", "et kort eller et træk, der ikke findes"),
        (r"(\npile )..(\nstock )(..)", r"\1\3\2\3", "De givne kort passer ikke"),
        (r"\n0 draw \w+", "", "Trækket er ikke tilladt. Træk et kort først."),
        (r"\n0 draw", "\n1 draw", "en anden spillers tur"),
        (r"\nscore .*", "\nscore 1 1", "Rundens point skal være"),
        (r"(?s)\nround 2.*", "\n1 draw stock", "mangler kortgivningen"),
        (r"\Z", "0 draw stock", "allerede slut"),
    ],
)
def test_a_bad_record_is_told_in_the_players_language(reach, pattern, replacement, told):
    record = reach(lambda game: game.over and len(game.round_scores) > 1, Rules.preset(target=150)).record()
    with pytest.raises(Rummy500Error) as refused:
        MatchRecord.parse(re.sub(pattern, replacement, str(record), count=1))
    text = Words("da").error(refused.value)
    assert re.match(r"Referatet kan ikke åbnes på grund af linje \d+", text) and told in text


@pytest.mark.parametrize(("name", "language"), [("da_DK.UTF-8", "da"), ("Swedish_Sweden", "sv"), ("de_DE", "en")])
def test_the_terminal_follows_the_locale(monkeypatch, name, language):
    monkeypatch.setenv("LC_ALL", name)
    assert own_language() == language


def test_an_error_of_the_table_survives_pickling():
    error = pickle.loads(pickle.dumps(TableError("storage", "It is full.", 503, fault="full", path="saves")))
    assert (type(error), str(error), error.key, error.status) == (TableError, "It is full.", "storage", 503)
    assert Words("en").error(error).startswith("The disk with saves is full.")
