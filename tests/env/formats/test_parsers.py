"""Moves read as people type them, and whatever the parsers are fed, only our own errors come out."""

import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model.chance import NAMES, STYLES, moments
from model.invariants import play_checked
from model.positions import seeded

from rummy500.env import Game, NotationError, PositionError, Rules, Rummy500Error, action_id, action_name
from rummy500.env.formats.position import KEYS
from rummy500.env.games.game import game_records

CARDS = st.sampled_from(["7H", "8h", "9♥", "10H", "*", "**", "*9H", "joker", "AC", "1H", ""])
WORDS = CARDS | st.sampled_from(["draw", "meld", "lay", "swap", "discard", "low", "set", "3", "top", ",", "\n"])
ATOMS = st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | st.text(max_size=4) | CARDS
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["cards", "owners"]), inner)
)


@st.composite
def damaged(draw, text):
    """The text with a stretch replaced."""
    start = draw(st.integers(0, len(text)))
    return (
        text[:start] + draw(st.text(max_size=3) | st.text('[]{}",.=#-09\n')) + text[start + draw(st.integers(0, 5)) :]
    )


def test_every_action_has_a_name_of_its_own_that_reads_back():
    for action, name in enumerate(NAMES):
        assert action_id(name) == action_id(name.upper()) == action_id(f" {name.lower()}\r\n") == action


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Discard 10h", "discard TH"),
        ("discard joker", "discard *"),
        ("lay *10♥ HIGH", "lay *TH high"),
        ("meld 9h, 7h, 8h", "meld 7H 8H 9H"),
        ("meld  AS *KS\tQS", "meld QS *KS AS"),
        ("discard bk", "discard JC"),
        ("lay hjerter syv set", "lay 7H set"),
        ("meld ♠kn ♠d ♠k", "meld JS QS KS"),
        ("\ufeffdraw 10", "draw 10"),
    ],
)
def test_a_move_reads_as_people_type_it(typed, name):
    assert action_name(action_id(typed)) == name


@pytest.mark.parametrize(
    "text", ["", "draw", "draw 1", "lay 7H", "meld 7H 8H *", "meld 7H 8H 9H TH", "swap *", "draw top" + " " * 200]
)
def test_what_names_no_move_is_refused_with_examples(text):
    with pytest.raises(NotationError, match=r"is not a move\. Moves look like"):
        action_id(text)


@pytest.mark.slow
@seeded(400)
@given(st.lists(WORDS).map(" ".join) | st.sampled_from(NAMES).flatmap(damaged) | VALUES)
def test_fuzzed_moves(text):
    with contextlib.suppress(NotationError):
        assert action_name(action_id(text)) in NAMES


def leaves(value):
    """Every place in nested lists and dicts, as (container, key)."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


def refused_or_sound(rules, position):
    """A position that is let through must play on without breaking an invariant."""
    try:
        game = Game.from_position(rules, position)
    except PositionError:
        return
    for seat in range(rules.players):
        assert game.view(seat).sample(0).view(seat) == game.view(seat)
    play_checked(game_records(game), STYLES["aimless"], seed=0, limit=300)


@pytest.mark.slow
def test_fuzzed_positions():
    games = list(moments(3, 30, every=20))

    @seeded(250)
    @given(st.sampled_from(games), st.sampled_from(games), st.data())
    def check(game, other, data):
        position, key = game.position(), data.draw(st.sampled_from(KEYS))
        refused_or_sound(game.rules, data.draw(damaged(json.dumps(position))))
        refused_or_sound(game.rules, position | {key: other.position()[key]})
        places = [(position, key), *(leaves(position[key]) if isinstance(position[key], dict | list) else ())]
        container, place = places[data.draw(st.integers(0, len(places) - 1))]
        container[place] = data.draw(VALUES)
        refused_or_sound(game.rules, position)

    check()


def test_fuzzed_rule_files(tmp_path):
    lines = [f"{key} = {json.dumps(value)}" for key, value in Rules().to_dict().items()]
    odd_values = st.sampled_from(["1979-05-27", "inf", "[]", "{a = 1}", "0x10", "9" * 5000]) | VALUES.map(json.dumps)
    odd_lines = st.tuples(st.sampled_from([*Rules().to_dict(), "name", "cls", "a.b"]), odd_values).map(" = ".join)

    @seeded(300)
    @given((damaged("\n".join(lines)) | odd_lines).map(str.encode) | st.binary())
    def check(data):
        (tmp_path / "house.toml").write_bytes(data)
        with contextlib.suppress(Rummy500Error):
            assert Game(Rules.load(tmp_path / "house.toml"), seed=0).legal_actions()

    check()
