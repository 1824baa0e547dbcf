"""What speaks for one turn against another from the same position.

Every reason is a fact about the cards as the two turns leave them, and uses only what the mover could see. It is not
the champion's own reasoning, which has no words.
"""

import itertools
from collections import Counter
from collections.abc import Iterator

from rummy500.env.formats.typed_cards import JOKER_NAME
from rummy500.play.match.scenes import Json
from rummy500.play.match.turn_facts import TurnFacts, is_real
from rummy500.play.match.turns import Turn

MOST_REASONS = 2


def reasons(better: Turn, other: Turn) -> list[Json]:
    """The weightiest first. Each has the `key` of its text, and the `count`, `against` and `cards` that it names."""
    best = TurnFacts(better)
    rest = TurnFacts(other)
    if best.goes_out and not rest.goes_out:
        return [_reason("goes_out")]
    if better.drew_stock and better.start.stock_size == 0:
        return [] if rest.goes_out else [_reason("ends_round")]
    if better.drew_stock:
        found = _for_the_stock(rest, better.start.stock_size)
    elif other.drew_stock:
        found = _for_the_pile(best, rest)
    else:
        found = iter(list(_for_the_play(best, rest)) or _lesser_facts(best, rest))
    return list(itertools.islice(found, MOST_REASONS))


def _reason(key: str, **values: object) -> Json:
    return {"key": key} | values


def _for_the_stock(pile: TurnFacts, stock_size: int) -> Iterator[Json]:
    """Against a turn that takes from the pile. Nothing is known of the stock's card, so these are that turn's flaws."""
    if pile.penalty:
        yield _reason("no_penalty", count=pile.penalty)
    if pile.goes_out and stock_size > 1:
        yield _reason("plays_on")
    if len(pile.taken) == 1 and _still_held(pile.taken[0], pile):
        yield _reason("top_not_laid", cards=pile.taken)
    if (growth := len(pile.hand) - len(pile.held_before)) > 0:
        yield _reason("hand_grows", count=growth)
    if pile.jokers < pile.held_before.count(JOKER_NAME):
        yield _reason("keeps_joker")
    if len(pile.taken) > 1 and stock_size > 1:
        yield _reason("pile_grows")


def _still_held(card: str, turn: TurnFacts) -> bool:
    """Whether the turn has laid no copy of a card that it took."""
    return [*turn.hand, turn.discard].count(card) > turn.held_before.count(card)


def _for_the_pile(pile: TurnFacts, stock: TurnFacts) -> Iterator[Json]:
    """Against a draw from the stock, whose facts are those of the hand before it."""
    if pile.laid > 0:
        yield _reason("lays_now", count=pile.laid)
    if pile.jokers > stock.jokers:
        yield _reason("gains_joker")
    if pile.round_goes_on and pile.outs > stock.outs:
        yield _reason("more_outs", count=pile.outs, against=stock.outs)
    if len(pile.taken) == 1 and pile.discard != pile.taken[0]:
        yield from _for_the_top_card(pile.taken[0], pile)
    if pile.taken == [pile.discard] and pile.hand == stock.hand:
        yield _reason("keeps_hand")


def _for_the_top_card(card: str, turn: TurnFacts) -> Iterator[Json]:
    if card in turn.hand and turn.partners(card, turn.hand):
        yield _reason("takes_partner", cards=[card])
    if turn.laid == 0 and (points := turn.points(turn.held_before) - turn.points(turn.hand)) > 0:
        yield _reason("lighter_hand", count=points)


def _for_the_play(best: TurnFacts, other: TurnFacts) -> Iterator[Json]:
    """Both turns are known to their ends."""
    if other.penalty > best.penalty:
        yield _reason("no_penalty", count=other.penalty - best.penalty)
    if best.laid > other.laid:
        yield _reason("lays_more", count=best.laid - other.laid)
    if best.round_goes_on and other.goes_out:
        yield _reason("plays_on")
    if best.round_goes_on and best.jokers > other.jokers:
        yield _reason("extra_joker")
    if best.round_goes_on and other.round_goes_on:
        yield from _safer_discard(best, other)
        yield from _better_hand(best, other)
    if best.laid <= other.laid and (points := other.points(other.hand) - best.points(best.hand)) > 0:
        yield _reason("lighter_hand", count=points)


def _safer_discard(best: TurnFacts, other: TurnFacts) -> Iterator[Json]:
    """The worst that the other turn's discard does, if the better turn's does not do the same."""
    card = other.discard
    if card == best.discard:
        return
    known = other.meld_with(card, other.next_known)
    in_pile = other.meld_with(card, other.pile)
    if other.frees_joker(card) and not best.frees_joker(best.discard):
        yield _reason("frees_joker", cards=[card])
    elif other.fits_table(card) and not best.fits_table(best.discard):
        yield _reason("fits_table", cards=[card])
    elif known and not best.meld_with(best.discard, best.next_known):
        yield _reason("known_cards", cards=known)
    elif in_pile and not best.meld_with(best.discard, best.pile):
        yield _reason("meld_in_pile", cards=in_pile)


def _better_hand(best: TurnFacts, other: TurnFacts) -> Iterator[Json]:
    card = other.discard
    is_kept = card != best.discard and card in best.hand and card not in other.hand
    if is_kept and (meld := best.meld_with(card, best.hand)):
        yield _reason("keeps_meld", cards=meld)
    elif best.outs > other.outs:
        yield _reason("more_outs", count=best.outs, against=other.outs)


def _lesser_facts(best: TurnFacts, other: TurnFacts) -> Iterator[Json]:
    """For two turns that nothing weightier tells apart."""
    kept = other.discard
    given = best.discard
    if kept is None or given is None or not best.round_goes_on or not other.round_goes_on:
        return
    if best.places < other.places:
        yield _reason("fewer_places", count=best.places, against=other.places)
    held_back = Counter(best.hand) - Counter([*other.hand, *best.taken, kept])
    if best.laid < other.laid and held_back:
        yield _reason("holds_back", cards=list(held_back.elements()))
    if kept == given or kept not in best.hand or not is_real(kept):
        return
    if len(best.partners(kept, best.hand)) > len(other.partners(given, other.hand)):
        yield _reason("partners", cards=[kept])
    if len(other.partners(kept, other.next_known)) > len(best.partners(given, best.next_known)):
        yield _reason("near_known", cards=[kept])
    if len(other.partners(kept, other.pile)) > len(best.partners(given, best.pile)):
        yield _reason("sweetens_pile", cards=[kept])
    if best.points([kept]) > best.points([given]):
        yield _reason("higher_card", cards=[kept])
