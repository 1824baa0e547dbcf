"""`parse_move` reads what people and language models answer."""

import random

import pytest
from model.chance import moments

from rummy500.env import Game, IllegalActionError, NotationError, Rules, Rummy500Error, action_name, parse_move

SPADES = " ".join(f"{rank}S" for rank in "23456789TJQK")


def playing(hand, *melds, phase="play", **house):
    melds = [{"cards": meld.split(), "owners": [1] * len(meld.split())} for meld in melds]
    position = {"hands": [hand.split(), ["3C"]], "pile": ["2C"], "melds": melds, "phase": phase, "opened": [True] * 2}
    return Game.from_position(Rules.preset(**house), position)


def names(text, game):
    return [action_name(action) for action in parse_move(text, game.view())]


def table_after(text, game):
    game = game.clone()
    for action in parse_move(text, game.view()):
        game.apply(action)
    return [" ".join(meld["cards"]) for meld in game.view().melds]


def test_every_legal_move_reads_back_from_its_name():
    for game in moments(0, 400, every=3):
        view = game.view()
        assert all(parse_move(f"{action_name(action)}.", view) == [action] for action in view.legal_actions())


@pytest.mark.parametrize(
    "wrapping",
    [
        *("{}", "{}.", '"{}"', "'{}'.", "“{}.”", "`{}`", "```\n{}\n```", "```text\n{}\n```", "**{}**", "[{}]", "- {}"),
        *("Move: {}", "**Move:** {}", "My move is: {}!", "I {}.", "I'll {}", "\ufeff {} \r\n"),
    ],
)
@pytest.mark.parametrize("move", ["discard KC", "discard *", "meld *6H 7H 8H"])
def test_a_language_models_wrapping_is_ignored(wrapping, move):
    assert names(wrapping.format(move), playing("7H 8H * KC 4D")) == [move]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("7h 8h 9h", "meld 7H 8H 9H"),
        ("Lay down 9♥, 8♥ and 7♥", "meld 7H 8H 9H"),
        ("7h joker 9h", "meld 7H *8H 9H"),
        ("*9h 7h 8h", "meld 7H 8H *9H"),
        ("kc", "discard KC"),
        ("discard the joker", "discard *"),
        ("lay off 10d", "lay TD high"),
        ("add TD to meld 0", "lay TD high"),
        ("td high", "lay TD high"),
        ("lay joker low", "lay *6D low"),
        ("swap 8d", "swap 8D"),
    ],
)
def test_a_move_in_other_words(text, move):
    assert names(text, playing("7H 8H 9H * KC TD 8D", "7D *8D 9D")) == [move]


@pytest.mark.parametrize(("text", "move"), [("Draw from the deck.", "draw stock"), ("take the top card", "draw top")])
def test_a_draw_in_other_words(text, move):
    assert names(text, playing("KC", phase="draw")) == [move]


@pytest.mark.parametrize("run", ["5H 6H 7H 8H 9H", "5H *6H 7H *8H 9H", f"AS {SPADES}", f"{SPADES} AS"])
def test_a_long_meld_becomes_several_actions(run):
    game = playing(f"5H 6H 7H 8H 9H * * AS {SPADES}")
    assert table_after(run, game) == [run]


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("7h 8h joker", ["meld *6H 7H 8H", "meld 7H 8H *9H"]),
        ("7h 8h 9h joker", ["meld *6H 7H 8H 9H", "meld 7H 8H 9H *TH"]),
        ("td", ["lay TD high", "discard TD"]),
        ("lay td joker", ["lay *6D TD on meld 0", "lay TD *JD on meld 0"]),
    ],
)
def test_ambiguous_text_is_refused_with_choices_that_are_not(text, choices):
    game = playing("7H 8H 9H * KC TD", "7D 8D 9D")
    with pytest.raises(NotationError, match="several moves") as refused:
        names(text, game)
    assert str(refused.value).endswith(f"Say which: {'; '.join(choices)}.")
    assert len({tuple(names(choice, game)) for choice in choices}) == len(choices)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("draw stock", "already_drawn"),
        ("discard 2H", "not_in_hand"),
        ("7h 8h kc", "not_a_meld"),
        ("lay kc", "does_not_fit"),
        ("lay td low", "does_not_fit"),
        ("swap td", "does_not_fit"),
        ("discard 7h 8h", "one_discard"),
    ],
)
def test_an_illegal_move_names_its_rule(text, rule):
    with pytest.raises(IllegalActionError) as refused:
        names(text, playing("7H 8H KC TD", "7D 8D 9D"))
    assert refused.value.rule == rule


def test_cards_never_land_on_another_meld_than_was_meant():
    game = playing("4H 5H 6H 7H 8H KC", "5H 6H 7H", decks=2)
    assert table_after("4h 5h 6h 7h", game) == ["5H 6H 7H", "4H 5H 6H 7H"]
    with pytest.raises(IllegalActionError, match="oldest meld"):
        names("4h 5h 6h 7h 8h", game)


@pytest.mark.parametrize("text", ["", "pass", "draw stock, discard KC", "kc " * 100, None, 3, b"kc"])
def test_what_is_no_move_is_refused(text):
    with pytest.raises(NotationError, match="is not a move"):
        names(text, playing("KC 4D"))


def test_the_view_must_be_the_movers():
    game = playing("KC 4D")
    for view in (game.view(1), game):
        with pytest.raises(Rummy500Error, match=r"[vV]iew"):
            parse_move("kc", view)


def test_any_text_gives_legal_moves_or_a_short_error():
    pieces = ["7h", "8h", "9h", "td", "*", "**", "*9h", "draw", "lay", "meld", "swap", "on", "0", "²", "9" * 30, "."]
    rng = random.Random(0)
    game = playing("7H 8H 9H * KC TD", "7D 8D 9D")
    played = 0
    for _ in range(600):
        try:
            actions = parse_move(" ".join(rng.choices(pieces, k=rng.randint(1, 4))), game.view())
        except (NotationError, IllegalActionError) as error:
            assert len(str(error)) < 250
            continue
        played += 1
        after = game.clone()
        for action in actions:
            after.apply(action)
    assert played > 10
