"""The tables in docs/rules.md and docs/environment.md say what the code does."""

import re
from pathlib import Path

import pytest

import rummy500.env
from rummy500.env import (
    ACTION_COUNT,
    BatchStep,
    CompactStep,
    Game,
    Rules,
    View,
    action_id,
    action_name,
    observation_layout,
)
from rummy500.env.formats.position import KEYS
from rummy500.env.intents.search import INTENT_REASONS
from rummy500.env.rules import HOUSE_FIELDS, HOUSE_RULES, PRESETS, RANGES

DOCS = Path(__file__).parents[2] / "docs"


def table(page, heading):
    """The rows of the first table under a heading, its header first."""
    section = (DOCS / page).read_text(encoding="utf-8").split(f"# {heading}\n", 1)[1]
    header, _, *rows = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0].splitlines()
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in (header, *rows)]


def names(rows, column=0):
    return [name for row in rows[1:] for name in re.findall(r"`(?:\w+\.)?(\w+)", row[column])]


def test_the_preset_table():
    header, *rows = table("rules.md", "Presets")
    assert [name.strip("`") for name in header[1:-1]] == list(PRESETS)
    assert [row[0].strip("`") for row in rows] == list(HOUSE_FIELDS)
    for field, (_, *cells, valid) in zip(HOUSE_FIELDS, rows, strict=True):
        words = ", ".join(HOUSE_RULES[field].choices or ("true", "false"))
        assert valid == ("{} to {}".format(*RANGES[field]) if field in RANGES else words)
        for preset, cell in zip(PRESETS, cells, strict=True):
            usual, other, start = re.fullmatch(r"(\w+)(?:; (\d+) from (\d) players)?", cell).groups()
            for players in range(2, 9):
                expected = other if start and players >= int(start) else usual
                assert str(getattr(Rules.preset(preset, players), field)).lower() == expected, (preset, field)


def test_the_keys_of_a_position():
    assert names(table("rules.md", "Positions")) == list(KEYS)
    assert set(Game().position()) == set(KEYS)


def test_the_notation_examples():
    moves = [move for row in table("rules.md", "Notation") for move in re.findall(r"`(\w+ [^`]+)`", row[1])]
    assert moves == [action_name(action_id(move)) for move in moves] != []


def test_the_action_table():
    covered = []
    for ids, first, last, _ in table("environment.md", "Actions")[1:]:
        low, high = map(int, ids.split("–"))
        assert (first, last) == (f"`{action_name(low)}`", f"`{action_name(high)}`")
        covered += range(low, high + 1)
    assert covered == list(range(ACTION_COUNT))


@pytest.mark.parametrize("players", [2, 8])
def test_the_observation_table(players):
    layout, rows = observation_layout(players), table("environment.md", "Observations")[1:]
    sizes = [(name.strip("`"), int(size.split()[0]) * (players if "seat" in size else 1)) for name, size, _ in rows]
    assert sizes == [(name, part.stop - part.start) for name, part in layout.items()]
    fixed, each = re.search(r"(\d+) \+ (\d+) × players", (DOCS / "environment.md").read_text(encoding="utf-8")).groups()
    assert int(fixed) + int(each) * players == sum(size for _, size in sizes)


def test_the_public_names():
    assert sorted(names(table("environment.md", "The environment"))) == sorted(rummy500.env.__all__)
    assert names(table("environment.md", "Batches")) == list(BatchStep._fields)
    assert names(table("environment.md", "Compact output")) == list(CompactStep._fields)
    assert sorted(names(table("environment.md", "Errors"), column=1)) == sorted(INTENT_REASONS)
    for kind in (Game, View):
        public = {name for name in dir(kind) if not name.startswith("_")}
        assert set(names(table("environment.md", kind.__name__))) - {kind.__name__} == public
