import pickle
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rummy500.env import Game, MatchRecord, Rules, Rummy500Error, action_name

SAMPLE = Path(__file__).parents[2] / "data" / "match-record-1.txt"
TEXT = SAMPLE.read_text(encoding="utf-8")
ROUND_SCORES = [[95, 195], [250, 175]]


def random_match(rules, seed):
    """Random moves, each lay-off or swap on the youngest meld that takes it, and the position after each."""
    game, rng, moves, positions = Game(rules, seed), random.Random(seed), [], []
    while not game.over:
        action = rng.choice(game.legal_actions())
        takers = game.view().melds_taking(action)
        moves.append((action, takers[-1]) if len(takers) > 1 else action)
        game.apply(action, takers[-1] if len(takers) > 1 else None)
        positions.append(game.position())
    return moves, positions, game


@pytest.mark.parametrize(
    ("preset", "players"), [("danish", 2), ("danish", 6), ("swedish", 3), ("wikibooks", 2), ("pagat", 5)]
)
def test_a_parsed_record_goes_through_the_positions_of_its_match(preset, players):
    rules = Rules.preset(preset, players, max_rounds=3, wrap=True)
    moves, positions, game = random_match(rules, 7)
    record = MatchRecord.parse(str(MatchRecord.from_moves(rules, 7, moves)))
    steps = list(record.steps())
    assert record.rules == rules
    assert [step.after.position() for step in steps] == positions
    assert [step.before.position() for step in steps] == [Game(rules, 7).position(), *positions[:-1]]
    assert [step.action if step.meld is None else (step.action, step.meld) for step in steps] == moves
    assert (steps[-1].after.round_scores, steps[-1].after.winner) == (game.round_scores, game.winner)


def test_every_beginning_of_a_match_is_a_record():
    rules = Rules.preset(max_rounds=2, hand_size=20)
    moves, positions, _ = random_match(rules, 1)
    assert list(MatchRecord.from_moves(rules, 1, []).steps()) == []
    assert MatchRecord.from_moves(rules, 1, []).start().position() == Game(rules, 1).position()
    for length in range(1, len(moves), 3):
        *_, last = MatchRecord.parse(str(MatchRecord.from_moves(rules, 1, moves[:length]))).steps()
        assert last.after.position() == positions[length - 1]


def test_the_sample_of_version_1_opens_and_is_written_back_unchanged(tmp_path):
    record = MatchRecord.load(SAMPLE)
    steps = list(record.steps())
    assert record.names == ("Svær", "runs/#1 Best")
    assert record.rules == Rules.preset(hand_size=16, max_rounds=2)
    assert steps[-1].after.over
    assert steps[-1].after.round_scores == ROUND_SCORES
    assert any(step.meld for step in steps)
    assert any(step.after.position()["stock_outs"] for step in steps)
    record.save(tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_text(encoding="utf-8") == TEXT


def test_changing_a_yielded_game_does_not_change_the_replay():
    record, names = MatchRecord.parse(TEXT), []
    for before, action, _, after in record.steps():
        names.append(action_name(action))
        for game in (before, after):
            if not game.over:
                game.apply(game.legal_actions()[0])
    assert names == [action_name(step.action) for step in record.steps()]


def test_a_record_keeps_nothing_that_its_caller_holds():
    moves, names = [[0, None]], ["Ann", "Bo"]
    record = MatchRecord.from_moves(Rules(), 0, moves, names)
    text, dealt = str(record), record.start().position()
    moves[0][0], names[0] = 1, "Other"
    record.start().apply(1)
    assert (str(record), record.start().position()) == (text, dealt)


def test_a_record_its_steps_and_its_errors_survive_pickling():
    record = MatchRecord.load(SAMPLE)
    step = next(record.steps())
    assert pickle.loads(pickle.dumps(record)) == record
    assert pickle.loads(pickle.dumps(step)).after.position() == step.after.position()
    with pytest.raises(Rummy500Error) as refused:
        MatchRecord.parse(TEXT.replace("rules danish", "rules dansh"))
    error = pickle.loads(pickle.dumps(refused.value))
    assert (str(error), error.details) == (str(refused.value), refused.value.details)


def test_moves_and_names_may_be_numpy_arrays():
    moves = [(0, None)]
    record = MatchRecord.from_moves(Rules(), 3, moves, ["Ann", "Bo"])
    for array in (np.array([0]), np.array(moves)):
        assert MatchRecord.from_moves(Rules(), np.int64(3), array, np.array(["Ann", "Bo"])) == record


def outside_names(change):
    return "\n".join(line if line.startswith("name") else change(line) for line in TEXT.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\n# A comment\n" + TEXT.replace("\n", "  \n\n"),
        outside_names(str.upper),
        outside_names(str.lower),
        outside_names(lambda line: line.replace("TH", "10H").replace("S ", "♠, ") + " # why"),
        outside_names(lambda line: line.replace("JC", "bk").replace("QH", "♥D").replace("AS", "es")),
        outside_names(lambda line: "  " + line.replace(" ", "\t")),
    ],
    ids=range(8),
)
def test_a_record_reads_the_same_however_it_is_typed(text):
    assert MatchRecord.parse(text) == MatchRecord.parse(TEXT)


def test_scores_and_names_may_be_left_out():
    lines = [line for line in TEXT.split("\n") if not line.startswith(("score", "name"))]
    record = MatchRecord.parse("\n".join(lines))
    assert record.names == ("Seat 0", "Seat 1")
    assert list(record.steps())[-1].after.round_scores == ROUND_SCORES


@pytest.mark.parametrize(
    ("start", "replacement", "offset", "message"),
    [
        ("rummy500", "rummy500 record 2", 0, "Upgrade"),
        ("rummy500", "hello", 0, "right file"),
        ("rules", "rules dansh", 0, "Did you mean 'danish'"),
        ("players", "players 9", 0, "from 2 to 8"),
        ("house", "house wrapp true", 0, "Did you mean 'wrap'"),
        ("house", "house name 3", 0, "Unknown rule"),
        ("house", "house players 3", 0, "twice"),
        ("name 0", "name 0 \x1b[2J", 0, "name must be"),
        ("name 1", "name 0 Again", 0, "twice"),
        ("round 2", "round 3", 0, "This is round 2"),
        ("hand 1", "hand 1 7H", -2, "2 hands of 16"),
        ("hand 1", "hand 1 1H", 0, "not a card"),
        ("hand 1", "hand 1" + " 7H" * 16, -2, "does not hold so many"),
        ("stock", "", -4, "no stock"),
        ("0 draw", "1 draw stock", 0, "Seat 0 is to move"),
        ("0 draw", "0 discard 7H", 0, "starts with a draw"),
        ("0 draw", "draw stock", 0, "starts with its seat"),
        ("0 draw", "0 draw stock on 3", 0, "chosen meld"),
        ("0 draw", "x" * 3000, 0, "at most 2000"),
        ("0 discard", "score 0 0", 0, "No score is due"),
        ("0 discard", "players 2", 0, "before the first round"),
        ("reshuffle", "", -1, "stock runs out"),
        ("reshuffle", "reshuffle 7H 7H", 0, "pile less its top card"),
        ("score", "score 1 2", 0, "The round scores"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_its_line(start, replacement, offset, message):
    lines = TEXT.split("\n")
    index = next(i for i, line in enumerate(lines) if line.startswith(start))
    lines[index] = replacement
    with pytest.raises(Rummy500Error, match=f"line {index + 1 + offset}: .*{message}"):
        MatchRecord.parse("\n".join(lines))


def test_other_refusals(tmp_path):
    for text, message in [
        ("", "no deal"),
        (b"rummy500", "is text"),
        (" " * 17_000_000, "at most"),
        (TEXT + "0 draw stock", "match is over"),
        (TEXT[: TEXT.index("round 2")] + "1 draw stock\n", "'round 2' and its deal"),
    ]:
        with pytest.raises(Rummy500Error, match=message):
            MatchRecord.parse(text)
    with pytest.raises(Rummy500Error, match="Cannot read"):
        MatchRecord.load(tmp_path / "missing.txt")
    with pytest.raises(Rummy500Error, match=r"Move 2: .*once a turn"):
        MatchRecord.from_moves(Rules(), 0, [0, 0])
    with pytest.raises(Rummy500Error, match="one name for each"):
        MatchRecord.from_moves(Rules(), 0, [], names=["Alone"])


def told(record):
    return [(step.action, step.meld, step.after.round_scores) for step in record.steps()]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_record_that_is_cut_anywhere_opens_as_far_as_it_is_whole(ending):
    text = TEXT.replace("\n", ending)
    moves = told(MatchRecord.parse(text))
    first_move = text.index("0 draw")
    # Every byte of the lines that are not moves and of the last moves, and a few of the rest.
    special = [match.span() for match in re.finditer(r"(?m)^(score|round|hand 1|pile|reshuffle|.* on ).*", text)]
    cuts = {*range(first_move, len(text), 41), *range(len(text) - 40, len(text))}
    cuts |= {cut for start, end in special for cut in (*range(start, start + 12), end - 2, end - 1, end)}
    for cut in sorted(cut for cut in cuts if cut >= first_move)[ending != "\n" :: 2]:
        *lines, last = text[:cut].split(ending)
        record = MatchRecord.parse(text[:cut])
        kept = told(record)
        whole = sum(line[:1].isdigit() for line in lines)
        assert kept[:whole] == moves[:whole] and len(kept) - whole in (0, 1), last
        is_whole = not last or len(kept) > whole or last.strip() in TEXT.split("\n")
        assert is_whole or record.cut_at == len(lines) + 1, last


def test_a_cut_in_the_next_deal_keeps_the_round_and_invents_no_cards(tmp_path):
    for end in (TEXT.index("round 2"), TEXT.index("round 2") + 40):
        (tmp_path / "cut.txt").write_text(TEXT[:end], encoding="utf-8")
        record = MatchRecord.load(tmp_path / "cut.txt")
        *_, last = record.steps()
        assert record.cut_at and last.after.round_scores == ROUND_SCORES[:1]
        assert last.after.position() == last.after.last_round.position()
    assert MatchRecord.parse(TEXT).cut_at is MatchRecord.parse(TEXT.rstrip()).cut_at is None


@pytest.mark.parametrize("start", ["rules dan", "house hand_s", "hand 1", "stock"])
def test_a_cut_before_the_first_move_is_called_a_cut(start):
    with pytest.raises(Rummy500Error, match="cut short"):
        MatchRecord.parse(TEXT[: TEXT.index(start) + len(start) + 1])


@pytest.mark.parametrize(
    ("start", "last_line", "message"),
    [
        ("0 draw", "0 drwa stock", "is not a move"),
        ("0 draw", "0 draw stok", "is not a move"),
        ("0 draw", "1 dr", "is not a move"),
        ("0 draw", "0 dr\n", "is not a move"),
        ("0 discard", "0 discard 5X", "is not a card"),
        ("0 discard", "0 draw stock", "once a turn"),
        ("score", "score 95 196", "The round scores"),
        ("round 2", "round 3", "This is round 2"),
        ("round 2", "round 2\nhand 0 1H", "is not a card"),
        ("round 2", "round 2\nhand 0 7H\nhand 1 8", "is not a card"),
        ("reshuffle", "reshuffle 7X", "is not a card"),
    ],
)
def test_a_mistake_in_the_last_line_is_no_cut(start, last_line, message):
    with pytest.raises(Rummy500Error, match=message):
        MatchRecord.parse(TEXT[: TEXT.index(start)] + last_line)


LINES = TEXT.split("\n")
WORDS = st.sampled_from([*sorted(set(TEXT.split())), "-1", "9" * 30, "٣", "²", "**", "preset", "cls", "8", "\0"])
EDIT = st.tuples(
    st.integers(0, 14) | st.integers(0, len(LINES) - 1),
    st.integers(0, 3),
    st.lists(WORDS | st.text(max_size=4), max_size=4).map(" ".join) | st.sampled_from(LINES),
)


@pytest.mark.slow
@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(EDIT, min_size=1, max_size=3))
def test_fuzzed_records_raise_only_our_error(edits):
    lines = list(LINES)
    for index, kept, ending in edits:
        lines[index] = " ".join([*lines[index].split()[:kept], ending])
    try:
        record = MatchRecord.parse("\n".join(lines))
    except Rummy500Error as error:
        assert "line" in str(error)
    else:
        assert MatchRecord.parse(str(record)) == record
