"""The one reader of cards as people type them, in English, Danish or Swedish."""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from rummy500.env.errors import NotationError, shown

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"
JOKER_NAME = "*"


def by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    """Turn each meaning's list of words into each word's meaning."""
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


_RANK_SIGNS = {letter.lower(): letter for letter in RANK_LETTERS} | by_spelling(
    {"A": "e es", "T": "10", "J": "b kn", "Q": "d"}
)
_RANK_WORDS = by_spelling(
    {
        "A": "ace es esset ess",
        "2": "two deuce toer toeren två tvåa tvåan",
        "3": "three tre treer treeren trea trean",
        "4": "four fire firer fireren fyra fyran",
        "5": "five fem femmer femmeren femma femman",
        "6": "six seks sekser sekseren sex sexa sexan",
        "7": "seven syv syver syveren sju sjua sjuan",
        "8": "eight otte otter otteren åtta åttan",
        "9": "nine ni nier nieren nio nia nian",
        "T": "ten ti tier tieren tio tia tian",
        "J": "jack knave bonde bonden knægt knægten knekt knekten",
        "Q": "queen dame damen dam dronning dronningen drottning",
        "K": "king konge kongen kung kungen",
    }
)
RANK_SPELLINGS = _RANK_SIGNS | _RANK_WORDS
_SUIT_SIGNS = by_spelling({"C": "c k", "D": "d r", "H": "h", "S": "s"})  # With k for klør and r for ruder.
_SYMBOLS = by_spelling({"C": "♣ ♧", "D": "♦ ♢", "H": "♥ ♡ ❤", "S": "♠ ♤"})
_SUIT_WORDS = by_spelling(
    {
        "C": "club clubs klør kloer klöver",
        "D": "diamond diamonds ruder ruter",
        "H": "heart hearts hjerter hjärter",
        "S": "spade spades spar spader",
    }
)
SUIT_SPELLINGS = _SYMBOLS | _SUIT_WORDS  # Those that may stand apart from their rank. A lone d or k is a rank.
_JOKERS = ("*", "joker", "jokeren", "jokern")
_JOINING_WORDS = ("the", "of", "and", "og", "och")


def _card_words() -> dict[str, str]:
    """Every card as one word: 7h, 7♥, ♥7 and hjertersyv. A suit's letter is always last, so dk is not kd."""
    words: dict[str, str] = {}
    for sign, rank in _RANK_SIGNS.items():
        words |= {sign + mark: rank + suit for mark, suit in (_SUIT_SIGNS | _SYMBOLS).items()}
        words |= {symbol + sign: rank + suit for symbol, suit in _SYMBOLS.items()}
    for word, rank in RANK_SPELLINGS.items():
        if len(word) > 1 or word.isdecimal():
            words |= {name + word: rank + suit for name, suit in _SUIT_WORDS.items()}
    as_jokers = {JOKER_NAME + word: JOKER_NAME + card for word, card in words.items()}
    return words | as_jokers | dict.fromkeys(_JOKERS, JOKER_NAME)


_CARD_WORDS = _card_words()
STANDARD_NAMES = frozenset(_CARD_WORDS.values())

_RANK = f"(?:{'|'.join(sorted(_RANK_SIGNS, key=len, reverse=True))})"
_RANK_FIRST = re.compile(rf"\*?{_RANK}[{''.join(_SUIT_SIGNS | _SYMBOLS)}]")
_SUIT_FIRST = re.compile(rf"\*?[{''.join(_SYMBOLS)}]{_RANK}")
_DIGIT_OR_SYMBOL = re.compile(f"[0-9{''.join(_SYMBOLS)}]")
_SAME_SIGNS = str.maketrans({"★": JOKER_NAME, "🃏": JOKER_NAME, "\ufe0e": None, "\ufe0f": None, "\ufeff": None})
_JOKER_NAMING = re.compile(r"(?:joker|\*)\s*=\s*")
_DANISH_TWO = re.compile(r"\b(klør|kloer|ruder|hjerter|spar)\s*to\b")  # Elsewhere, "to" is English.
_ACE_OR_ARTICLE = re.compile(r"\ba (\w+ of|club|diamond|heart|spade)\b", re.IGNORECASE)
_WORD = re.compile(r"""[^\s,;/|+&()\[\]"']+""")


def typed_words(text: str) -> list[str]:
    """The words of a text, in lower case and without what separates them."""
    text = unicodedata.normalize("NFC", text).lower().translate(_SAME_SIGNS)
    text = _DANISH_TWO.sub(r"\1 2", _JOKER_NAMING.sub(JOKER_NAME, text))
    return [part for word in _WORD.findall(text) for part in _parts(word)]


def _parts(word: str) -> list[str]:
    """Split cards that are written together, as in 7h8h9h or 7-8-9. One hyphen stays, since 7h-9h may be a range."""
    if word.count("-") > 1:
        return [part or "-" for part in word.split("-")]
    for pattern in (_RANK_FIRST, _SUIT_FIRST):
        cards = pattern.findall(word)
        if "".join(cards) == word and _DIGIT_OR_SYMBOL.search(word):
            return cards
    return [word]


def with_card_names(words: list[str]) -> list[str]:
    """The words with each card under its standard name. The rest stay as they are, also a rank that has no suit."""
    words = [word for word in words if word not in _JOINING_WORDS]
    named: list[str] = []
    for is_part, stretch in itertools.groupby(words, lambda word: word in RANK_SPELLINGS or word in SUIT_SPELLINGS):
        parts = list(stretch)
        named += _paired(parts) if is_part else (_CARD_WORDS.get(word, word) for word in parts)
    return named


def _paired(words: list[str]) -> Iterator[str]:
    """Give ranks the suit that stands beside them, as in `7 8 hearts` and `hjerter 7 8`."""
    while words:
        suit_first = words[0] in SUIT_SPELLINGS
        ranks = list(itertools.takewhile(RANK_SPELLINGS.__contains__, words[suit_first:]))
        suit = words[0] if suit_first else next(iter(words[len(ranks) :]), None)
        if suit is None or not ranks:
            yield from words
            return
        yield from (RANK_SPELLINGS[rank] + SUIT_SPELLINGS[suit] for rank in ranks)
        words = words[len(ranks) + 1 :]


def read_cards(text: str) -> list[str]:
    """The standard names of the cards in a text like `♥7 8h, bk, king of spades, joker`."""
    if unclear := _ACE_OR_ARTICLE.search(text):
        raise _not_a_card(unclear[0])
    # With no suit beside it, "es" is E♠ and not the Danish word for any ace.
    names = [_CARD_WORDS.get(word, word) for word in with_card_names(typed_words(text))]
    for name in names:
        if name not in STANDARD_NAMES:
            raise _not_a_card(name)
    return names


def normal_card(text: object) -> str:
    """The standard name of one card: `10h` and `♥T` are `TH`, and `*9h` is `*9H`."""
    if not isinstance(text, str):
        raise _not_a_card(text)
    if text in STANDARD_NAMES:
        return str(text)
    try:
        (name,) = read_cards(text)
    except ValueError:
        raise _not_a_card(text) from None
    return name


def _not_a_card(text: object) -> NotationError:
    return NotationError(
        f"{shown(text)} is not a card. Write a rank from {RANK_LETTERS} and a suit from {SUIT_LETTERS}, "
        "like 7H or JH, or * for a joker."
    )
