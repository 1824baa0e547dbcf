"""Writes a record of each match of a pairing."""

import re
from pathlib import Path

from rummy500.env.errors import Rummy500Error
from rummy500.env.records.match import MatchRecord
from rummy500.env.support.files import StrPath
from rummy500.eval.matches.pairing import Pairing, Played, deal_seeds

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
        pairing = self._pairing
        seeds = deal_seeds(pairing.seed, pairing.rules.players, played.matches).tolist()
        seating = pairing.seating(played.matches).tolist()
        for match, seed, seats, moves in zip(played.matches, seeds, seating, played.moves, strict=True):
            if match < limit:
                names = [pairing.adapters[index].name for index in seats]
                record = MatchRecord.from_moves(pairing.rules, seed, moves, names)
                record.save(self._folder / f"{self.stem}-{match + 1:06}.txt")
