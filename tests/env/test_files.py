"""Bytes become the text that was saved."""

import codecs
import itertools
import logging
import random
from pathlib import Path

import pytest

from rummy500.env import MatchRecord, Rules, Rummy500Error
from rummy500.env.support.files import decode_text

WESTERN = ["Svær", "Åse", "é", "5€", "“regler”", "ØL", "½"]
SAVERS = {
    "UTF-8": str.encode,
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("saver", SAVERS)
def test_short_text_reads_as_it_was_saved(saver, ending):
    words = WESTERN if saver == "Windows-1252" else [*WESTERN, "♥", "😀", "Ã¦", "\x1b\0"]
    for first, second in itertools.product(words, repeat=2):
        text = f"# {first} {second}\nwrap = true\n"
        assert decode_text(SAVERS[saver](text.replace("\n", ending)), "file") == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8])
def test_an_empty_file_is_empty_text(data):
    assert decode_text(data, "file") == ""


def test_a_record_from_windows_keeps_its_names(tmp_path):
    record = MatchRecord.from_moves(Rules(), 0, [0], names=["Søren", "Svær"])
    Path(tmp_path, "match.txt").write_bytes(str(record).encode("cp1252"))
    assert MatchRecord.load(tmp_path / "match.txt").names == ("Søren", "Svær")


def test_binary_junk_gets_one_short_error(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])  # As in a program that has not set up logging.
    with pytest.raises(Rummy500Error, match=r"^photo\.jpg is not UTF-8"):
        decode_text(random.Random(0).randbytes(2000), "photo.jpg")
    assert capsys.readouterr().err == ""
