"""Writes a record of each match of a pairing."""

import re
from pathlib import Path

from rummy500.env.errors import Rummy500Error
from rummy500.env.files import StrPath
from rummy500.env.records.match import MatchRecord
from rummy500.eval.arena.matches import Pairing, Played, deal_seeds

_NAME_LENGTH = 60


class Recorder:
    """Making one makes the folder, and refuses to replace records that are in it."""

    def __init__(self, folder: StrPath, pairing: Pairing) -> None:
        self._pairing = pairing
        names = (re.sub(r"\W+", "-", side.name)[-_NAME_LENGTH:].strip("-") for side in pairing.sides)
        self.stem = f"{'-vs-'.join(names)}-seed{pairing.seed}"
        try:
            self._folder = Path(folder)
            self._folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError, TypeError) as error:
            reason = getattr(error, "strerror", error)
            raise Rummy500Error(f"Cannot make the folder {folder} for the records: {reason}. Give another.") from None
        if taken := next(self._folder.glob(f"{self.stem}-*.txt"), None):
            raise Rummy500Error(f"{taken} would be replaced. Record into another folder, or use another seed.")

    def write(self, played: Played, limit: int) -> None:
        """Write the matches whose numbers are below the limit."""
        rules = self._pairing.rules
        (agent, opponent) = self._pairing.sides
        seeds = deal_seeds(self._pairing.seed, rules.players, played.matches).tolist()
        for match, seed, moves in zip(played.matches, seeds, played.moves, strict=True):
            if match < limit:
                names = [(agent if seat == match % rules.players else opponent).name for seat in range(rules.players)]
                MatchRecord.from_moves(rules, seed, moves, names).save(self._folder / f"{self.stem}-{match + 1:06}.txt")
