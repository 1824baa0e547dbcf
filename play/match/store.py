"""Saved matches, in SQLite. Every move is a commit, so a crash loses nothing."""

import errno
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from rummy500.env import Rules, action_id, action_name
from rummy500.env.intents.search import Move
from rummy500.play.errors import TableError
from rummy500.play.language import Words
from rummy500.play.match.match import Match
from rummy500.play.match.opponents import shown_label
from rummy500.play.match.scenes import PERSON, Json

FILE_NAME = "matches.sqlite"
MAX_ID = 2**63 - 1
LISTED = 50
RATES_SHOWN = 10
LOCK_WAIT_SECONDS = 5.0
_FAULTS = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_PERM: "read_only",
    sqlite3.SQLITE_CANTOPEN: "read_only",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "disk",
}  # Any other error means that the file is not as we wrote it.
_PRIMARY_CODE = 0xFF  # The rest of an error's code only narrows it down.
_COUNTED = "finished AND position IS NULL"
_REMOVED = "removed"  # In place of a practice's position. Its row stays, so that its id is never another match's.
_LATEST_FIRST = "ORDER BY played DESC, id DESC"
NOW = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"

# The file's format, as the steps that lead to it from an empty file. A released step never changes.
_FIRST_TABLE = """
CREATE TABLE IF NOT EXISTS matches (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,  -- Rises with every change, so that a stale one can be refused.
    played TEXT NOT NULL,       -- When it last changed, in UTC.
    opponent TEXT NOT NULL,
    computers INTEGER NOT NULL,
    rules TEXT NOT NULL,        -- JSON.
    seed TEXT NOT NULL,
    moves TEXT NOT NULL,        -- JSON: a list of gestures, each a list of [move, meld].
    score INTEGER NOT NULL,     -- The last four follow from the moves, and are kept for the lists.
    best_other INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    won INTEGER NOT NULL
)
"""
_FOLLOWED_TABLE = """
CREATE TABLE followed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- The address of a removed game never leads to another.
    revision INTEGER NOT NULL,
    played TEXT NOT NULL,
    rules TEXT NOT NULL,  -- JSON.
    steps TEXT NOT NULL,  -- JSON: what the person has told of a real game, in order.
    scores TEXT NOT NULL, -- JSON. The last two follow from the steps, and are kept for the list.
    finished INTEGER NOT NULL
)
"""
_STEPS = (
    [_FIRST_TABLE],
    [
        "ALTER TABLE matches ADD COLUMN position TEXT",  # JSON: where practice began. NULL for a match that was dealt.
        "ALTER TABLE matches ADD COLUMN decisions INTEGER",  # The person's, by the latest review. NULL before one.
        "ALTER TABLE matches ADD COLUMN mistakes INTEGER",
        # From here on, an opponent is saved with its version. There was only one before.
        "UPDATE matches SET opponent = opponent || '-v1' WHERE opponent IN ('champion', 'search')",
        "UPDATE matches SET opponent = opponent || ':champion-v1' WHERE rtrim(opponent, '0123456789') = 'search:'",
    ],
    [_FOLLOWED_TABLE],
)
FORMAT_VERSION = len(_STEPS)


def _stored_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(database: sqlite3.Connection) -> None:
    """In one transaction, which the caller commits."""
    database.execute("BEGIN IMMEDIATE")
    done = _stored_version(database)  # Another table may have got here first.
    for version, statements in enumerate(_STEPS[done:], done + 1):
        for statement in statements:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version}")


def stale() -> TableError:
    return TableError("stale", "The match has moved on, perhaps in another window. Nothing was changed.")


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        try:
            self.path = (folder or platformdirs.user_data_path("rummy500")).expanduser() / FILE_NAME
        except RuntimeError:  # There is no home folder, as in many containers.
            raise TableError("storage", Words("en")("error.storage.no_home"), 503, fault="no_home") from None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable("full" if error.errno == errno.ENOSPC else "no_folder") from None
        with self.database() as database:
            version = _stored_version(database)
            if version > FORMAT_VERSION:
                raise self._unusable("newer")
            if version < FORMAT_VERSION:
                _upgrade(database)
        self.statistics()  # A damaged file is better found now than in the middle of a match.

    def _unusable(self, fault: str) -> TableError:
        message = Words("en")(f"error.storage.{fault}", path=self.path)
        return TableError("storage", message, 503, fault=fault, path=str(self.path))

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        """A transaction. A fault of the file is raised in words that say what to do."""
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as database, database:
                database.row_factory = sqlite3.Row
                yield database
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
            raise self._unusable(_FAULTS.get(code, "damaged")) from None

    def add(self, match: Match) -> None:
        rules = match.game.rules
        settings = (match.opponent, rules.players - 1, json.dumps(rules.to_dict()), str(match.game.seed))
        position = match.position and json.dumps(match.position)
        with self.database() as database:
            added = database.execute(
                "INSERT INTO matches (revision, played, opponent, computers, rules, seed, position, "
                f"moves, score, best_other, finished, won) VALUES (0, {NOW}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*settings, position, *_progress(match)),
            )
        match.id = added.lastrowid or 0
        match.revision = 0

    def update(self, match: Match) -> None:
        """Save the match, unless it has been changed since it was loaded."""
        with self.database() as database:
            changed = database.execute(
                f"UPDATE matches SET revision = revision + 1, played = {NOW}, "
                "moves = ?, score = ?, best_other = ?, finished = ?, won = ? WHERE id = ? AND revision = ?",
                (*_progress(match), match.id, match.revision),
            ).rowcount
        if not changed:
            raise stale()
        match.revision += 1

    def load(self, match_id: int) -> Match:
        with self.database() as database:
            row = database.execute("SELECT * FROM matches WHERE id = ?", (min(match_id, MAX_ID),)).fetchone()
        if row is None or row["position"] == _REMOVED:
            raise TableError("no_match", "There is no such match. Start a new one.", 404)
        try:
            gestures = [tuple(Move(action_id(name), meld) for name, meld in g) for g in json.loads(row["moves"])]
            rules = Rules.from_dict(json.loads(row["rules"]))
            position = row["position"] and json.loads(row["position"])
            match = Match(rules, row["opponent"], int(row["seed"]), gestures, position)
        except (ValueError, TypeError, RecursionError):  # The cause could name a hidden card.
            raise TableError("damaged", f"Saved match {match_id} is damaged. Start a new one.") from None
        match.id = row["id"]
        match.revision = row["revision"]
        return match

    def remove_practice(self, match_id: int) -> None:
        with self.database() as database:
            removed = database.execute(
                "UPDATE matches SET revision = revision + 1, position = ?, moves = '[]', finished = 1 "
                "WHERE id = ? AND position IS NOT NULL",
                (_REMOVED, min(match_id, MAX_ID)),
            ).rowcount
        if not removed:
            raise TableError("not_practice", "Only practice can be removed.")

    def recent(self, finished: int = LISTED) -> list[Json]:
        """A line about every unfinished match and this many finished ones, the latest first."""
        lines = self._rows(
            "SELECT id, played, opponent, computers, rules, score, best_other, finished, won, "
            "position IS NOT NULL AS practice FROM matches "
            f"WHERE NOT finished OR id IN (SELECT id FROM matches WHERE {_COUNTED} {_LATEST_FIRST} LIMIT ?) "
            f"{_LATEST_FIRST}",
            finished,
        )
        in_short = {stored: rules_in_short(stored) for stored in {line["rules"] for line in lines}}
        return [_as_shown(line) | {"rules": in_short[line["rules"]]} for line in lines]

    def statistics(self) -> list[Json]:
        """Matches finished and won, for each opponent and number of computers."""
        lines = self._rows(
            "SELECT opponent, computers, count(*) AS played, sum(won) AS won FROM matches "
            f"WHERE {_COUNTED} GROUP BY opponent, computers"
        )
        return [_as_shown(line) for line in lines]

    def save_review(self, match_id: int, decisions: int, mistakes: int) -> None:
        with self.database() as database:
            counts = (decisions, mistakes, match_id)
            database.execute("UPDATE matches SET decisions = ?, mistakes = ? WHERE id = ?", counts)

    def error_rates(self) -> list[Json]:
        """The person's turns (`decisions`) and errors (`mistakes`) in the latest reviewed matches, oldest first."""
        query = f"SELECT id, decisions, mistakes FROM matches WHERE decisions > 0 {_LATEST_FIRST} LIMIT ?"
        return self._rows(query, RATES_SHOWN)[::-1]

    def _rows(self, query: str, *values: object) -> list[Json]:
        with self.database() as database:
            return [dict(row) for row in database.execute(query, values)]


def _as_shown(line: Json) -> Json:
    return line | {"opponent": shown_label(line["opponent"])}


def rules_in_short(stored: str) -> Json | None:
    """The preset and the number of house rules, or None if they are damaged."""
    try:
        rules = Rules.from_dict(json.loads(stored))
    except (ValueError, TypeError, RecursionError):
        return None
    return {"preset": rules.name, "changes": len(rules.house)}


def _progress(match: Match) -> tuple[str, int, int, bool, bool]:
    moves = [[(action_name(action), meld) for action, meld in gesture] for gesture in match.gestures]
    scores = match.game.scores
    score = scores.pop(PERSON)
    return json.dumps(moves), score, max(scores), match.game.over, match.game.winner == PERSON
