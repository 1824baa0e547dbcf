"""Finds where a wordy reply gives its moves: in <move> tags, or else in JSON, or else at its end.

A reply that gives two different answers is refused. It is better to ask again than to play a move that was not meant.
"""

import itertools
import json
import re
from typing import Any

from rummy500.env.errors import NotationError
from rummy500.env.intents.turns import reads_as_move, split_moves
from rummy500.env.intents.typed import begins_with_verb

MAX_REPLY_LENGTH = 200_000  # After its reasoning.
MAX_MOVES = 120  # More than any turn can have.
_MOST_OBJECTS = 100  # Of JSON, in one reply.
_USE_TAGS = "Put your one answer in a single pair of <move></move> tags."

_REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_TAGGED = re.compile(r"<move>((?:(?!</?move>).)*)</move>", re.IGNORECASE | re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')
_MOVE_KEYS = ("move", "moves", "action", "actions", "answer")
_FENCE = re.compile(r"^[ \t]*```\w*[ \t\r]*$", re.MULTILINE)
_LIST_MARK = re.compile(r"\A\s*(?:[-•]|\d{1,3}[.)]|\*(?=\s+[a-z]{3}))\s", re.IGNORECASE)  # Before a card, * is a joker.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_FILLER = re.compile(r"\A(?:so|therefore|thus|ok|okay)\b,?\s*", re.IGNORECASE)
_LABEL = re.compile(
    r"\A[\s*#_]*(?:(?:my|the|best|final|chosen)\s+){0,3}(?:moves?|answer|actions?|choice|decision|turn)"
    r"(?:\s+is\b:?|\**:)(?:\*\*)?",
    re.IGNORECASE,
)


def moves_in(reply: str) -> list[str]:
    """The text of each move that the reply asks for, in their order. Raises `NotationError` if that is not clear."""
    answer = _without_reasoning(reply)
    if len(answer) > MAX_REPLY_LENGTH:
        raise NotationError(f"The reply is longer than {MAX_REPLY_LENGTH:,} characters. {_USE_TAGS}")
    moves = _in_tags(answer) or _in_json(answer) or _at_the_end(answer)
    if not 0 < len(moves) <= MAX_MOVES:
        raise NotationError(f"The reply has no move that can be told apart. {_USE_TAGS}")
    return moves


def _without_reasoning(reply: str) -> str:
    """Moves that a model only thought about are no answer, even if it was cut off before it gave one."""
    return _REASONING_START.split(_REASONING_END.split(reply)[-1])[0]


def _only_answer(answers: list[list[str]]) -> list[str]:
    different = {"; ".join(moves).lower(): moves for moves in answers if moves}
    if len(different) > 1:
        raise NotationError(f"The reply gives several different answers. {_USE_TAGS}")
    return next(iter(different.values()), [])


def _in_tags(reply: str) -> list[str]:
    """Tags with nothing but "then" or the like between them are one turn. With other words, they are rivals."""
    parts = _TAGGED.split(reply)
    answers: list[list[str]] = []
    for before, tagged in zip(parts[::2], parts[1::2], strict=False):
        moves = _lines_of_moves(tagged)
        if not answers or _lines_of_moves(before):
            answers.append(moves)
        elif moves != answers[-1]:
            answers[-1] += moves
    return _only_answer(answers)


def _lines_of_moves(text: str) -> list[str]:
    lines = (_LIST_MARK.sub("", line) for line in text.splitlines())
    return [move for line in lines for sentence in _SENTENCE_END.split(line) for move in split_moves(sentence)]


def _in_json(reply: str) -> list[str]:
    answers = []
    read_to = 0
    for start in itertools.islice(_OBJECT_START.finditer(reply), _MOST_OBJECTS):
        if start.start() < read_to:  # An object inside another may be an option that was rejected.
            continue
        try:
            fields, read_to = json.JSONDecoder(object_pairs_hook=tuple, strict=False).raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            continue
        answers += [_moves_of_field(value, len(fields)) for key, value in fields if key.lower() in _MOVE_KEYS]
    return _only_answer(answers)


def _moves_of_field(value: Any, field_count: int) -> list[str]:
    texts = value if isinstance(value, list) else [value]
    is_text = all(isinstance(text, str) for text in texts)
    # In {"action": "draw", "from": "pile"}, the word alone would mean another move.
    if not is_text or (field_count > 1 and any(len(text.split()) == 1 and begins_with_verb(text) for text in texts)):
        raise NotationError('Write each move whole, as one text, like {"move": "draw stock"}.')
    return _lines_of_moves("\n".join(texts))


def _at_the_end(reply: str) -> list[str]:
    """The last sentence, and those just before it that are moves of the same turn."""
    sentences = _sentences(reply)
    if not sentences:
        return []
    last, place = sentences.pop()
    moves = split_moves(_LABEL.sub("", last))
    for sentence, its_place in reversed(sentences[-MAX_MOVES:]):
        if _LABEL.match(last) and not _LABEL.match(sentence):  # "Answer: ..." stands alone.
            break
        earlier = split_moves(_LABEL.sub("", sentence))
        has_verb = bool(earlier) and begins_with_verb(earlier[0])
        is_readable = bool(earlier) and all(map(reads_as_move, earlier))
        if has_verb and is_readable:
            moves = moves if earlier == moves else earlier + moves
        elif is_readable or (has_verb and its_place == place):  # To pass over it might drop a part of the turn.
            raise NotationError(f"It is not clear where your answer begins. {_USE_TAGS}")
        else:
            break
    return moves


def _sentences(reply: str) -> list[tuple[str, int]]:
    """Each with the number of its line. The items of a list count as one line."""
    sentences = []
    place = 0
    was_item = False
    for line in filter(str.strip, _FENCE.sub("", reply).splitlines()):
        is_item = bool(_LIST_MARK.match(line))
        place += not (is_item and was_item)
        was_item = is_item
        parts = _SENTENCE_END.split(_LIST_MARK.sub("", line).strip())
        sentences += [(_FILLER.sub("", part), place) for part in parts]
    return sentences
