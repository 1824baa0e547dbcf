"""Sizes work by how long it takes."""


class Pace:
    """How many items fit into a given time. It drops at once and rises by steps. Results never depend on it."""

    def __init__(self, seconds: float, most: int, growth: float, first: int = 1) -> None:
        self._fitting = float(first)
        self._seconds = seconds
        self._most = most
        self._growth = growth

    @property
    def size(self) -> int:
        return max(int(self._fitting), 1)

    def note(self, items: int, seconds: float) -> None:
        self._fitting = min(items * self._seconds / max(seconds, 1e-9), self._growth * self._fitting, self._most)
