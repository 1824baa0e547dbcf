"""The numbers that steer search, advice and reviews."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SearchParams:
    """`LookAhead` takes one of these. A change to a default changes the play of `search`, and so its version."""

    # Which moves are rolled out.
    favourites: int = 4  # `search` tries at most so many of the policy's best moves.
    score_gap: float = 6.0  # A move that the policy scores further below its best is no favourite.
    stages: int = 2  # Advice spends its budget in so many stages.
    drop_errors: float = 2.0  # Between them, it drops a move that is more than so many standard errors behind.

    # When `search` stops.
    first_deals: int = 6  # Its first stage has so many deals, and no later one is planned with fewer.
    stage_growth: float = 0.5  # A later stage adds this share of the deals so far.
    least_gain: float = 0.01  # Divided by the budget's root: the chance that a move must promise, to be tried further.

    # How the work is shared.
    rollouts_at_once: int = 512  # Of one decision. So many games stay in the processor's cache.
    races_at_once: int = 32  # `search` plays the rollouts of so many decisions together.
    views_remembered: int = 20_000  # With the policy's move for each. Each takes about a kilobyte.

    # How the work is bounded. A unit of work is one legal move in a decision of a rollout.
    work_a_seat: int = 17  # Allowed for each rollout and seat: about twice what it takes from a usual hand.
    usual_cards: int = 16  # With more cards in the largest hand and the pile, the work of one deal is measured first.
    race_cards: int = 24  # The same for `search`, whose first stage is far smaller than that of advice.
    first_deal_share: float = 0.4  # That deal may take this share of the work. Moves that do not fit are not tried.
    turns_work: int = 20_000  # Allowed for playing out the rest of every move's turn, before they copy the best one.

    # How a game is dealt and judged.
    belief_doubt: float = 0.02  # Softens the belief, so that no card is quite sure to be in a hand or out of it.
    stocks: int = 3  # The critic sees the next draws, so it judges a rollout's end with so many cuts of the stock.
    win_deals: int = 32  # The margin of a certain win is its mean over so many deals.
    chance_version: int = 1  # The version of the network that gives the chance of winning from the scores.

    # What is usual in an even match, in chance of winning. These shrink as the match is decided.
    usual_spread: float = 0.033  # The standard deviation of the difference between two moves on one deal.
    spread_deals: int = 2  # Beside a move's measured spread, the usual one counts as so many deals.
    point_worth: float = 0.0016  # What one point of the round's margin is worth.
    least_stake: float = 0.02  # The least share to which these shrink, so that points still tell moves apart.

    # How far the policy is trusted. The first three are shares of a move's spread, since a move that changes more can
    # also be more wrong. They are fitted to longer rollouts with the true hands, in the champion's self-play.
    score_worth: float = 0.024  # What one point of the policy's score stands for.
    score_doubt: float = 0.13  # How far a move's true value usually is from what its score stands for.
    critic_doubt: float = 0.1  # The critic's error, which more deals do not remove.
    surprise_errors: float = 2.5  # If the rollouts are more standard errors from the score, the score counts less.


DEFAULT_PARAMS = SearchParams()
