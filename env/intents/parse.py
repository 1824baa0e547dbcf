"""Finds the legal moves that a typed text could mean. The terminal and `parse_move` both go through here."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummy500.env.errors import IllegalActionError, NotationError, Rummy500Error, shown
from rummy500.env.formats.notation import ACTION_NAMES, MAX_MOVE_LENGTH, action_id
from rummy500.env.formats.typed_cards import JOKER_NAME, RANK_LETTERS
from rummy500.env.games.game import Game, View
from rummy500.env.intents.search import Intent, Way, in_hand, refused, ways
from rummy500.env.intents.typed import CardChoice, TypedDraw, TypedPlay, read_move, unwrapped

_MOST_CHOICES = 6  # Named in an error.


class Meaning(NamedTuple):
    """One move that a text could mean: an intent that can go only one way, and that way."""

    intent: Intent
    way: Way


def parse_move(text: str, view: View) -> list[int]:
    """The actions that play one typed move from this view: several for a long meld or lay-off, or else one.

    Raises `NotationError` if the text is no move or could be several, and `IllegalActionError` if it breaks a rule.
    """
    if not isinstance(view, View):
        raise Rummy500Error(f"parse_move needs the mover's View, such as game.view(), not {shown(view)}.")
    if not isinstance(text, str) or len(text) > MAX_MOVE_LENGTH:
        raise NotationError(f"{shown(text)} is not a move. Give one move, in at most {MAX_MOVE_LENGTH} characters.")
    if view.phase == "over":
        raise refused("match_over")
    if view.seat != view.current_player:
        raise Rummy500Error(f"Seat {view.current_player} is to move, not seat {view.seat}. Give that seat's view.")
    line = unwrapped(text)
    if (action := _listed_action(line, view)) is not None:
        return [action]
    # What a move needs is all in the view, so any deal of the hidden cards gives the same answer.
    found = meanings(view.sample(0), text, oldest_only=True)
    if len(found) > 1:
        choices = [_wording(meaning) for meaning in found[:_MOST_CHOICES]]
        raise NotationError(f"{shown(line)} can mean several moves. Say which: {'; '.join(choices)}.")
    return [move.action for move in found[0].way.moves]


def _listed_action(line: str, view: View) -> int | None:
    try:
        action = action_id(line)
    except NotationError:
        return None
    return action if action in view.legal_actions() else None


def _wording(meaning: Meaning) -> str:
    """Text that has only this meaning."""
    intent, way = meaning
    if len(way.moves) == 1:
        return ACTION_NAMES[way.moves[0].action]
    if intent.verb == "meld":
        return " ".join(["meld", *way.shape])
    cards = sorted((ACTION_NAMES[move.action].split()[1] for move in way.moves), key=way.shape.index)
    return f"lay {' '.join(cards)} on meld {way.meld}"


def meanings(game: Game, text: str, first_meld: int = 0, oldest_only: bool = False) -> list[Meaning]:
    """Every legal move of the mover's that the text could mean. If there is none, this raises.

    `first_meld` is the number that the typist was shown for the oldest meld, and `oldest_only` is as for `ways`.
    """
    search = _Meanings(game, oldest_only)
    found = []
    for typed in read_move(text, first_meld):
        found += search.of_draw(typed) if isinstance(typed, TypedDraw) else search.of_play(typed)
    if not found:
        raise min(search.refusals, key=lambda refusal: refusal.rule == "does_not_fit")  # Any other rule says more.
    return list({meaning.way.moves: meaning for meaning in found}.values())


class _Meanings:
    """Tries each thing that a typed move could ask for, and keeps the reasons why some cannot be done."""

    def __init__(self, game: Game, oldest_only: bool) -> None:
        self.game = game
        self.view = game.view()
        self.oldest_only = oldest_only
        self.refusals: list[IllegalActionError] = []

    def _of_intent(self, intent: Intent) -> list[Meaning]:
        try:
            found = ways(self.game, intent, self.oldest_only)
        except IllegalActionError as refusal:
            self.refusals.append(refusal)
            return []
        return [Meaning(dataclasses.replace(intent, meld=way.meld, shape=way.shape or None), way) for way in found]

    def of_draw(self, typed: TypedDraw) -> list[Meaning]:
        if self.view.phase != "draw":
            raise refused("already_drawn")
        by_source = [self._of_intent(Intent("draw", source=source)) for source in _sources(typed, self.view)]
        # Where the top card may not be taken, "a card from the pile" must not take them all.
        if typed.says_one_card and not by_source[0]:
            return []
        return list(itertools.chain(*by_source))

    def of_play(self, typed: TypedPlay) -> list[Meaning]:
        picks = _picks(typed.cards, self.view.hand)
        by_verb: dict[str, list[Meaning]] = {"lay": [], "discard": [], "meld": []}
        for verb, cards in itertools.product(typed.verbs, picks):
            by_verb[verb] += self._with_cards(typed, verb, cards)
        # "Lay" is the notation's word for a lay-off, so it means a new meld only where no lay-off will do.
        found = (by_verb["lay"] + by_verb["discard"]) or by_verb["meld"]
        # J could name a jack or a joker, but a jack that cannot be played is no reason to give up the joker.
        fewest_jokers = min(list(map(in_hand, cards)).count(JOKER_NAME) for cards in picks)
        if all(meaning.intent.cards.count(JOKER_NAME) > fewest_jokers for meaning in found):
            return []
        return found

    def _with_cards(self, typed: TypedPlay, verb: str, cards: tuple[str, ...]) -> list[Meaning]:
        found = self._of_intent(Intent(verb, tuple(map(in_hand, cards)), meld=typed.meld))
        named_jokers = {card for card in cards if card != in_hand(card)}
        fitting = [
            meaning
            for meaning in found
            if named_jokers <= set(meaning.way.shape) and (verb != "lay" or self._lands_as_typed(typed, meaning.way))
        ]
        if found and not fitting:
            self.refusals.append(refused("not_a_meld" if verb == "meld" else "does_not_fit"))
        if len(cards) == len(RANK_LETTERS):  # A run of a whole suit has its ace at the end where it was typed.
            return [meaning for meaning in fitting if meaning.way.shape == cards] or fitting
        return fitting

    def _lands_as_typed(self, typed: TypedPlay, way: Way) -> bool:
        """Whether a lay-off goes to the meld that was described, and to the part of it that was named."""
        lying = self.view.melds[way.meld or 0]["cards"]
        faces = [card.removeprefix(JOKER_NAME) for card in lying]
        places = {word for move in way.moves for word in ACTION_NAMES[move.action].split()}
        places.add("set" if faces[0][0] == faces[1][0] else "run")
        names = {*lying, *faces, *map(in_hand, lying)}
        return typed.places <= places and all(names.intersection(choice) for choice in typed.beside)


def _sources(typed: TypedDraw, view: View) -> list[str]:
    """The draws that the text could mean, as the notation names them under these rules."""
    pile = view.pile
    if typed.cards:
        return _sources_of_cards(typed, view)
    if not typed.sources:
        return [_source(depth, view) for depth in range(1, len(pile) + 1)]
    is_deep = view.rules.pile_draw == "deep"
    if typed.sources == ("pile",) and is_deep:
        return [_source(len(pile), view)]
    if typed.sources[0].isdecimal():
        count = int(typed.sources[0])
        if count > len(pile):
            raise refused("pile_too_small" if is_deep else "no_deep_draw")
        return [_source(count, view) if typed.says_cards else str(count)]
    return list(typed.sources)


def _sources_of_cards(typed: TypedDraw, view: View) -> list[str]:
    depths = _depths(typed.cards, view.pile)
    if "top" in typed.sources:
        if 1 not in depths:
            raise _not_in_pile(view.pile)
        depths = [1]
    # A card at the bottom does not ask for the whole pile. It is a deep draw, which the rules may refuse.
    sources = [_source(depth, view) if depth == len(typed.cards) else str(depth) for depth in depths]
    if "pile" in typed.sources:
        sources.append(_source(len(view.pile), view))
    return sources


def _source(depth: int, view: View) -> str:
    """The name of the draw that takes this many cards from the pile."""
    mode = view.rules.pile_draw
    if depth == len(view.pile) and (mode == "all" or (mode == "top_or_all" and depth > 1)):
        return "pile"
    return "top" if depth == 1 else str(depth)


def _depths(cards: Sequence[CardChoice], pile: list[str]) -> list[int]:
    """One card names each place where it lies, counted from the top. Several must be the pile's uppermost."""
    if len(cards) == 1:
        depths = [depth for depth, card in enumerate(reversed(pile), 1) if card in cards[0]]
    else:
        left = pile[-len(cards) :]
        for choice in sorted(cards, key=len):
            left = _without_one(left, choice)
        depths = [len(cards)] if len(cards) <= len(pile) and not left else []
    if not depths:
        raise _not_in_pile(pile)
    return depths


def _without_one(cards: list[str], choice: CardChoice) -> list[str]:
    return list((Counter(cards) - Counter([card for card in cards if card in choice][:1])).elements())


def _not_in_pile(pile: list[str]) -> NotationError:
    return NotationError(f"That is not how the pile lies. Its top card is {pile[-1]}.", fault="not_in_pile")


def _picks(choices: Sequence[CardChoice], hand: list[str]) -> list[tuple[str, ...]]:
    """Each different way to take the typed cards from the hand, such that they could lie in one meld."""
    held = Counter(hand)
    picks: list[tuple[str, ...]] = [()]
    for choice in choices:
        longer = ((*cards, card) for cards in picks for card in choice)
        possible = (cards for cards in longer if Counter(map(in_hand, cards)) <= held and _belong_together(cards))
        picks = list({tuple(sorted(cards)): cards for cards in possible}.values())
    # If there is none, any pick will do to learn which rule is in the way.
    return picks or [tuple(max(choice, key=held.__getitem__) for choice in choices)]


def _belong_together(cards: Sequence[str]) -> bool:
    faces = [card.removeprefix(JOKER_NAME) for card in cards if card != JOKER_NAME]
    return len({face[0] for face in faces}) <= 1 or len({face[1] for face in faces}) == 1
