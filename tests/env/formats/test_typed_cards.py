"""Cards read the same wherever they are typed."""

import pytest

from rummy500.env import Game, NotationError, PositionError, Rules, View, action_id, parse_move
from rummy500.env.formats.typed_cards import read_cards

SPELLINGS = {
    "7H": [
        "7h",
        "7♥",
        "♥7",
        "7♥️",
        "♡7",
        "7❤️",
        "7 ♥",
        "♥ 7",
        "Seven of Hearts",
        "hjerter 7",
        "hjertersyv",
        "hjärter sju",
    ],
    "TD": ["10d", "t♦", "♦10", "10r", "the 10 of diamonds", "ruder ti", "ruter tio", "ruder10"],
    "JC": ["jc", "bk", "knk", "B♣", "♣Kn", "jack of clubs", "klør bonde", "klør knægt", "klo\u0308ver knekt"],
    "QC": ["qc", "dk", "♣D", "klør dame", "klöverdam"],
    "KD": ["kd", "kr", "K of diamonds", "ruder konge", "ruter kung"],
    "AS": ["as", "es", "ess", "E♠", "♠es", "spar es", "spader ess", "ace of spades", "A of spades"],
    "AH": ["eh", "hjerter es", "hjärter ess"],
    "2S": ["spar to", "sparto", "spader två", "two of spades"],
    "*": ["*", "★", "🃏", "JOKER", "jokeren", "jokern"],
}


@pytest.mark.parametrize(("card", "typed"), [(card, typed) for card, texts in SPELLINGS.items() for typed in texts])
def test_a_card_is_the_same_in_a_position_a_view_and_a_move(card, typed):
    game = Game.from_position(Rules(), {"hands": [[typed, "3C"], ["4C"]], "pile": ["5C"], "phase": "play"})
    view = View.from_dict({"hand": f"{typed}, 3c", "pile": "5c", "hand_sizes": [2, 1]})
    assert set(game.view().hand) == set(view.hand) == {card, "3C"}
    move = f"discard {typed}"
    assert parse_move(move, game.view()) == [action_id(move)] == [action_id(f"discard {card}")]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("♥7 8h bk kn♠", "7H 8H JC JS"),
        ("7h,8h;9h/10h+jh & qh | kh", "7H 8H 9H TH JH QH KH"),
        ("['7H', '8H']", "7H 8H"),
        ("7h8h10h", "7H 8H TH"),
        ("♥7♠8♣kn", "7H 8S JC"),
        ("7♥8♠", "7H 8S"),
        ("7h-kc-2d", "7H KC 2D"),
        ("7-8-9 of hearts and the joker", "7H 8H 9H *"),
        ("♠ A K 5 ♥ 7 8", "AS KS 5S 7H 8H"),
        ("7, 8 hearts, 2 spades", "7H 8H 2S"),
        ("joker as 9h", "* AS 9H"),
        ("*9h *♥10 joker=jh", "*9H *TH *JH"),
        ("", ""),
    ],
)
def test_several_cards(text, cards):
    assert read_cards(text) == cards.split()


@pytest.mark.parametrize(
    "text", ["j", "7", "hearts", "1h", "11h", "7h-9h", "**", "SA", "7 d 8 h", "♥ 7 8 ♠", "spare", "a 7 of hearts"]
)
def test_what_names_no_certain_card_is_refused(text):
    with pytest.raises(NotationError, match="is not a card"):
        read_cards(text)


def test_an_item_of_a_list_is_one_card():
    with pytest.raises(PositionError, match="'7h 8h' is not a card"):
        View.from_dict({"hand": ["7h 8h"], "pile": "5c", "hand_sizes": [2, 1]})
