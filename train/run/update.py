"""One update: play, then take gradient steps on what was played."""

import math

import numpy as np
import torch

from rummy500.agents.adapter import Adapter
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import TrainedAgent, trained_agent
from rummy500.agents.trained.torch_policy import users_policy
from rummy500.agents.trained.weights import Weights
from rummy500.env import Rummy500Error
from rummy500.env.support.threads import Pool
from rummy500.eval.arena.seating import seated
from rummy500.train.collect.games import Opponent, TrainingGames, shards
from rummy500.train.collect.selfplay import Collector, Experience, interleaved
from rummy500.train.learn.checked import CheckedLearner
from rummy500.train.learn.devices import use_threads
from rummy500.train.learn.fitting import Fitter
from rummy500.train.learn.metrics import DIAGNOSTICS, Metrics
from rummy500.train.learn.model import Model
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import PAST, SELF, Config
from rummy500.train.run.group import Group
from rummy500.train.run.user_code import UserCode
from rummy500.train.stopping import StopRequest

_FINAL_RATE = 0.02  # As a part of the first.
_WARM_UPDATES = 4
_PAST_EVERY = 50
_PAST_KEPT = 12
_SEED_LIMIT = 2**32  # Of those for a user's class.


def load_opponents(config: Config, code: UserCode, seed: int) -> dict[str, Adapter]:
    adapters = {}
    for name in config.opponents:
        if name not in (SELF, PAST):
            adapters[name] = seated(code.agent(name), config.tables[0], seed, code.network)
            for rules in config.tables:
                adapters[name].check_rules(rules)
    return adapters


def agent_of(weights: Weights, code: UserCode) -> TrainedAgent:
    policy = users_policy(weights, code.network) if code.network else None
    agent = trained_agent(Networks(weights, policy), seed=0)
    agent.name = weights.design.network
    return agent


class Updater:
    """The live side of a checkpoint: its model, optimizer and games."""

    def __init__(
        self, state: Checkpoint, code: UserCode, group: Group, device: torch.device, threads: int, stop: StopRequest
    ) -> None:
        self.state = state
        self._settings = state.config.settings
        self._code = code
        self._group = group
        self._stop = stop
        rng = self._rng()
        seed = int(rng.integers(2**63))
        with code.seeded(state.config, seed):
            self.model = Model(state.config.design, state.config.tables, code.network, seed)
            self.model.load(state.weights)
            self.model.move_to(device)
            self._learner = CheckedLearner(self._settings, code.learner)
            self._learner.load_state(state.learner)
            self._learner.move_to(device)
            average = group.average_gradients
            self._fitter = Fitter(self.model, self._learner, self._settings, average, self._may_cut_short)
            self._fitter.load_optimizer_state(state.optimizer)
            self._opponents = load_opponents(state.config, code, int(rng.integers(_SEED_LIMIT)))
        if PAST in state.config.opponents:
            self._opponents[PAST] = Adapter(agent_of(state.weights, code))
        self._threads = threads
        self._pool = Pool(threads, "rummy500-train")
        self._collectors = self._make_collectors(rng)

    @property
    def _plays_on_threads(self) -> bool:
        """A user's code is only ever called from the calling thread."""
        ours = not self.model.design.custom and self._learner.built_in and not self._code.reward
        return self._threads > 1 and ours and all(adapter.thread_safe for adapter in self._opponents.values())

    @property
    def _fits_on_threads(self) -> bool:
        """For small networks two threads with a network each do more than two that share every product."""
        alone = self._group.size == 1 and self.model.device.type == "cpu"
        return self._threads > 1 and alone and self.model.plays_compiled and self.model.critic is not None

    def _make_collectors(self, rng: np.random.Generator) -> list[Collector]:
        config = self.state.config
        threads = self._threads if self._plays_on_threads else 1
        adapters = [self._opponents.get(name) for name in config.opponents]
        learner = self._learner
        collectors = []
        for table, sizes in shards(self._settings.games, [*config.shares], [*config.opponents.values()], threads):
            opponents = list(map(Opponent, adapters, sizes))
            seed = int(rng.integers(2**63))
            games = TrainingGames(config.tables[table], opponents, seed, self._stop.event, self._code.reward)
            collectors.append(Collector(games, self._settings, learner.gae_lambda, with_views=not learner.built_in))
        return collectors

    def close(self) -> None:
        self._stop.event.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def sync(self) -> None:
        """Bring the checkpoint up to date with the model and the optimizer."""
        self._group.average(buffer for buffer in self.model.buffers() if buffer.is_floating_point())
        self.state.weights = self.model.weights()
        self.state.optimizer = self._fitter.optimizer_state()
        self.state.learner = self._learner.state()

    def update(self) -> Metrics:
        """Returns the update's metrics. A request to stop while the games are played changes nothing."""
        state = self.state
        rng = self._rng()
        experience = Experience([], [])
        with self._code.seeded(state.config, int(rng.integers(2**63))):
            self._choose_past_self(rng)
            with self._stop.interruptible():
                experience = self._collect(rng)
            count = sum(map(len, experience.batches))
            total, short, stopped = self._group.total(
                count, count < self._settings.minibatches, self._stop.event.is_set()
            )
            if stopped:
                return {}
            metrics = dict.fromkeys(DIAGNOSTICS, math.nan) | ({} if short else self._fit(experience, rng))
        state.updates += 1
        state.decisions += int(total)
        return metrics

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, self._group.rank, self.state.updates])

    def _may_cut_short(self) -> bool:
        """Several processes must take the same number of steps."""
        return self._group.size == 1 and self._stop.event.is_set()

    def _choose_past_self(self, rng: np.random.Generator) -> None:
        state = self.state
        if PAST in self._opponents:
            if state.updates % _PAST_EVERY == 0 or not state.past:
                state.past = [*state.past, self.model.weights()][-_PAST_KEPT:]
            self._opponents[PAST].agent = agent_of(state.past[rng.integers(len(state.past))], self._code)

    def _collect(self, rng: np.random.Generator) -> Experience:
        networks = self.model.networks()
        threads = self._threads
        if self._plays_on_threads:
            threads = max(threads // len(self._collectors), 1)

        def collect(collector: Collector, own_rng: np.random.Generator) -> Experience:
            use_threads(threads)
            return collector.collect(networks, self._learner.choose, own_rng)

        each = self._pool.map if self._plays_on_threads else map
        return interleaved(list(each(collect, self._collectors, rng.spawn(len(self._collectors)))))

    def _fit(self, experience: Experience, rng: np.random.Generator) -> Metrics:
        state = self.state
        rate = self._settings.learning_rate * (1 - (1 - _FINAL_RATE) * state.progress)
        rate *= min((state.updates + 1) / _WARM_UPDATES, 1)
        use_threads(self._threads // 2 if self._fits_on_threads else self._threads)
        metrics = self._fitter.fit(experience, rate, state.progress, rng, self._pool if self._fits_on_threads else None)
        whole = all(parameter.isfinite().all() for parameter in self.model.parameters())
        loss = sum(value for name, value in metrics.items() if name.startswith("loss/"))
        if self._group.total(not whole or not math.isfinite(loss))[0]:
            raise Rummy500Error(
                f"The training of the network {self.model.name} by the {self._learner.title} diverged to NaN or "
                "infinity; its last checkpoint is kept. Try a lower learning_rate."
            )
        return metrics
