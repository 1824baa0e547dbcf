"""Episodes: playing a move, paying for the round that it ends, and dealing again."""

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.rounds import NEXT_EPISODE_BRANCH, deal, start_match
from rummy500.env.engine.state import MATCH_OVER, NOBODY, Array, Record
from rummy500.env.engine.streams import derive

MATCH, ROUND = range(2)  # What an episode is.
WIN, POINTS, MARGIN = range(3)  # What is rewarded.
MOVED, DEALT, TERMINATED, TRUNCATED = range(4)  # What a move led to. The last two end the episode.


@kernel
def round_margin(table: Record, seat: int) -> float:
    """The seat's score in the round just finished, less the mean of the others'."""
    players = table.rules.players
    total = 0
    for index in range(players):
        total += table.seats[index].round_score
    return (players * table.seats[seat].round_score - total) / (players - 1)


@kernel
def _reward_round_win(table: Record, out: Array) -> None:
    """The best scores share +1 and the rest -1. If all are level, nobody gets anything."""
    players = table.rules.players
    best = table.seats[0].round_score
    winners = 0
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


@kernel
def advance(game: Record, action: int, episode: int, reward: int, rewards: Array) -> int:
    """Play a legal move. If it ends a round, write `rewards`, and deal again unless the episode is over."""
    if not play(game, action, OLDEST):
        return MOVED
    write_rewards(game.table, episode, reward, rewards)
    if episode_is_over(game.table, episode):
        return TRUNCATED if is_truncated(game.table, episode) else TERMINATED
    deal(game)
    return DEALT


@kernel
def restart(game: Record) -> None:
    """Start a new match, with a seed that follows from the last one's."""
    start_match(game, derive(game.seed, NEXT_EPISODE_BRANCH))
