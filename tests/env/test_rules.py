"""Rule sets: overrides, files as people save them, and errors that name the cause and the valid values."""

import dataclasses
import random
from pathlib import Path

import pytest
from model.chance import random_rules

from rummy500.env import Game, Rules, RulesError, Rummy500Error
from rummy500.env.rules import RANGES

TEXT = '# Hjemme hos os, på landet\npreset = "pagat"\nplayers = 3\nwrap = true\nhand_size = 9\n'
EXPECTED = Rules.preset("pagat", 3, wrap=True, hand_size=9)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "house.toml").write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "house.toml"

    return save


def test_an_override_changes_no_other_field():
    usual, changed = Rules.preset("pagat", 4), Rules.preset("pagat", 4, decks=2)
    assert changed.to_dict() == usual.to_dict() | {"decks": 2}
    assert (changed.house, str(changed)) == ({"decks": 2}, "pagat, 4 players, decks=2")


def test_rules_are_frozen_and_come_back_from_a_dict():
    rng = random.Random(0)
    for rules in (random_rules(rng) for _ in range(50)):
        assert Rules.from_dict(rules.to_dict()).to_dict() == rules.to_dict()
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.jokers = 9


@pytest.mark.parametrize("name", RANGES)
def test_a_number_is_taken_at_its_limits_and_refused_beyond(name):
    low, high = RANGES[name]
    for value in (low, high):
        assert Game(Rules.preset(**({"decks": 2, "jokers": 4} | {name: value})), seed=0).legal_actions()
    for value in (low - 1, high + 1, True, float(low), str(low), None, 10**5000):
        with pytest.raises(RulesError, match=f"{name} must be a whole number from {low} to {high}"):
            Rules.preset(**{name: value})


@pytest.mark.parametrize(
    ("preset", "house", "complaint"),
    [
        ("dansih", {}, "Did you mean 'danish'. Choose from: danish, swedish, wikibooks, pagat"),
        ("é" * 200, {}, "Unknown preset"),
        (None, {}, "Unknown preset None"),
        ("danish", {"jokerz": 1}, "Unknown rule 'jokerz'. Did you mean 'jokers'. Choose from: decks, jokers"),
        ("danish", {"pile_draw": "some"}, "Choose from: top_or_all, all, deep"),
        ("danish", {"wrap": 1}, "wrap must be true or false"),
        ("danish", {"players": 8, "decks": 1}, "leave no stock from 55 cards. Use a hand_size from 1 to 6"),
        ("swedish", {"players": 3, "hand_size": 17}, "leave no stock from 52 cards"),
        (Rules(), {"players": 3}, "for 2 players, not 3"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_impossible_rules_are_refused_with_the_valid_values(preset, house, complaint):
    with pytest.raises(RulesError, match=complaint):
        Rules.load(preset, **house)


SPELLINGS = {
    "plain": TEXT,
    "byte-order mark": "\ufeff" + TEXT,
    "UTF-16": TEXT.encode("utf-16"),
    "Windows-1252": TEXT.encode("cp1252"),
    "CRLF and blank lines": TEXT.replace("\n", "\r\n \r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "capitals": TEXT.upper(),
    "hyphen": TEXT.replace("_", "-"),
    "comment": TEXT.replace("true", "True  # K-A-2"),
}


@pytest.mark.parametrize("data", SPELLINGS.values(), ids=SPELLINGS)
def test_a_file_reads_as_people_save_it(data, saved):
    assert Rules.load(saved(data)) == Rules.load(str(saved(data))) == EXPECTED


def test_arguments_override_a_file(saved):
    assert Rules.load(saved(TEXT), players=5, wrap=False) == Rules.preset("pagat", 5, hand_size=9)


BAD_FILES = {
    "holds no rules": "",
    "not valid TOML.*line 2": TEXT.replace('"', ""),
    "not UTF-8 or Windows text": bytes(range(256)),
    "sets wrap twice": TEXT + "Wrap = false",
    "Unknown rule 'house'": "[house]\n" + TEXT,
    "larger than the limit of 65,536 bytes": TEXT + "#" * 65_536,
    "more than 32 deep": "wrap = " + "[" * 33,
    "not valid TOML": "wrap = " + '["]",' * 10_000,
}


@pytest.mark.parametrize("complaint", BAD_FILES)
def test_a_damaged_or_outsized_file_is_refused(complaint, saved):
    with pytest.raises(Rummy500Error, match=complaint):
        Rules.load(saved(BAD_FILES[complaint]))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path, "nul\0.toml"):
        with pytest.raises(Rummy500Error, match="Cannot read"):
            Rules.load(path)


def test_the_kept_samples_still_open():
    samples = Path(__file__).parents[1] / "data" / "games"
    assert Rules.load(samples / "house.toml") == EXPECTED
    text = (samples / "position.json").read_text(encoding="utf-8")
    assert Game.from_position(EXPECTED, text).view().duty is not None


def test_a_file_with_a_presets_name_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pagat").write_text("target = 200")
    with pytest.warns(UserWarning, match="For the file of that name"):
        assert Rules.load("pagat") == Rules.preset("pagat")
    assert Rules.load("./pagat") == Rules.load(Path("pagat")) == Rules(target=200)
