"""The format of the saved matches, as the steps that lead to it from an empty file. A released step never changes."""

import sqlite3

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
)
FORMAT_VERSION = len(_STEPS)


def stored_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def upgrade(database: sqlite3.Connection) -> None:
    """In one transaction, which the caller commits."""
    database.execute("BEGIN IMMEDIATE")
    done = stored_version(database)  # Another table may have got here first.
    for version, statements in enumerate(_STEPS[done:], done + 1):
        for statement in statements:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version}")
