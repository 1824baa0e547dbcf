"""A match stays with the champion's version that it began against."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rummy500.agents import load_agent
from rummy500.agents.trained import weights as champions
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS
from rummy500.env import Rules
from rummy500.env.intents.search import Move
from rummy500.play.language import Words
from rummy500.play.match.opponents import Opponents
from rummy500.play.match.review import replay
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import FILE_NAME, FORMAT_VERSION, Store
from rummy500.play.terminal.screen import Screen
from rummy500.play.terminal.session import Terminal

FULL_NAMES = {"champion": "champion-{}", "search": f"search:{DEFAULT_ROLLOUTS}:champion-{{}}"}


def old_saves(folder, opponent=None):
    """The rows of format 1: a finished match and an unfinished one."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        database.executescript(Path(__file__).with_name("saves-1.sql").read_text(encoding="utf-8"))
        database.execute("UPDATE matches SET opponent = coalesce(?, opponent)", [opponent])
        return database.execute("SELECT * FROM matches").fetchall()


@pytest.fixture
def loaded(monkeypatch):
    """The names of the agents that the table loads. Let plays for them all."""
    names = []

    def stand_in(name, **_):
        names.append(name)
        return load_agent("let", 0)

    monkeypatch.setattr("rummy500.play.match.opponents.load_agent", stand_in)
    return names


def release(monkeypatch, *versions):
    monkeypatch.setattr(champions, "CHAMPIONS", tuple(f"champion-{version}" for version in versions))


def let_the_computer_move(service, match):
    while match.persons_turn:
        match.play([Move(match.game.legal_actions()[0])])
    service.advance(match)


def test_the_upgrade_keeps_every_value(tmp_path):
    before = old_saves(tmp_path)
    Store(tmp_path)
    Store(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        assert [row[: len(before[0])] for row in database.execute("SELECT * FROM matches")] == before
        assert database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


@pytest.mark.parametrize("level", FULL_NAMES)
def test_an_old_save_means_the_first_version_also_once_there_is_a_second(tmp_path, monkeypatch, loaded, level):
    old_saves(tmp_path, level)
    release(monkeypatch, "v1")
    store = Store(tmp_path)
    assert store.load(2).state()["opponent"] == store.statistics()[0]["opponent"] == level
    assert replay(store.load(1).record())["names"] == ["person", level, level]

    release(monkeypatch, "v1", "v2")
    service = MatchService(store, Opponents())
    assert store.statistics() == [{"opponent": f"{level}-v1", "computers": 2, "played": 1, "won": 1}]
    assert store.load(1).record().names[1] == FULL_NAMES[level].format("v1")
    old = Terminal(service, None, "en")._unfinished()
    assert Screen(Words("en")).name(old.state(), 1).plain == f"{level.title()} v1"
    let_the_computer_move(service, old)
    new = service.start(Rules(), level)
    let_the_computer_move(service, new)
    assert loaded == [FULL_NAMES[level].format(version) for version in ("v1", "v2")]
    assert (new.opponent, new.state()["opponent"]) == (f"{level}-v2", level)
    assert service.retry(store.load(1).record(), 0).opponent == f"{level}-v1"
    assert service.opponents.labels == ["let", "mellem", "svaer", "champion", "search"]


@pytest.mark.parametrize("rollouts", [64, DEFAULT_ROLLOUTS, 100_000])
@pytest.mark.parametrize("version", ["", ":champion-v1"])
def test_an_old_save_against_a_search_of_ones_own_size_goes_on(tmp_path, loaded, rollouts, version):
    old_saves(tmp_path, f"search:{rollouts}")
    name = f"search:{rollouts}:champion-v1"
    service = MatchService(Store(tmp_path), Opponents([f"search:{rollouts}{version}"]))
    let_the_computer_move(service, service.store.load(2))
    assert loaded[-1] == name


def test_a_users_agent_cannot_take_a_versions_label(loaded):
    assert Opponents(["runs/champion-v1"]).chosen == "champion-v1-2"
