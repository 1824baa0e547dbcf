"""The real games that the person follows, in the file of saved matches."""

import json

from rummy500.play.errors import TableError
from rummy500.play.match.followed import FollowedGame
from rummy500.play.match.scenes import Json
from rummy500.play.match.store import LISTED, MAX_ID, NOW, Store, rules_in_short, stale


class FollowedStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, game: FollowedGame) -> None:
        with self._store.database() as database:
            added = database.execute(
                "INSERT INTO followed (revision, played, rules, steps, scores, finished) "
                f"VALUES (0, {NOW}, ?, ?, ?, ?)",
                _progress(game),
            )
        game.id = added.lastrowid or 0
        game.revision = 0

    def update(self, game: FollowedGame) -> None:
        """Save the game, unless it has been changed since it was loaded."""
        with self._store.database() as database:
            changed = database.execute(
                f"UPDATE followed SET revision = revision + 1, played = {NOW}, "
                "rules = ?, steps = ?, scores = ?, finished = ? WHERE id = ? AND revision = ?",
                (*_progress(game), game.id, game.revision),
            ).rowcount
        if not changed:
            raise stale()
        game.revision += 1

    def load(self, game_id: int, revision: int | None = None) -> FollowedGame:
        """With a revision, only if the game is still as the caller last saw it."""
        with self._store.database() as database:
            row = database.execute("SELECT * FROM followed WHERE id = ?", (min(game_id, MAX_ID),)).fetchone()
        if row is None:
            raise TableError("no_match", "There is no such game. Follow a new one.", 404)
        if revision not in (None, row["revision"]):
            raise stale()
        try:
            game = FollowedGame(json.loads(row["steps"]))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise TableError("damaged", f"Saved game {game_id} is damaged. Follow a new one.") from None
        game.id = row["id"]
        game.revision = row["revision"]
        return game

    def remove(self, game_id: int) -> None:
        with self._store.database() as database:
            database.execute("DELETE FROM followed WHERE id = ?", (min(game_id, MAX_ID),))

    def recent(self) -> list[Json]:
        """A line about every unfinished game and the latest finished ones, the latest first."""
        latest_first = "ORDER BY played DESC, id DESC"
        with self._store.database() as database:
            rows = database.execute(
                "SELECT id, played, rules, scores, finished FROM followed WHERE NOT finished "
                f"OR id IN (SELECT id FROM followed WHERE finished {latest_first} LIMIT ?) {latest_first}",
                (LISTED,),
            ).fetchall()
        return [dict(row) | {"rules": rules_in_short(row["rules"]), "scores": _scores(row["scores"])} for row in rows]


def _scores(stored: str) -> list[int]:
    """None at all if they are damaged, since that must not hide the other games."""
    try:
        return [int(score) for score in json.loads(stored)]
    except (ValueError, TypeError):
        return []


def _progress(game: FollowedGame) -> tuple[str, str, str, bool]:
    return json.dumps(game.view.rules.to_dict()), json.dumps(game.steps), json.dumps(game.scores), game.stage == "over"
