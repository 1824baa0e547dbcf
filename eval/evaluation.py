"""Measures agents against each other."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rummy500.agents.text.agent import TextCounts
from rummy500.env.errors import Rummy500Error, checked_seed, whole_number
from rummy500.env.rules import Rules, RulesSource
from rummy500.env.support.files import StrPath
from rummy500.env.support.threads import MAX_THREADS
from rummy500.eval.arena.seating import AgentLike, Opponents, name_of
from rummy500.eval.errors import EvaluationError, Interrupted
from rummy500.eval.matches.pairing import Pairing, Played, Side, agent_seed
from rummy500.eval.matches.recording import Recorder
from rummy500.eval.matches.schedule import MAX_CONCURRENCY, available_cores, played_batches
from rummy500.eval.matches.tally import AGENT, OPPONENT, TALLY
from rummy500.eval.matches.text_counts import no_text_counts
from rummy500.eval.progress import progress_report
from rummy500.eval.result import Result
from rummy500.eval.stats.sequential import SequentialTest
from rummy500.eval.table_rules import table_rules

MAX_MATCHES = 1_000_000
USUAL_MATCHES = 2000
SEQUENTIAL_MATCHES = 40_000


def evaluate(
    agent: AgentLike,
    opponent: Opponents = "svaer",
    *,
    rules: RulesSource | None = None,
    players: int | None = None,
    matches: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    concurrency: int = 1,
    sprt: bool = False,
    record: StrPath | None = None,
    progress: bool = False,
) -> Result:
    """Play duplicate matches, with the agent in each seat in turn and the opponent in all the others.

    Without `rules`, a trained agent of your own on either side brings the rules that it was trained on, and otherwise
    the game is Danish. A list of opponents has one for each other seat, in turn after the agent.

    `matches` (2,000) is rounded up to whole deals. With `sprt` it is the most to play (40,000), and play stops once
    the result has a `verdict`. `record` is a folder for a record of each match. `threads` (all cores) does not change
    the result. Ctrl-C raises `Interrupted` and a failing agent `EvaluationError`, both with the `results` so far.

    `concurrency` is for slow agents of your own, such as a `TextAgent`. That many matches are played at a time, on
    the same deals, and your agents are then called from as many threads.
    """
    chosen = table_rules([agent], [opponent], rules, {"players": players}, announce=progress)
    contests = contests_against(agent, [opponent], chosen, matches, seed, sprt, record)
    return play_contests(contests, threads, progress, concurrency)[0]


class Contest:
    """The matches of one pairing, from the first to the result. Making one checks its settings and plays nothing."""

    def __init__(
        self,
        sides: tuple[Side, Side],
        rules: Rules,
        matches: int | None,
        seed: int,
        sprt: bool = False,
        record: StrPath | None = None,
    ) -> None:
        usual = SEQUENTIAL_MATCHES if sprt else USUAL_MATCHES
        matches = usual if matches is None else whole_number("matches", matches, 1, MAX_MATCHES)
        self.matches = matches + -matches % rules.players
        self._players = rules.players
        self._pairing = Pairing(*sides, rules, seed, keep_moves=record is not None)
        self.recorder = None if record is None else Recorder(record, self._pairing)
        self._test = SequentialTest(rules.players) if sprt else None
        self._tallies = np.zeros(self.matches, TALLY)
        self._text_counts = no_text_counts(self.matches)
        self._done = 0
        self._complete = False
        self.label = " against ".join(side.name for side in sides)

    def play(self, threads: int, concurrency: int, report: Callable[[int], None]) -> None:
        report(0)
        for side in self._pairing.sides:
            side.start_afresh()
        with contextlib.closing(played_batches(self._pairing, self.matches, threads, concurrency)) as batches:
            for played in batches:
                decided = self._add(played)
                if self.recorder:
                    self.recorder.write(played, self._done)
                report(self._done)
                if decided:
                    break
        self._complete = True

    def _add(self, played: Played) -> bool:
        """True if the sequential test has its verdict."""
        self._tallies[played.matches.start : played.matches.stop] = played.tallies
        self._text_counts[played.matches.start : played.matches.stop] = played.text_counts
        self._done = played.matches.stop
        if self._test is None:
            return False
        wins = self._deals()[self._test.deals :]["sides"]["wins"]
        shares = np.where(wins.any(axis=2), wins[..., AGENT], 1 / self._players)  # A cut-off match favours nobody.
        if not self._test.update(shares.mean(axis=1)):
            return False
        self._done = self._test.deals * self._players
        return True

    def _deals(self) -> np.ndarray:
        return self._tallies[: self._done - self._done % self._players].reshape(-1, self._players)

    def results(self) -> list[Result]:
        """The result of the whole deals so far, if there are any."""
        pairing = self._pairing
        deals = self._deals()
        verdict = self._test.verdict if self._test else None
        agent, opponent = pairing.sides
        result = Result(
            agent.name,
            opponent.name,
            pairing.rules,
            pairing.seed,
            deals,
            verdict,
            self._complete,
            weights=agent.weights,
            opponent_weights=opponent.weights,
            text_counts=self._text_counts_of(AGENT, deals.size),
            opponent_text_counts=self._text_counts_of(OPPONENT, deals.size),
        )
        return [result] if len(deals) else []

    def _text_counts_of(self, side: int, matches: int) -> TextCounts | None:
        if not self._pairing.sides[side].has_text_agent:
            return None
        return TextCounts(*self._text_counts[:matches, side].sum(axis=0, dtype=np.int64).tolist())


def contests_against(
    agent: AgentLike,
    opponents: Sequence[Opponents],
    rules: Rules,
    matches: int | None,
    seed: int | None,
    sprt: bool = False,
    record: StrPath | None = None,
    network: Any = None,
) -> list[Contest]:
    seed = checked_seed(seed)
    own = Side(agent, rules, agent_seed(seed, 0), name_of(agent), network)
    others = [Side(opponent, rules, agent_seed(seed, 1), network=network) for opponent in opponents]
    return [Contest((own, other), rules, matches, seed, sprt, record) for other in others]


def play_contests(
    contests: Sequence[Contest], threads: int | None, progress: bool, concurrency: int = 1
) -> list[Result]:
    concurrency = whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)
    threads = available_cores() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    stems = [contest.recorder.stem.lower() for contest in contests if contest.recorder]
    if len(set(stems)) < len(stems):
        raise Rummy500Error("The records of two opponents would get the same file names. Record them in two runs.")

    def results() -> list[Result]:
        return [result for contest in contests for result in contest.results()]

    try:
        _play_in_turn(contests, threads, concurrency, progress)
    except KeyboardInterrupt:
        raise Interrupted(results()) from None
    except EvaluationError as error:
        error.results = results()
        raise
    except Rummy500Error as error:
        failure = EvaluationError(str(error))
        failure.results = results()
        raise failure from error
    return results()


def _play_in_turn(contests: Sequence[Contest], threads: int, concurrency: int, progress: bool) -> None:
    with progress_report(progress, sum(contest.matches for contest in contests)) as report:
        earlier = 0
        for contest in contests:
            contest.play(threads, concurrency, lambda done: report(contest.label, earlier + done))  # noqa: B023 (at once)
            earlier += contest.matches
