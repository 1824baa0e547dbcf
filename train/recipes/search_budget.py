"""Measures what search gains over the champion at each budget. Usage: python search_budget.py MATCHES

Few moves differ, so it would take tens of thousands of matches to tell two budgets apart. Instead, every budget is
asked in the champion's own matches, and the champion's advice, on other deals, values each move that differs.
"""

import sys
import time

import numpy as np

from rummy500.agents import load_agent
from rummy500.env import Game, Rules
from rummy500.eval.stats.intervals import Z

BUDGETS = (32, 64, 128, 256, 512)


def main(matches: int) -> None:
    champion = load_agent("champion")
    searches = [load_agent(f"search:{budget}", seed=1) for budget in BUDGETS]
    gained = np.zeros((matches, len(BUDGETS)))
    seconds = np.zeros(len(BUDGETS))
    for seed in range(matches):
        game = Game(Rules(), seed)
        while not game.over:
            view = game.view()
            usual = champion.act(view)
            actions = []
            for place, search in enumerate(searches):
                start = time.process_time()
                actions.append(search.act(view))
                seconds[place] += time.process_time() - start
            if set(actions) != {usual}:
                values = champion.advise(view).values
                gained[seed] += [values[action] - values[usual] for action in actions]
            game.apply(usual)
    points = 100 * gained / game.rules.players
    for budget, gains, spent in zip(BUDGETS, points.T, seconds, strict=True):
        error = Z * gains.std(ddof=1) / np.sqrt(matches)
        print(
            f"{budget}: {gains.mean():+.1f} ± {error:.1f} points of chance a match, {spent / seconds[0]:.1f}× the time"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]))
