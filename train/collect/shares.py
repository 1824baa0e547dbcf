"""Shares a run's games out among its tables, opponents and threads."""

import numpy as np

_FEWEST_FOR_A_THREAD = 128  # With fewer games, a step is mostly Python's and threads only wait for each other.


def apportion(total: int, shares: list[float]) -> list[int]:
    """Whole numbers in these proportions that add up to `total`, each at least 1."""
    edges = np.rint(np.cumsum([0, *shares]) / sum(shares) * (total - len(shares)))
    return (np.diff(edges).astype(np.int64) + 1).tolist()


def shards(games: int, tables: list[float], opponents: list[float], threads: int) -> list[tuple[int, list[int]]]:
    """Sets of games that can be played apart, the largest first: each one's table, and its games for each opponent."""
    spare = len(opponents) - 1  # So that each table has a game against each.
    found = []
    for table, size in enumerate(apportion(games - len(tables) * spare, tables)):
        size += spare
        pieces = max(min(round(threads * size / games), size // max(_FEWEST_FOR_A_THREAD, len(opponents))), 1)
        found += [(table, apportion(piece, opponents)) for piece in apportion(size, [1] * pieces)]
    return sorted(found, key=lambda shard: -sum(shard[1]))
