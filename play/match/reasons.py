"""Why one move is better than another, from the move features. They hold only what the mover could see."""

from collections.abc import Iterator

from rummy500.agents import move_features
from rummy500.agents.features.v1.columns import MOVE_COLUMNS
from rummy500.env import View
from rummy500.play.match.scenes import Json

MOST_REASONS = 2
_CLEARLY_LIKELIER = 0.1
_DIGITS = 3  # Whole numbers come back a little off from their scaling.

Facts = dict[str, float]  # A move's features by name, unscaled.


def reasons(view: View, played: int, better: int) -> list[Json]:
    """What speaks for the better move, weightiest first: the `key` of each text, and its `count` if it has one."""
    features = move_features(view, version=1)
    rows = dict(zip(features.actions.tolist(), (features.moves * MOVE_COLUMNS.scales).round(_DIGITS), strict=True))
    worse, best = (dict(zip(MOVE_COLUMNS.names, rows[move].tolist(), strict=True)) for move in (played, better))
    may_lay = not (view.rules.quiet_first_turn and view.to_dict()["first_turn"][view.seat])
    found = [*(_gains(worse, best) if may_lay else ()), *_risks(worse, best), *_hand_left(worse, best)]
    found = found or list(_lesser_facts(worse, best))
    return found[:MOST_REASONS]


def _empties_hand(move: Facts) -> bool:
    cards_left = move["left_size"] + move["stock"]  # The features leave out the card that the stock will give.
    return bool(move["goes_out"] or (cards_left <= 1 and not move["left_jokers"] and not move["discard"]))


def _gains(played: Facts, better: Facts) -> Iterator[Json]:
    if _empties_hand(better) and not _empties_hand(played):
        yield {"key": "empties_hand"}
    if played["discard"] and better["points"] and not better["discard"]:
        yield {"key": "scores", "count": round(better["points"])}
    elif not better["discard"] and (gain := round(better["plan_change"] - played["plan_change"])) > 0:
        yield {"key": "lays_more", "count": gain}
    if played["top"] and better["stock"] and played["plan_change"] <= 0:
        yield {"key": "nothing_to_lay"}


def _risks(played: Facts, better: Facts) -> Iterator[Json]:
    if not played["discard"]:
        if better["discard"] and played["opens_to_others"] > _CLEARLY_LIKELIER:
            yield {"key": "opens_places"}
        return
    instead = better if better["discard"] else dict.fromkeys(better, 0.0)
    if played["jokers_moved"] > instead["jokers_moved"]:
        yield {"key": "keeps_joker"}
    elif played["card_swaps"] > instead["card_swaps"]:
        yield {"key": "frees_joker"}
    elif played["card_fits"] > instead["card_fits"]:
        yield {"key": "fits_table"}
    elif played["next_gain"] > instead["next_gain"]:
        yield {"key": "known_cards"}
    elif better["discard"] and played["next_pair"] > better["next_pair"] + _CLEARLY_LIKELIER:
        yield {"key": "feeds_next"}
    if played["card_in_meld"] > instead["card_in_meld"]:
        yield {"key": "breaks_meld"}


def _hand_left(played: Facts, better: Facts) -> Iterator[Json]:
    if played["jokers_moved"] > better["jokers_moved"] and not (played["top"] or played["pile"] or played["discard"]):
        yield {"key": "keeps_joker"}
    if (outs := round(better["outs"] - played["outs"])) > 0:
        yield {"key": "outs", "count": outs}
    if (points := round(played["left_points"] - better["left_points"])) > 0 and not better["stock"]:
        yield {"key": "dead_points", "count": points}
    if played["pile"] and better["stock"] and (cards := round(played["left_size"] - better["left_size"])) > 1:
        yield {"key": "dead_cards", "count": cards}


def _partners_held(move: Facts) -> float:
    return move["card_rank_mates"] + move["card_next_to"] + move["card_near"]


def _lesser_facts(played: Facts, better: Facts) -> Iterator[Json]:
    """For two moves of a kind that nothing weightier tells apart."""
    if played["discard"] and better["discard"]:
        if played["pile_partners"] > better["pile_partners"]:
            yield {"key": "sweetens_pile"}
        if _partners_held(played) > _partners_held(better):
            yield {"key": "partners"}
        if played["card_points"] > better["card_points"]:
            yield {"key": "higher_card"}
    if played["joker_to_others"] > better["joker_to_others"] + _CLEARLY_LIKELIER:
        yield {"key": "safer_joker"}
    if played["opens_to_others"] > better["opens_to_others"] + _CLEARLY_LIKELIER:
        yield {"key": "fewer_places"}
