import socket
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from rummy500.cli.play import command
from rummy500.env import Rules
from rummy500.env.intents.search import Intent
from rummy500.play.errors import TableError
from rummy500.play.language import Words
from rummy500.play.match.store import FILE_NAME, Store


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_saves_of_version_1_still_open(tmp_path):
    execute(tmp_path / FILE_NAME, Path(__file__).with_name("saves-1.sql").read_text(encoding="utf-8"))
    store = Store(tmp_path)
    finished, running = store.load(1), store.load(2)
    assert (finished.game.scores, finished.game.winner) == ([165, 110, 0], 0)
    assert running.game.view(0).hand == ["6C", "QC", "KC", "5D", "QD", "4H", "JH", "QH", "TS", "*"]
    assert running.can_undo
    assert store.statistics() == [{"opponent": "svaer", "computers": 2, "played": 1, "won": 1}]


def test_of_two_writers_only_the_first_changes_the_match(service, store):
    first = service.start(Rules(), "let")
    second = store.load(first.id)
    service.play(first, Intent("draw", source="top"))
    with pytest.raises(TableError, match="moved on"):
        service.play(second, Intent("draw", source="stock"))
    assert store.load(first.id).state() == first.state()


@pytest.mark.parametrize("moves", ["{", "7", '[[["discard 7H", null]]]', "[[]]"])
def test_a_damaged_match_leaves_the_others_alone(service, store, moves):
    damaged, whole = service.start(Rules(), "let"), service.start(Rules(), "let")
    execute(store.path, f"UPDATE matches SET moves = '{moves}' WHERE id = {damaged.id}")
    with pytest.raises(TableError, match="damaged"):
        store.load(damaged.id)
    assert store.load(whole.id).state() == whole.state()


def test_an_unfinished_match_is_listed_however_many_are_newer(service, store, reach):
    unfinished = service.start(Rules.preset("pagat", wrap=True), "let")
    finished = reach(lambda game: game.over, Rules.preset(target=1))
    store.add(finished)
    lines = store.recent(finished=1)
    assert [line["id"] for line in lines] == [finished.id, unfinished.id]
    assert lines[1]["rules"] == {"preset": "pagat", "changes": 1}
    execute(store.path, "UPDATE matches SET rules = '7'")
    assert [line["rules"] for line in store.recent()] == [None] * 3


def lock(path, monkeypatch, stack):
    monkeypatch.setattr("rummy500.play.match.store.LOCK_WAIT_SECONDS", 0)
    stack.enter_context(closing(sqlite3.connect(path))).execute("BEGIN EXCLUSIVE")


def forbid_writing(path, monkeypatch, _stack):
    """A file's mode would not stop root."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *_, **__: connect(f"{path.as_uri()}?mode=ro", uri=True))


def fill_disk(path, monkeypatch, _stack):
    def connect_without_room(*_, connect=sqlite3.connect, **__):
        database = connect(path)
        database.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size.
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_without_room)


def damage(path, _monkeypatch, stack):
    whole = path.read_bytes()
    stack.callback(path.write_bytes, whole)
    path.write_bytes(whole[:200] + b"\xff" * (len(whole) - 200))


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        (lock, {"en": "Another program has locked", "da": "har låst", "sv": "har låst de sparade"}),
        (forbid_writing, {"en": "Allow writing", "da": "skriveadgang", "sv": "skrivrätt"}),
        (fill_disk, {"en": "Free some space", "da": "er fuld", "sv": "är full"}),
        (damage, {"en": "are damaged", "da": "beskadigede", "sv": "skadade"}),
    ],
)
def test_trouble_with_the_file_gets_its_cause_and_its_fix(service, store, monkeypatch, trouble, told):
    saved = service.start(Rules(), "let")
    with ExitStack() as stack, monkeypatch.context() as patch:
        trouble(store.path, patch, stack)
        with pytest.raises(TableError) as refused:
            for _ in range(20):  # More than a page of the file holds.
                service.start(Rules(), "let")
    for language, words in told.items():
        assert words in Words(language).error(refused.value)
    assert str(store.path) in str(refused.value)
    assert store.load(saved.id).state() == saved.state()


def refusal(folder, *options):
    result = CliRunner().invoke(command, ["--no-browser", "--language", "en", "--data-dir", str(folder), *options])
    assert result.exit_code != 0
    return result.output + str(result.exception)


def test_unusable_saves_are_refused_and_left_as_they_are(tmp_path):
    path = tmp_path / FILE_NAME
    execute(path, "PRAGMA user_version = 99")
    assert "newer rummy500" in refusal(tmp_path)
    path.write_text("not a database, " * 20)
    assert "move the file away" in refusal(tmp_path)
    assert "flyt filen" in refusal(tmp_path, "--language", "da")
    assert "Choose another --data-dir" in refusal(path)
    assert path.read_text() == "not a database, " * 20


def test_bad_options_are_refused(tmp_path):
    assert "65535" in refusal(tmp_path, "--port", "70000")
    assert "from 2 to 8" in refusal(tmp_path, "--players", "9")
    assert "Check the path" in refusal(tmp_path, "--agent", str(tmp_path / "missing"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal(tmp_path, "--port", str(taken.getsockname()[1]))


@pytest.mark.parametrize(("language", "told"), [("en", "home folder"), ("da", "hjemmemappe"), ("sv", "hemmapp")])
def test_without_a_home_folder_the_table_asks_for_another(monkeypatch, tmp_path, language, told):
    def no_such_user(uid):
        raise KeyError(uid)

    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", no_such_user)
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(command, ["--terminal", "--language", language])
    assert result.exit_code == 1 and told in result.output and "--data-dir" in result.output
    assert list(tmp_path.iterdir()) == []
