"""Our baselines beside the results published for the Danish browser game whose levels they reconstruct."""

from typing import NamedTuple

from rummy500.env.errors import checked_seed
from rummy500.env.rules import Rules
from rummy500.eval.evaluation import contests_against, play_contests
from rummy500.eval.result import Result


class Target(NamedTuple):
    label: str
    agent: str
    opponent: str
    players: int
    published: float
    allowed: tuple[float, float]


TARGETS = (
    Target("Svær against Let", "svaer", "let", 2, 0.86, (0.83, 0.89)),
    Target("Svær against Mellem", "svaer", "mellem", 2, 0.64, (0.61, 0.67)),
    Target("Mellem against Let", "mellem", "let", 2, 0.78, (0.75, 0.81)),
    Target("Svær against Svær", "svaer", "svaer", 2, 0.51, (0.47, 0.53)),
    Target("Svær against three Let", "svaer", "let", 4, 0.89, (0.84, 0.94)),
    Target("Svær against three Mellem", "svaer", "mellem", 4, 0.35, (0.30, 0.40)),
)
ROUNDS_LABEL = "Rounds in a two-player match"
PUBLISHED_ROUNDS = 7.0
ALLOWED_ROUNDS = (6.0, 8.0)


class Check(NamedTuple):
    label: str
    published: float
    allowed: tuple[float, float]
    ours: float
    result: Result | None  # None for the rounds, which are the mean of the two-player rows.

    @property
    def within(self) -> bool:
        return self.allowed[0] <= self.ours <= self.allowed[1]


def calibrate(
    *, matches: int = 10_000, seed: int | None = 2026, threads: int | None = None, progress: bool = False
) -> list[Check]:
    """Play each published pairing. A check has `label`, `published`, `allowed`, `ours`, `within` and `result`."""
    seed = checked_seed(seed)
    contests = []
    for target in TARGETS:
        rules = Rules.preset("danish", target.players)
        contests += contests_against(target.agent, [target.opponent], rules, matches, seed)
    return checks_of(play_contests(contests, threads, progress))


def checks_of(results: list[Result]) -> list[Check]:
    """The checks for the results of the first targets."""
    checks = [Check(t.label, t.published, t.allowed, r.win_rate, r) for t, r in zip(TARGETS, results, strict=False)]
    duels = [result for result in results if result.rules.players == 2]
    rounds = sum(result._rounds for result in duels) / sum(result.matches for result in duels)
    return [*checks, Check(ROUNDS_LABEL, PUBLISHED_ROUNDS, ALLOWED_ROUNDS, rounds, None)]
