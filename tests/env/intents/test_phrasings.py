"""Moves as players and language models word them, in English, Danish and Swedish."""

import pytest

from rummy500.env import Game, IllegalActionError, NotationError, Rules, action_name, parse_move


def view(preset, hand, melds=(), pile="2C 5S 9H", phase="play", **more):
    melds = [{"cards": cards, "owners": 1} for cards in melds]
    position = {"hands": [hand, "3C"], "pile": pile, "melds": melds, "phase": phase, "opened": [True, True]}
    return Game.from_position(Rules.preset(preset), position | more).view()


POSITIONS = {
    "draw": lambda: view("danish", "7H 8H KC", phase="draw"),
    "draw, no meld": lambda: view("danish", "4D KC", phase="draw"),
    "draw all": lambda: view("swedish", "7H 8H KC", phase="draw"),
    "draw deep": lambda: view("pagat", "3S 4S 2D 2H", phase="draw"),
    "play": lambda: view("danish", "7H 8H 9H JH * KC TD 8D AS", ["7D *8D 9D", "TC TH TS"], pile="2C"),
    "kings": lambda: view("danish", "KC KD KS * 4H 5H 6H", ["7H 8H 9H"], pile="2C"),
    "jack just taken": lambda: view("pagat", "JH * 4D", top_taken="JH"),
    "spades": lambda: view("danish", "AS KS QS * 4D"),
}


def cases(table):
    """The texts of each row are parted by |."""
    rows = [(position, text.strip(), wanted) for position, wanted, texts in table for text in texts.split("|")]
    return pytest.mark.parametrize(("position", "text", "wanted"), rows)


def read(position, text):
    return ", ".join(map(action_name, parse_move(text, POSITIONS[position]())))


@cases(
    [
        ("draw", "draw stock", "s | draw | draw a card | draw from the stock pile | Draw from the draw pile."),
        ("draw", "draw stock", "take the top card of the deck | I'd like to draw one card from the stockpile"),
        ("draw", "draw stock", "pick up the face-down card | draw a new card | draw 1 from stock | from the stock"),
        ("draw", "draw stock", "TRÆK | træk et kort | Træk fra talonen | jeg trækker fra trækbunken"),
        ("draw", "draw stock", 'dra ett kort | Dra från talongen | jag drar från leken | {"move": "draw stock"}'),
        ("draw", "draw stock", "draw_stock | take top card of draw pile"),
        ("draw", "draw top", "take a 9 | take top of discard"),
        ("draw", "draw top", "t | take | draw 1 | take 9H | pick up the nine of hearts | take the 9 | draw 9♥"),
        (
            "draw",
            "draw top",
            "take the top card from the pile | take one card from the discard pile | take the discard",
        ),
        ("draw", "draw top", "take 9H from the pile | take the top card (9H) | take the face-up card | draw top 9H"),
        ("draw", "draw top", "take the top of the discard pile | <answer>take top</answer> | 1. Take the upcard"),
        ("draw", "draw top", "tag øverste | tag det øverste kort fra bunken | tag hjerter ni | tag nieren | Tag ♥9"),
        ("draw", "draw top", "ta översta kortet | ta det översta kortet i högen | ta upp hjärter nio"),
        ("draw", "draw pile", "p | take all | take the pile | pick up the whole discard pile | take all 3 cards"),
        ("draw", "draw pile", "take all the cards from the pile | take 2C 5S 9H | take the entire pile (2C, 5S, 9H)"),
        ("draw", "draw pile", "bunken | tag bunken | tag hele bunken | ta högen | ta alla kort från högen"),
        ("draw, no meld", "draw top", "take the card from the pile | træk fra bunken"),
        ("draw all", "draw pile", "draw from the pile | dra från högen"),
        ("draw deep", "draw 2", "take 2 | take two cards | take the top two | take 5S | take 5s and 9h"),
        ("draw deep", "draw 2", "take the pile down to the five of spades | tag to kort | tag de to øverste | ta två"),
        ("draw deep", "draw 3", "take the whole pile | p | tag tre kort fra bunken"),
        (
            "play",
            "discard KC",
            "kc | d kc | x kc | play kc | discard the king | discard K | discard a club | kc discard",
        ),
        ("play", "discard KC", "I will discard the king of clubs | throw away K♣ | put KC on the discard pile"),
        ("play", "discard KC", "discard a king of clubs | Discard: KC | discard KC from my hand | discard **K♣**"),
        ("play", "discard KC", "smid kk | smid kongen | smid klør konge ud | læg kk på bunken | jeg smider ♣K"),
        ("play", "discard KC", "släng klöver kung | kasta kungen | lägg kk på högen | släng bort K♣"),
        ("play", "discard JH", "discard jack | discard JH | smid bh | smid b | släng kn | släng knekten"),
        ("play", "discard *", "discard joker | discard a joker | smid jokeren | släng jokern | discard ★"),
        ("play", "discard 7H", "discard 7 | discard a 7 | discard the seven | smid syveren | släng sjuan"),
        ("play", "discard AS", "es | smid es | discard A | discard an ace | discard AS"),
        (
            "play",
            "meld 7H 8H 9H",
            "meld 7 8 9 of hearts | 7-8-9 of hearts | 7h8h9h | m 7h 8h 9h | 7h 8h 9 | meld 7 8 9",
        ),
        ("play", "meld 7H 8H 9H", "lay 7h 8h 9h | play the run 7h, 8h, 9h | lay down a new meld: 7H-8H-9H"),
        ("play", "meld 7H 8H 9H", "meld 7h 8h 9h as a run | put 7h 8h 9h on the table | make a run with 7h 8h 9h"),
        ("play", "meld 7H 8H 9H", "Læg ud 7♥ 8♥️ ♥9 | læg hjerter 7, 8 og 9 ud | lägg ut hjärter sju åtta nio"),
        ("play", "meld 7H 8H *9H", "meld 7h 8h joker as 9h | 7h 8h joker=9h | læg ud 7h 8h joker som hjerter ni"),
        ("play", "meld 9H *TH JH", "9h joker jh | 9h j jh | meld 9h, a joker and jh"),
        ("play", "lay TD high", "lay td on 0 | td #0 | lay td 0 | td 0 | add td to the run | lay off td on 7d 8d 9d"),
        ("play", "lay TD high", "add the ten of diamonds to the diamond run | put td on 9d | lay td on 7 8 9"),
        ("play", "lay TD high", "Læg til 10♦ → #0 | læg 10r til melding 0 | Bygg på med 10♦ på 0 | td meld 0"),
        ("play", "lay TD set", "lay td on meld 1 | add td to the tens | lay td on the set | lägg till 10r på nr 1"),
        ("play", "lay *6D low", "lay the joker as 6d | add joker to meld 0 low"),
        ("play", "swap 8D", "swap the joker for 8d | swap 8d for the joker | swap *8d | swap the joker | lay 8d"),
        ("play", "swap 8D", "replace the joker in meld 0 with 8d | Tag jokeren med 8♦ | byt 8r mot jokern"),
        ("kings", "meld KC KD KS", "meld three kings | meld my kings | k k k | læg tre konger ud | lägg ut 3 kungar"),
        ("kings", "discard *", "discard J"),
        ("kings", "lay 6H low, lay 5H low, lay 4H low", "lay 4h 5h 6h | lay off 4 5 6 of hearts | læg 4h 5h 6h til"),
        ("kings", "meld 4H 5H 6H", "4h 5h 6h | lay down 4h 5h 6h | læg 4h 5h 6h"),
        ("spades", "meld *QS KS AS", "meld joker as ks | ks es joker"),
        ("spades", "meld *JS QS KS", "meld qs ks joker as js"),
    ]
)
def test_a_text_with_one_meaning_gives_that_move(position, text, wanted):
    assert read(position, text) == wanted


@cases(
    [
        ("draw", "draw top; draw pile", "take the card from the pile | draw from the pile | take a card off the pile"),
        (
            "draw",
            "draw top; draw pile",
            "draw from discard | discard pile | from the discard pile | take the pile with 9H",
        ),
        ("draw", "draw top; draw pile", "træk fra bunken | tag et kort fra bunken | tag kortet i bunken"),
        ("draw", "draw top; draw pile", "dra från högen | ta kortet ur högen | ta från slänghögen"),
        ("draw", "draw stock; draw top", "take a card | draw one card | tag et kort | ta ett kort"),
        ("draw deep", "draw top; draw 2; draw 3", "draw from the pile"),
        ("play", "discard JH; discard *", "discard J | smid j | d j"),
        ("play", "discard 8D; discard 8H", "discard 8 | släng åttan"),
        ("play", "lay TD high; lay TD set", "lay td | lay down td | læg 10r"),
        ("kings", "discard KC; discard KD; discard KS", "discard a king"),
    ]
)
def test_a_text_with_several_meanings_is_refused_with_them_all(position, text, wanted):
    with pytest.raises(NotationError) as refused:
        read(position, text)
    assert str(refused.value).endswith(f"Say which: {wanted}.")
    assert [read(position, choice) for choice in wanted.split("; ")] == wanted.split("; ")


@cases(
    [
        ("draw", "no_deep_draw", "take 2C | take 5S | take 2 | take 3 | take 9 | take 999"),
        ("draw, no meld", "pile_needs_meld", "take the pile"),
        ("draw all", "no_top_draw", "take the card from the pile | take 9H | ta ett kort från högen"),
        ("draw deep", "pile_too_small", "take 4 | take 99999999999999999999"),
        ("draw", "draw_first", "discard the king"),
        ("play", "already_drawn", "take 9H | træk fra bunken"),
        ("play", "not_in_hand", "discard the queen | discard 2"),
        ("play", "does_not_fit", "lay kc | læg kc | lay down kc | lay td on 5 | lay td on the hearts | lay J"),
        ("play", "does_not_fit", "lay a low | lay td low | kc high"),
        ("play", "one_discard", "discard 7h and 8h"),
        ("jack just taken", "discard_ban", "discard J"),
    ]
)
def test_an_illegal_move_is_never_traded_for_a_legal_one(position, text, wanted):
    with pytest.raises(IllegalActionError) as refused:
        read(position, text)
    assert refused.value.rule == wanted


@cases(
    [
        (
            "draw",
            "is not a move",
            "don't take the pile | do not draw | never take 9H | tag ikke bunken | ta inte högen",
        ),
        ("draw", "is not a move", "stock or pile | take all but 9H | top? | draw and discard | take 9H, discard KC"),
        ("draw", "is not a move", "draw 0 | draw -1 | draw 1.5 | draw 2 from the stock | take 9H from the stock"),
        ("draw", "is not a move", "take the whole stock | stock and pile | take the top cards | take the bottom card"),
        ("draw", "is not a move", "take half the pile | 1 | draw from"),
        ("draw", "top card is 9H", "take 4D | take the top card 2C | take 2C and 9H | take the king"),
        ("play", "is not a move", "keep kc | don't discard kc | discard anything but kc | smid ikke kk | släng ej kk"),
        ("play", "is not a move", "discard kc or 7h | meld 7h 8h 9h and discard kc | 7h 8h 9h discard kc | 7 | j | k"),
        ("play", "is not a move", "meld 7h 8h 9h, lay td | discard td on 0 | lay and discard td | meld 7h-9h"),
        ("play", "is not a move", "add td to the pile | lay td on 0 1 | discard 17"),
    ]
)
def test_negations_alternatives_and_second_moves_are_refused(position, text, wanted):
    with pytest.raises(NotationError, match=wanted):
        read(position, text)


def test_the_list_of_actions_belongs_to_the_caller():
    seen = POSITIONS["play"]()
    parse_move("discard KC", seen).clear()
    assert list(map(action_name, parse_move("discard KC", seen))) == ["discard KC"]
