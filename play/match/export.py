"""Saved matches as record files."""

from dataclasses import dataclass, field
from pathlib import Path

from rummy500.env import MatchRecord, Rummy500Error
from rummy500.env.records.text import MAX_BYTES
from rummy500.env.support.files import read_text
from rummy500.play.errors import TableError
from rummy500.play.match.store import MAX_ID, Store


@dataclass
class Exported:
    written: int = 0
    already_there: int = 0
    unfinished: int = 0  # Their records would show the hidden cards.
    failures: list[str] = field(default_factory=list)


def record_file_name(match_id: int) -> str:
    return f"500-match-{match_id}.txt"


def export_records(store: Store, folder: Path) -> Exported:
    """Write a record of each finished match. No file is replaced, and one bad match does not stop the others."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Rummy500Error(f"Cannot make the folder {folder}: {error.strerror}. Give another.") from None
    exported = Exported()
    for line in store.recent(finished=MAX_ID):
        if line["practice"]:  # It has no deal to begin a record with.
            continue
        if not line["finished"]:
            exported.unfinished += 1
            continue
        try:
            record = store.load(line["id"]).record()
        except TableError as error:
            if error.key == "storage":
                raise
            exported.failures.append(f"Saved match {line['id']} is damaged, and was left out.")
        else:
            _write(record, folder / record_file_name(line["id"]), exported)
    return exported


def _write(record: MatchRecord, path: Path, exported: Exported) -> None:
    if not path.exists():
        record.save(path)
        exported.written += 1
    elif read_text(path, MAX_BYTES) == str(record):
        exported.already_there += 1
    else:
        exported.failures.append(f"{path} holds something else, and was kept. Move it, or export to another folder.")
