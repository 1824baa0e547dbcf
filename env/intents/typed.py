"""Reads the words of a move as people and language models type it, in English, Danish or Swedish.

Every word must be known. That is why a negation, an alternative or a second move is refused and never passed over.
"""

import contextlib
import itertools
import re
from typing import NamedTuple

from rummy500.env.engine.state import MIN_MELD
from rummy500.env.errors import NotationError, shown
from rummy500.env.formats.notation import MAX_MOVE_LENGTH
from rummy500.env.formats.typed_cards import (
    JOKER_NAME,
    RANK_LETTERS,
    RANK_SPELLINGS,
    STANDARD_NAMES,
    SUIT_LETTERS,
    SUIT_SPELLINGS,
    by_spelling,
    read_cards,
    typed_words,
    with_card_names,
)

CardChoice = tuple[str, ...]  # The cards that a word could name: one for "7h", and four for "seven".


class TypedDraw(NamedTuple):
    """A draw. With no `sources` and no `cards`, it is from the pile and does not say how deep."""

    sources: tuple[str, ...] = ()  # Each that it could mean: stock, top, pile or a number of cards.
    cards: tuple[CardChoice, ...] = ()  # Cards of the pile that it names.
    says_one_card: bool = False
    says_cards: bool = False  # So its number cannot have been meant as a rank.


class TypedPlay(NamedTuple):
    """A meld, a lay-off, a swap or a discard."""

    verbs: tuple[str, ...]  # Each that it could mean.
    cards: tuple[CardChoice, ...]
    meld: int | None = None
    beside: tuple[CardChoice, ...] = ()  # Cards of the meld that a lay-off is for.
    places: frozenset[str] = frozenset()  # Of a lay-off: low, high, run, set or swap.


TypedMove = TypedDraw | TypedPlay

# The reader works on these standard words. Each has its spellings in the three languages.
_STANDARD = by_spelling(
    {
        "draw": "draw draws drawing træk trækker trække dra drar",
        "take": "take takes taking pick pickup pick-up grab tag tager tage saml ta tar plocka",
        "stock": "stock stockpile deck talon talonen trækbunken talong talongen lek leken kortleken draghögen",
        "top": "top topmost upcard øverste øverst toppen översta överst",
        "pile": "pile bunke bunken kastebunken afkastbunken smidebunken hög högen slänghögen kasthögen sakhögen",
        "all": "all whole entire everything hele alle alt hela alla allt",
        "from": "from off fra af från ur av",
        "card": "card kort kortet",
        "cards": "cards kortene korten",
        "meld": "meld melds melding melder lægud meldingen kombination kombinationen",
        "new": "new make form create ny nyt nytt",
        "add": "add adds attach extend layoff lay-off bygg bygger",
        "lay": "lay lays laying",
        "put": "put place læg lægger lægge lägg lägger lägga",
        "play": "play plays playing spil spiller spille spela spelar",
        "swap": "swap swaps exchange replace byt bytter bytte byter byta",
        "discard": "discard discards discarding throw toss dump smid smider smide kast kaster kasta kastar "
        "släng slänger slänga saka sakar",
        "down": "down ud ut ned ner",
        "on": "on onto to into in på til till i # →",
        "low": "low lavt lågt",
        "high": "high højt högt",
        "run": "run sequence række rækken stege stegen svit sviten",
        "set": "set sæt sættet triss trissen",
        "": "an my up out away with for number please en et ett den det de min mit mine mina mitt op upp væk bort "
        "med mod mot nr nummer",
    }
)
_COUNTS = by_spelling({"1": "one", "2": "two två", "3": "three tre", "4": "four fire fyra", "5": "five fem"})
_COUNTS |= by_spelling({"6": "six seks sex", "7": "seven syv sju", "8": "eight otte åtta", "9": "nine ni nio"})
_DRAW_KEYS = {"s": "stock", "t": "top", "p": "pile"}
_PLAY_KEYS = {"m": "meld", "l": "add", "d": "discard", "x": "discard"}
_DRAW_VERBS = {"draw", "take"}
_DRAW_STARTS = _DRAW_VERBS | {"stock", "top", "pile", "all", "from"}
_DRAW_WORDS = _DRAW_STARTS | {"card", "cards", "new", "down", "on"}
_VERBS = {"meld", "new", "add", "lay", "put", "play", "swap", "discard"}
_PLACES = {"low", "high", "run", "set"}
_PLAY_WORDS = _VERBS | _PLACES | {"down", "on"}

# Phrases whose words mean something else apart, with what to read in their place. They apply in this order.
_PHRASES = [
    (re.compile(rf"\b(?:{phrase})\b"), replacement)
    for phrase, replacement in {
        r"(on|onto|to|på) (the )?(table|bordet)|(from|fra|från) (my |the |min )?(hand|hånd|hånden|handen)": "",
        r"stock pile|(?<=\w )draw(ing)? pile|face[- ]?down (pile|card)": "stock",
        r"(^|(?<=draw ))discard pile$": "from pile",
        r"(discard|waste|face[- ]?up) pile|(?<=the )discards": "pile",
        r"(from|of) (the )?discards?": "from pile",
        r"(the|top|last) discard(ed card)?|face[- ]?up card": "top",
        r"lay off|(læg|lægger|lägg|lägger) till?": "add",
        r"(take|tag|ta) (the )?joker(en|n)? (with|med)": "swap",
        r"(as|in) an? (new )?(run|set|meld)": "",
        r"(?<=ta[g ]) ?to(?= kort| øverste|$)|(?<=træk )to|(?<=de )to": " 2",  # The Danish number.
        r"(?<=\w\w) a(?! (and|high|low|onto|\w+s)\b)(?= \w+ of| \w+$| [a-z]{3})": "",  # An article, not an ace.
    }.items()
]
_PLURAL = re.compile(rf"({'|'.join(word for word in RANK_SPELLINGS if len(word) > 2)})(e?s|e?r|e|ar)")
_THE_NUMBER = re.compile(r"\b(the|an?) \w+($| from| off)")
_JOKER_AS = re.compile(r"(joker\w*|\*) as\b")
_JOKER_FOR = re.compile(r"\* som (\w\w)\b")

_MARKUP = re.compile(r"```\w*\n|</?(answer|move|action)>|\A\s*(-|\d+[.)])\s", re.IGNORECASE)
_BOLD = re.compile(r"\*\*(?=[\w♣♦♥♠])(.+?)\*\*(?!\*)", re.DOTALL)
_MARKS = re.compile(r"""["'`“”‘’«»()\[\]{}<>_.!\ufeff]""")  # noqa: RUF001
_LEAD_IN = re.compile(
    r"\A\s*((my |final |mit |mitt )?(move|answer|action|svar|drag)( is\b:?|\s*:)\s*)?"
    r"((i( will| ll| (would|d) like to| want to| choose to| a?m( going to)?)?|let me|jeg( vil)?|jag( vill)?)\s+)?",
    re.IGNORECASE,
)


def unwrapped(text: str) -> str:
    """Without the quotes, Markdown, lead-in and full stop that a language model puts round its answer."""
    text = _MARKUP.sub("", _BOLD.sub(r"\1", text))
    return _LEAD_IN.sub("", _MARKS.sub(" ", text)).replace(":", " ").strip()


def begins_with_verb(text: str) -> bool:
    """Whether the text begins as a move does, whatever follows."""
    words = typed_words(unwrapped(text[:MAX_MOVE_LENGTH]))
    return bool(words) and _STANDARD.get(words[0]) in _VERBS | _DRAW_VERBS


def read_move(text: str, first_meld: int) -> list[TypedMove]:
    """The ways to read a text. `first_meld` is the number that the typist was shown for the oldest meld."""
    readings = []
    if len(text) <= MAX_MOVE_LENGTH:
        line = " ".join(typed_words(unwrapped(text).replace("#", " # ")))
        # In "joker as ks", the word "as" may also be the ace of spades.
        for variant in dict.fromkeys([_JOKER_AS.sub(r"\1 som", line), line]):
            with contextlib.suppress(NotationError):
                readings.append(_read(variant, first_meld))
    if not readings:
        examples = "draw stock, draw top, meld 7H 8H 9H, lay TH, discard 7H"
        raise NotationError(f"{shown(text)} is not a move. Give one move, like: {examples}.", fault="not_a_move")
    return readings


def _read(line: str, first_meld: int) -> TypedMove:
    words = _standard_words(line)
    _require(bool(words))
    if words[0] in _DRAW_STARTS:
        return _draw(words, may_count=not _THE_NUMBER.search(line))
    if len(words) == 1 and words[0] not in _VERBS:
        words = read_cards(words[0])  # A rank with no verb is likelier a slip, or the answer to some question.
    return _play(words, first_meld)


def _require(understood: bool) -> None:
    if not understood:
        raise NotationError


def _standard_words(line: str) -> list[str]:
    """The line's cards by their names, and its other words in their standard spelling where they have one."""
    line = _DRAW_KEYS.get(line, line)
    for phrase, replacement in _PHRASES:
        line = phrase.sub(replacement, line)
    words = line.split()
    if len(words) > 1 and words[1] not in ("of", *SUIT_SPELLINGS):  # Or else d is a queen.
        words[0] = _PLAY_KEYS.get(words[0], words[0])
    named = _JOKER_FOR.sub(r"*\1", " ".join(with_card_names(words)))
    return " ".join(_STANDARD.get(word, word) for word in _without_plurals(named.split())).split()


def _without_plurals(words: list[str]) -> list[str]:
    """`two kings` becomes `king king`. With no number, there are as many as a meld needs."""
    single: list[str] = []
    for word in words:
        plural = None if word in RANK_SPELLINGS else _PLURAL.fullmatch(word)
        if plural is None:
            single.append(word)
        elif single and (count := _COUNTS.get(single[-1], single[-1])) in ("2", "3", "4"):
            single[-1:] = [plural[1]] * int(count)
        else:
            single += [plural[1]] * MIN_MELD
    return single


def _is_card_or_number(word: str) -> bool:
    return word in STANDARD_NAMES or word in RANK_SPELLINGS or word in SUIT_SPELLINGS or word.isdecimal()


def _choice(word: str) -> CardChoice:
    if word in RANK_SPELLINGS:
        cards = tuple(RANK_SPELLINGS[word] + suit for suit in SUIT_LETTERS)
        return (*cards, JOKER_NAME) if word == "j" else cards
    if word in SUIT_SPELLINGS:
        return tuple(rank + SUIT_SPELLINGS[word] for rank in RANK_LETTERS)
    _require(word in STANDARD_NAMES)
    return (word,)


def _draw(words: list[str], may_count: bool) -> TypedDraw:
    """A number is a count of cards in `take 3`, and a rank in `take the 3`."""
    said = _DRAW_WORDS.intersection(words)
    rest = [word for word in words if word not in said]
    count = _COUNTS.get(rest[0], rest[0]) if len(rest) == 1 else ""
    _require(sum(word in _DRAW_VERBS for word in words) <= 1)
    if "stock" in said:
        _require((not rest or count == "1") and not said & {"pile", "all", "cards"})
        return TypedDraw(("stock",))
    if count == "1":
        _require("all" not in said)
        from_pile = bool(said & {"top", "pile"}) or words[1:] == ["1"]
        return TypedDraw(("top",) if from_pile else ("stock", "top"))
    if count.isdecimal() and (may_count or "top" in said):
        _require(int(count) > 1)
        return TypedDraw((str(int(count)),), says_cards=bool(said & {"card", "cards", "top", "all"}))
    if rest:
        return TypedDraw(_sources_beside_cards(said, len(rest)), tuple(map(_choice, rest)))
    return _uncounted_draw(said)


def _sources_beside_cards(said: set[str], count: int) -> tuple[str, ...]:
    """`take the top card, 9H` and `take the pile with 9H` name a draw besides the one that their cards mean."""
    if "top" in said and count == 1:
        return ("top",)
    whole_pile = "all" in said or ("pile" in said and not said & {"from", "on", "top"})
    return ("pile",) if whole_pile and "down" not in said else ()


def _uncounted_draw(said: set[str]) -> TypedDraw:
    if "top" in said:
        _require(not said & {"all", "cards"})
        return TypedDraw(("top",))
    if "all" in said:
        return TypedDraw(("pile",))
    if "pile" in said:
        is_whole = said <= {"draw", "take", "pile"}
        return TypedDraw(("pile",) if is_whole else (), says_one_card="card" in said)
    _require(said <= {"draw", "take", "new", "card"})
    if "draw" in said:
        return TypedDraw(("stock",))
    return TypedDraw(("top",) if said == {"take"} else ("stock", "top"))


def _play(words: list[str], first_meld: int) -> TypedPlay:
    lead, cards, tail = _parts_of_play([word for word in words if word not in ("card", "cards")])
    _require(lead <= _PLAY_WORDS)
    _require(len(cards) == 1 or not SUIT_SPELLINGS.keys() & set(cards))
    if "pile" in tail:
        _require(lead <= {"discard", "put", "play", "lay", "down"} and set(tail) <= {"down", "on", "top", "pile"})
        return TypedPlay(("discard",), tuple(map(_choice, cards)))

    said = lead | (set(tail) & (_PLACES | {"down"}))
    if {"on", "meld", "from"} & set(tail):  # The last is the "off" of "lay 7h off".
        said.add("on")
    target = [word for word in tail if word not in _PLACES | {"on", "meld", "down", "from"}]
    _require(not target or "on" in said)
    meld = _pop_melds_number(target, first_meld)
    places = said & (_PLACES | {"swap"})
    if SUIT_SPELLINGS.keys() & set(target):  # "On the hearts" is not on a set that has one.
        places.add("run")
    choices = _swapped(cards) if "swap" in said else tuple(map(_choice, cards))
    return TypedPlay(_verbs(said, len(cards)), choices, meld, tuple(map(_choice, target)), frozenset(places))


def _parts_of_play(words: list[str]) -> tuple[set[str], list[str], list[str]]:
    """The lead, which has the verb; the cards; and the tail, which says where they go."""
    lead = list(itertools.takewhile(lambda word: not _is_card_or_number(word), words))
    cards = list(itertools.takewhile(_is_card_or_number, words[len(lead) :]))
    tail = words[len(lead) + len(cards) :]
    if not lead and len(tail) == 1 and tail[0] in _VERBS:  # The verb came last.
        return set(tail), cards, []
    if not tail and _ends_in_a_melds_number(set(lead), cards):
        return set(lead), cards[:-1], ["on", cards[-1]]
    return set(lead), cards, tail


def _ends_in_a_melds_number(lead: set[str], cards: list[str]) -> bool:
    """As `lay 10h jh 2` does. In `7h 8h 9`, the number is a rank."""
    is_lay_off = bool(lead & {"lay", "add", "swap"}) or (len(cards) == 2 and not lead)
    return is_lay_off and len(cards) > 1 and cards[-1].isdecimal() and STANDARD_NAMES.issuperset(cards[:-1])


def _pop_melds_number(target: list[str], first_meld: int) -> int | None:
    """One number names a meld. Several are the ranks of its cards."""
    numbers = [word for word in target if word.isdecimal()]
    if len(numbers) != 1 or any(word in RANK_SPELLINGS for word in target if word not in numbers):
        return None
    target.remove(numbers[0])
    return int(numbers[0]) - first_meld


def _swapped(cards: list[str]) -> tuple[CardChoice, ...]:
    """The real cards of `swap the joker for 9d` or `swap *9d`. Plain `swap the joker` is with any card."""
    real = dict.fromkeys(card.removeprefix(JOKER_NAME) for card in cards if card != JOKER_NAME)
    any_card = tuple(rank + suit for suit in SUIT_LETTERS for rank in RANK_LETTERS)
    return tuple(map(_choice, real)) or (any_card,)


def _verbs(said: set[str], count: int) -> tuple[str, ...]:
    """What the words could ask to be done with this many cards."""
    if "discard" in said:
        _require(said <= {"discard", "down"})
        return ("discard",)
    if said & {"add", "swap", "on"}:
        _require("new" not in said)
        return ("lay",)
    if said & {"meld", "new"}:
        return ("meld",)
    if count >= MIN_MELD:
        return ("lay", "meld") if "lay" in said and "down" not in said else ("meld",)
    return ("lay", "discard") if count == 1 and said <= {"play"} else ("lay",)
