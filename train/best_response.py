"""How exploitable an agent is: a best response is trained against it, chosen on some deals and measured on others."""

import copy
import json
import math
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rummy500.agents.names import CHAMPION, agent_name, named_weights, weights_name
from rummy500.agents.plugins import split_names
from rummy500.agents.trained.scorer import TrainedAgent
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS
from rummy500.env.engine.streams import derive_seeds
from rummy500.env.errors import Rummy500Error, checked_seed, whole_number
from rummy500.env.rules import Rules, RulesSource
from rummy500.env.support.files import StrPath, write_atomically
from rummy500.env.support.validation import validated
from rummy500.eval import EvaluationError, Interrupted, Result, evaluate
from rummy500.eval.arena.seating import AgentLike, seated
from rummy500.eval.evaluation import MAX_MATCHES, USUAL_MATCHES
from rummy500.eval.reports.export import json_text
from rummy500.eval.table_rules import table_rules
from rummy500.train.api import train
from rummy500.train.run import folder as run_folder
from rummy500.train.settings import Settings

REPORT = "exploit.json"  # In the run's folder.

# The weights are already strong, so the steps are small. The reward is mostly the chance of winning, as the figure is.
_FINE_TUNING = {"learning_rate": 3e-4, "entropy": 0.01, "win_weight": 0.85, "gae_lambda": 0.8, "minibatches": 16}
_GAMES = 2048
_GAMES_IF_SLOW = 128  # A run cannot end within an update, so against a slow agent the updates must be small.

# Matches for each minute of training, which keeps the measuring in proportion to it.
_SEARCH_MATCHES_A_MINUTE = 50
_CURVE_MATCHES_A_MINUTE = 25
_FEWEST_MATCHES = 8
_MOST_SEARCH_MATCHES = 1000

# Branches of the seed. The reported matches take the seed itself, so that `eval` can repeat them.
_TRAINING, _TRIALS = range(1 << 41, (1 << 41) + 2)


@dataclass(frozen=True)
class Exploitation:
    """What `exploit` found. A better response may exist, so `result` is a lower bound on what the agent can lose."""

    result: Result  # The chosen response against the agent, on fresh deals.
    trials: list[Result]  # Every candidate, on the deals that chose among them. The best of these is flattered.
    curve: list[dict[str, float]]  # The learning curve, as `train` returns it.
    folder: Path  # The training run's.

    def to_json(self) -> str:
        """As `eval` writes it, with the `trials`, the `curve` and the `folder` added."""
        more = {"trials": [trial.to_dict() for trial in self.trials], "curve": self.curve, "folder": str(self.folder)}
        return json.dumps(json.loads(json_text([self.result])) | more, indent=2) + "\n"


class _Candidate(NamedTuple):
    name: str
    matches: int  # That it plays for the report, if it is chosen.
    trial: Result

    @property
    def likely_bound(self) -> float:
        """The lower end of its reported interval, if it wins as in its trial. Fewer matches prove less."""
        reach = self.trial.win_rate - self.trial.ci95[0]
        return self.trial.win_rate - reach * math.sqrt(self.trial.matches / self.matches)


def exploit(
    agent: AgentLike,
    *,
    minutes: float = 10.0,
    out: StrPath | None = None,
    resume: bool = False,
    init: StrPath | None = None,
    rules: RulesSource | None = None,
    players: int | None = None,
    matches: int | None = None,
    search_matches: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    network: Any = None,
    progress: bool = False,
) -> Exploitation:
    """Train a response to the agent for some `minutes`, and measure the best that was found on fresh deals.

    The candidates are the starting weights, the trained ones, and search on the better of those. The start is `init`,
    or else whichever of the champion's weights and the agent's own does better. The chosen one plays `matches`, or
    `search_matches` if it is search, which 0 leaves out. The run is kept in the folder `out`. Ctrl-C saves it and
    raises a `KeyboardInterrupt`, and the same call with `resume` goes on.
    """
    if resume and out is None:
        raise Rummy500Error("--resume needs --out, the folder of the run to go on with.")
    minutes = validated(Settings, {"minutes": minutes}).minutes
    folder = new_folder() if out is None else Path(out)
    chosen_rules = table_rules([agent], [], rules, {"players": players}, announce=progress)
    target = _Target(agent, chosen_rules, checked_seed(seed), threads, network, progress)
    matches, search_matches = _match_counts(matches, search_matches, minutes, target.slow)
    starts = [_resumed_start(folder, init)] if resume else _starts(target.agent, init)
    if not resume and folder.is_dir():  # Now, and not after the first trials.
        run_folder.require_empty(folder)

    candidates = [target.trial(name, matches) for name in starts]
    settings = {} if resume else target.settings(_strongest(candidates).name, minutes)
    curve = target.train_against(folder, resume, minutes, settings)
    candidates.append(target.trial(agent_name(folder), matches))
    if search_matches:
        candidates.append(target.trial(f"search:{DEFAULT_ROLLOUTS}:{_strongest(candidates).name}", search_matches))

    result = target.measure(max(candidates, key=lambda candidate: candidate.likely_bound))
    found = Exploitation(result, [candidate.trial for candidate in candidates], curve, folder)
    try:
        write_atomically(folder / REPORT, found.to_json())
    except Rummy500Error as error:  # A full disk must not cost the figure too.
        print(error, file=sys.stderr)
    return found


def new_folder() -> Path:
    return Path(time.strftime("runs/exploit-%Y%m%d-%H%M%S"))


def _strongest(candidates: list[_Candidate]) -> _Candidate:
    return max(candidates, key=lambda candidate: candidate.trial.win_rate)


def _in_proportion(minutes: float, a_minute: int, most: int) -> int:
    return min(max(round(minutes * a_minute), _FEWEST_MATCHES), most)


def _match_counts(matches: int | None, search_matches: int | None, minutes: float, slow: bool) -> tuple[int, int]:
    """For a response without search and with it. Against a slow agent, every match costs as much as one of search."""
    if matches is None:
        matches = _in_proportion(minutes, _SEARCH_MATCHES_A_MINUTE, _MOST_SEARCH_MATCHES) if slow else USUAL_MATCHES
    matches = whole_number("matches", matches, 1, MAX_MATCHES)
    if search_matches is None:
        search_matches = _in_proportion(minutes, _SEARCH_MATCHES_A_MINUTE, min(matches, _MOST_SEARCH_MATCHES))
    return matches, whole_number("search_matches", search_matches, 0, MAX_MATCHES)


def _starts(agent: AgentLike, init: StrPath | None) -> list[str]:
    """The names of the weights that training may start from."""
    if init is not None:
        if named_weights(agent_name(init)).design.custom:
            raise Rummy500Error(f"A response cannot start from {init}, whose network is your own. Leave out --init.")
        return [agent_name(init)]
    starts = [agent_name(CHAMPION)]
    if isinstance(agent, TrainedAgent) and agent.networks.compiled and (own := weights_name(agent.name)):
        starts.append(own)
    return list(dict.fromkeys(starts))


def _resumed_start(folder: Path, init: StrPath | None) -> str:
    with run_folder.claimed(folder, resume=True):
        start = run_folder.read_checkpoint(folder).config.settings.init
    if not start:
        raise Rummy500Error(f"The run in {folder} was not begun by exploit. Choose another --out.")
    if init is not None and agent_name(init) != start:
        raise Rummy500Error(f"The run in {folder} started from {start}, and not from {init}. Leave out --init.")
    return start


class _Target:
    """The agent that is to be exploited, and all that is played against it."""

    def __init__(
        self, agent: AgentLike, rules: Rules, seed: int, threads: int | None, network: Any, progress: bool
    ) -> None:
        self._adapter = seated(agent, rules, 0, network)
        # A user's class stays a name, so that it is made anew for each pairing, as in `eval`.
        self.agent: AgentLike = self._adapter.agent if self._adapter.built_in else agent
        self._rules = rules
        self._seed = seed
        self._threads = threads
        self._progress = progress

    @property
    def slow(self) -> bool:
        return self._adapter.slow

    def settings(self, start: str, minutes: float) -> dict[str, Any]:
        """Those of a new run. A user's agent may be slow too, for all that we know."""
        quick = self._adapter.built_in and not self.slow
        curve_matches = _FEWEST_MATCHES if self.slow else Settings.judge_matches
        return _FINE_TUNING | {
            "init": start,
            "games": _GAMES if quick else _GAMES_IF_SLOW,
            "judge_matches": _in_proportion(minutes, _CURVE_MATCHES_A_MINUTE, curve_matches),
        }

    def train_against(
        self, folder: Path, resume: bool, minutes: float, settings: dict[str, Any]
    ) -> list[dict[str, float]]:
        self._say(f"Training a response for {minutes:g} min in {folder}. Ctrl-C saves and stops.")
        opponent = _fit_for_settings(self.agent)
        return train(
            folder,
            resume=resume,
            minutes=minutes,
            opponents=[opponent],
            judge=opponent,
            rules=self._rules,
            seed=self._branch(_TRAINING) >> 1,  # A run's seed has 63 bits.
            threads=self._threads,
            quiet=True,
            on_update=self._say_measurement,
            **settings,
        )

    def trial(self, name: str, matches: int) -> _Candidate:
        """Half of the matches that a report would have, on the deals that only choose."""
        try:
            result = self._play(name, math.ceil(matches / 2), self._branch(_TRIALS))
        except (Interrupted, EvaluationError) as stop:
            stop.results = []  # They must not pass for the reported figure.
            raise
        self._say(f"Trial: {name} wins {result.win_rate:.1%} of {result.matches:,} matches.")
        return _Candidate(name, matches, result)

    def measure(self, chosen: _Candidate) -> Result:
        self._say(f"Measuring {chosen.name} on fresh deals.")
        return self._play(chosen.name, chosen.matches, self._seed)

    def _play(self, name: str, matches: int, seed: int) -> Result:
        options: dict[str, Any] = {"rules": self._rules, "threads": self._threads, "progress": self._progress}
        return evaluate(name, self.agent, matches=matches, seed=seed, **options)

    def _branch(self, branch: int) -> int:
        return int(derive_seeds(self._seed, 1, branch)[0])

    def _say_measurement(self, metrics: dict[str, float]) -> None:
        if "win_rate" in metrics:
            trained = f"{metrics['seconds'] / 60:6.1f} min  {metrics['decisions'] / 1e6:7.2f} M decisions"
            self._say(f"{trained}  wins {metrics['win_rate']:.1%}")

    def _say(self, text: str) -> None:
        if self._progress:
            print(text, file=sys.stderr, flush=True)


def _fit_for_settings(agent: AgentLike) -> AgentLike:
    """A run's `opponents` are text in which `,` and `=` have a meaning, but a path like `runs/lr=0.1` has them."""
    if not isinstance(agent, TrainedAgent):
        return agent
    renamed = copy.copy(agent)
    for separator in ",=":
        renamed.name = "_".join(split_names(renamed.name, separator))
    return renamed
