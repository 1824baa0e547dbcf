"""Reading the files that users give us, and writing ours so that a crash never leaves half of one."""

import logging
import os
import secrets
import tomllib
from pathlib import Path
from typing import Any

from rummy500.env.errors import Rummy500Error

StrPath = str | os.PathLike[str]
MAX_SETTINGS_BYTES = 64 * 1024
MAX_NESTING = 32

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # Our own error says what it would print.


def read_text(path: StrPath, limit: int) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Rummy500Error(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from None
    if len(data) > limit:
        raise Rummy500Error(f"{path} is larger than the limit of {limit:,} bytes. Is it the right file?")
    return decode_text(data, path)


def decode_text(data: bytes, source: object) -> str:
    """Text as editors save it: UTF-8, UTF-16 with a byte-order mark, or Windows-1252, with any line ending."""
    from bs4 import UnicodeDammit  # It takes a while to import.

    # It tries these in order. Libraries that guess by statistics misread short UTF-8 files.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and decoded.contains_replacement_characters:
        raise Rummy500Error(f"{source} is not UTF-8 or Windows text. Is it the right file?")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_nesting(text: str, source: object) -> None:
    """Refuse brackets nested deep enough to exhaust a parser's stack."""
    depth = 0
    for character in text:
        depth = max(depth + (character in "[{") - (character in "]}"), 0)
        if depth > MAX_NESTING:
            raise Rummy500Error(f"{source} nests brackets more than {MAX_NESTING} deep. Is it the right file?")


def field_name(key: str) -> str:
    """`Hand-Size` and `hand size` both name the field `hand_size`."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def with_field_names(values: dict[str, Any], source: object) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in values.items():
        if field_name(key) in named:
            raise Rummy500Error(f"{source} sets {field_name(key)} twice. Keep one.")
        named[field_name(key)] = value
    return named


def read_settings(path: StrPath) -> dict[str, Any]:
    """A TOML file, read without regard to the letter case of its keys or of true and false."""
    lines = read_text(path, MAX_SETTINGS_BYTES).split("\n")
    for number, line in enumerate(lines):
        key, equals, value = line.partition("=")
        if value.partition("#")[0].strip().lower() in ("true", "false"):
            lines[number] = key + equals + value.lower()
    text = "\n".join(lines)
    check_nesting(text, path)
    try:
        return with_field_names(tomllib.loads(text), path)
    except Rummy500Error:
        raise
    except (ValueError, RecursionError) as error:
        raise Rummy500Error(f'{path} is not valid TOML: {error}. Write lines like name = "value".') from None


def write_atomically(path: StrPath, data: bytes | str) -> None:
    """Replace the file in one step. If anything fails, the old file is still whole."""
    path = Path(path)
    partial = path.parent / f".{path.name}.{secrets.token_hex(4)}.partial"
    try:
        try:
            with partial.open("xb") as file:
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Rummy500Error(f"Cannot write {path}: {error.strerror}. Check the folder and the free space.") from None
