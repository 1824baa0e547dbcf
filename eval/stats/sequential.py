"""A sequential test of which side is better, which may be looked at after every deal.

Each hypothesis about the agent's mean share of a deal is tested by betting against it. While it is true, the bets
are at best fair, so by Ville's inequality the wealth ever grows k-fold with a chance of at most 1/k. The wealth is
the probability ratio of a mixture SPRT, and the bound holds for any number of seats and any spread of the shares.
"""

import numpy as np

from rummy500.env.engine.state import Array

ERROR_RATE = 0.05
EVEN_WITHIN = 0.02
_STAKES = 0.8 / 2.0 ** np.arange(6)  # Of the wealth, on each deal. The result is the mean over these bettors.
_VERDICTS = ("better", "worse", "even")


class SequentialTest:
    """Equal sides are called different, and sides EVEN_WITHIN apart called even, at most ERROR_RATE of the time."""

    def __init__(self, players: int) -> None:
        self.verdict = "undecided"
        self.deals = 0
        # The hypotheses: no better than even, no worse, clearly worse, clearly better.
        self._means = 1 / players + np.array([0, 0, -EVEN_WITHIN, EVEN_WITHIN])
        self._worst = np.array([0, 1, 0, 1])  # The share that loses a bet's whole stake.
        self._needed = np.array([2, 2, 1, 1]) / ERROR_RATE
        self._log_wealth = np.zeros((1, len(self._means), len(_STAKES)))
        self._rejected = np.zeros(len(self._means), np.bool_)

    def update(self, shares: Array) -> bool:
        """Take further deals, up to the first that decides the test. True if one did."""
        if not len(shares):
            return False
        gains = (shares[:, None] - self._means) / (self._means - self._worst)
        log_wealth = np.concatenate([self._log_wealth, np.log1p(gains[..., None] * _STAKES)]).cumsum(axis=0)[1:]
        enough = np.logaddexp.reduce(log_wealth, axis=2) >= np.log(self._needed * len(_STAKES))
        rejected = np.logical_or.accumulate(enough) | self._rejected
        verdicts = np.stack([rejected[:, 0], rejected[:, 1], rejected[:, 2] & rejected[:, 3]], axis=1)
        if verdicts.any():
            deal, verdict = np.argwhere(verdicts)[0].tolist()
            self.verdict = _VERDICTS[verdict]
            self.deals = self.deals + deal + 1
            return True
        self._log_wealth = log_wealth[-1:]
        self._rejected = rejected[-1]
        self.deals = self.deals + len(shares)
        return False
