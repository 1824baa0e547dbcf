"""Where a run may start and how it may grow: the rules about aces and `wrap`, for whole boards at a time."""

from rummy500.env.engine.cards import ACES, FULL_BOARD, RANKS, ranks_below, shift_down, shift_up
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.state import ONLY_HIGH, ONLY_LOW, Record


@kernel
def run_starts(rules: Record, size: int) -> int:
    """The cards on which a run of this size may start."""
    if rules.wrap:
        return FULL_BOARD
    top_place = RANKS if rules.aces == ONLY_LOW else RANKS + 1  # Counting from 1: the king's, or the high ace's.
    starts = ranks_below(top_place - size + 1)
    return starts & ~ACES if rules.aces == ONLY_HIGH else starts


@kernel
def _open_ends(rules: Record, ends: int) -> int:
    """An ace closes its end of a run."""
    return ends if rules.wrap else ends & ~ACES


@kernel
def step_up(rules: Record, ends: int) -> int:
    """What runs want next when these cards lie at their high ends."""
    wanted = shift_up(_open_ends(rules, ends), 1)
    return wanted & ~ACES if rules.aces == ONLY_LOW else wanted


@kernel
def step_down(rules: Record, ends: int) -> int:
    """What runs want next when these cards lie at their low ends."""
    wanted = shift_down(_open_ends(rules, ends), 1)
    return wanted & ~ACES if rules.aces == ONLY_HIGH else wanted
