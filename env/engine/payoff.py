"""Episodes and their rewards."""

from rummy500.env.engine.jit import kernel
from rummy500.env.engine.state import MATCH_OVER, NOBODY, Array, Record

MATCH, ROUND = range(2)  # What an episode is.
WIN, POINTS, MARGIN = range(3)  # What is rewarded.


@kernel
def round_margin(table: Record, seat: int) -> float:
    """The seat's score in the round just finished, less the mean of the others'."""
    players, total = table.rules.players, 0
    for index in range(players):
        total += table.seats[index].round_score
    return (players * table.seats[seat].round_score - total) / (players - 1)


@kernel
def _reward_round_win(table: Record, out: Array) -> None:
    """The best scores share +1 and the rest -1. If all are level, nobody gets anything."""
    players, best, winners = table.rules.players, table.seats[0].round_score, 0
    for seat in range(players):
        best = max(best, table.seats[seat].round_score)
    for seat in range(players):
        winners += table.seats[seat].round_score == best
    for seat in range(players):
        if winners == players:
            out[seat] = 0
        else:
            out[seat] = 1 / winners if table.seats[seat].round_score == best else -1 / (players - winners)


@kernel
def write_rewards(table: Record, episode: int, reward: int, out: Array) -> None:
    """Each seat's reward for the round that has just been scored."""
    if reward == WIN and episode == ROUND:
        _reward_round_win(table, out)
        return
    for seat in range(table.rules.players):
        if reward == POINTS:
            out[seat] = table.seats[seat].round_score
        elif reward == MARGIN:
            out[seat] = round_margin(table, seat)
        elif table.winner == NOBODY:
            out[seat] = 0
        else:
            out[seat] = 1 if seat == table.winner else -1 / (table.rules.players - 1)


@kernel
def episode_is_over(table: Record, episode: int) -> bool:
    """After a round has been scored: whether the episode ends with it."""
    return bool(episode == ROUND or table.phase == MATCH_OVER)


@kernel
def is_truncated(table: Record, episode: int) -> bool:
    return bool(episode == MATCH and table.phase == MATCH_OVER and table.winner == NOBODY)
