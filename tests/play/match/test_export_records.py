"""`rummy500 play --export`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.main import rummy500
from rummy500.env import MatchRecord, Rules
from rummy500.env.intents.search import Move
from rummy500.play.match.match import Match
from rummy500.play.match.store import Store

SHORT = Rules.preset(max_rounds=1)
POSITION = {"hands": [["7H", "8H", "KC"], ["QS", "4D"]], "pile": ["9H"]}


def finished(match):
    agent = load_agent("svaer", seed=0)
    while not match.game.over:
        match.play([Move(agent.act(match.game.view()), None)])
    return match


@pytest.fixture
def matches(tmp_path, monkeypatch):
    """Two finished matches, an unfinished one and some practice, saved in the folder `saves`."""
    monkeypatch.chdir(tmp_path)
    matches = [finished(Match(SHORT, "let", seed)) for seed in (1, 2)]
    matches += [Match(SHORT, "let", 3), finished(Match(SHORT, "let", 4, position=POSITION))]
    store = Store(Path("saves"))
    for match in matches:
        store.add(match)
    return matches


def export(flags="--data-dir saves --export out/records"):
    return CliRunner().invoke(rummy500, ["play", *flags.split()])


def exported():
    return sorted(path.name for path in Path("out/records").iterdir())


def test_each_finished_match_becomes_a_record_once(matches):
    first = export()
    assert (
        first.exit_code == 0 and "records: 2. Already there: 0" in first.stdout and "no record yet: 1" in first.stdout
    )
    assert exported() == ["500-match-1.txt", "500-match-2.txt"]
    for name, match in zip(exported(), matches, strict=False):
        record = MatchRecord.load(Path("out/records", name))
        *_, last = record.steps()
        assert (record.names[0], last.after.scores) == ("person", match.game.scores)
    again = export()
    assert again.exit_code == 0 and "records: 0. Already there: 2" in again.stdout


def test_another_file_of_the_same_name_is_kept(matches):
    Path("out/records").mkdir(parents=True)
    Path("out/records/500-match-2.txt").write_text("My notes.")
    result = export()
    assert result.exit_code == 1 and "500-match-2.txt holds something else" in result.stderr
    assert Path("out/records/500-match-2.txt").read_text() == "My notes."
    assert exported() == ["500-match-1.txt", "500-match-2.txt"]


def test_a_damaged_match_does_not_stop_the_others(matches):
    with closing(sqlite3.connect("saves/matches.sqlite")) as database, database:
        database.execute("UPDATE matches SET moves = '[' WHERE id = 2")
    result = export()
    assert result.exit_code == 1 and "match 2 is damaged" in result.stderr
    assert exported() == ["500-match-1.txt"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data-dir svaes --export out", "no folder svaes"),
        ("--data-dir saves --export out --terminal", "--terminal has no use"),
        ("--data-dir saves --export saves/matches.sqlite", "Cannot make the folder"),
    ],
)
def test_a_slip_is_named_and_writes_nothing(matches, flags, message):
    result = export(flags)
    assert result.exit_code != 0 and message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["saves"]
