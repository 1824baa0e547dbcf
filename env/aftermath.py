"""What a move left behind."""

from rummy500.env.game import Game


def table_after(before: Game, after: Game) -> Game:
    """The cards as a move left them, even if it ended the round and a new one has been dealt."""
    ended = len(after.round_scores) > len(before.round_scores)
    return (after.last_round or after) if ended else after
