"""The log of a text agent: a line of JSON for each call of its function."""

import json
import threading
from pathlib import Path
from typing import NamedTuple

from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.support.files import StrPath

FORMAT_VERSION = 1
_writing = threading.Lock()


class Call(NamedTuple):
    agent: str
    match: int | None  # Its number in an evaluation, from 1.
    seat: int
    attempt: int  # At this decision, from 1.
    prompt: str
    reply: str | None = None
    moves: list[str] | None = None  # What was found in the reply.
    refusal: str | None = None  # Why the reply was not accepted.
    error: str | None = None  # What the function raised.
    fallback: str | None = None  # The move that was played because this was the last attempt.


class Transcript:
    """It only ever adds to its file. Making one checks that the file can be written."""

    def __init__(self, path: StrPath) -> None:
        try:
            self._path = Path(path).absolute()
        except TypeError:
            raise Rummy500Error(f'log must be the name of a file, like "calls.jsonl", not {shown(path)}.') from None
        self._append("")

    def add(self, call: Call) -> None:
        self._append(json.dumps({"format": FORMAT_VERSION, **call._asdict()}) + "\n")

    def _append(self, line: str) -> None:
        try:
            with _writing, self._path.open("ab") as file:
                file.write(line.encode())
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Rummy500Error(f"Cannot write {self._path}: {reason}. Check the folder and the free space.") from None
