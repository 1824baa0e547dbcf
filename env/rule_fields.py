"""Every rule that can be set, declared once with its type, limits, meaning and default (the Danish game's).

The checks, the engine's record, flags, files and the page's form all follow from this class.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Interval

from rummy500.env.support.declarations import declarations

MAX_SEATS = 8
MAX_JOKERS = 4
MAX_CARDS = 2 * 52 + MAX_JOKERS

Points = Annotated[int, Interval(ge=0, le=1000)]


@dataclass(frozen=True, kw_only=True)
class RuleFields:
    name: Annotated[Literal["danish", "swedish", "wikibooks", "pagat"], "The preset that it started from."] = field(
        default="danish", compare=False
    )
    players: Annotated[int, Interval(ge=2, le=MAX_SEATS), "Seats at the table."] = 2
    decks: Annotated[int, Interval(ge=1, le=2), "Decks of 52 cards."] = 1
    jokers: Annotated[int, Interval(ge=0, le=MAX_JOKERS), "Jokers in all."] = 3
    hand_size: Annotated[int, Interval(ge=1, le=MAX_CARDS // 2 - 1), "Cards dealt to each player."] = 7
    pile_draw: Annotated[Literal["top_or_all", "all", "deep"], "What may be taken from the pile."] = "top_or_all"
    pile_penalty: Annotated[Points, "The price of a failed duty. With 0, a duty must be met."] = 0
    quiet_first_turn: Annotated[bool, "A round's first turn is only a draw of one card and a discard."] = True
    layoff_needs_meld: Annotated[bool, "Only a player who has melded this round may lay off."] = True
    joker_swap: Annotated[bool, "A joker on the table may be taken for the card it stands for."] = True
    closing_discard: Annotated[bool, "The last card must be a discard, and not a joker."] = True
    sets: Annotated[bool, "Cards of one rank make a meld."] = True
    wrap: Annotated[bool, "A run may go round the corner, as in K-A-2."] = False
    face_values: Annotated[bool, "2 to 9 count their number instead of 5."] = False
    low_ace_points: Annotated[Points, "What an ace counts at the start of a run."] = 15
    joker_points: Annotated[Points, "What a joker counts."] = 25
    going_out_bonus: Annotated[Points, "Extra points for going out."] = 0
    reshuffles: Annotated[int, Interval(ge=0, le=100), "How often in a round the pile may become a new stock."] = 2
    target: Annotated[int, Interval(ge=1, le=100_000), "The total that wins the match."] = 500
    stall_turns: Annotated[int, Interval(ge=1, le=1000), "Turns without progress that end a round."] = 40
    max_rounds: Annotated[int, Interval(ge=1, le=1000), "Rounds after which a match is cut off."] = 100
    # A new rule goes last, and its default leaves the game as it was.
    top_must_be_laid: Annotated[bool, "The pile's top card must be melded or laid off at once."] = False
    top_only: Annotated[bool, "Only the pile's top card may be taken."] = False
    aces: Annotated[Literal["high_or_low", "high", "low"], "At which end of a run an ace may lie."] = "high_or_low"


DECLARED = declarations(RuleFields)
