"""Other libraries' own PettingZoo adapters. `make integrations` installs the libraries and runs these."""

import numpy as np
import pytest

from rummy500.env import env
from rummy500.train import moves_env

REASON = "make integrations runs this"


@pytest.fixture(params=[env, moves_env])
def table(request):
    return request.param(players=3, episode="round", reward="points")


def test_torchrl(table):
    envs = pytest.importorskip("torchrl.envs", reason=REASON)
    wrapped = envs.PettingZooWrapper(table, use_mask=True, categorical_actions=True, seed=0)
    rollout = wrapped.rollout(5000)
    assert rollout["next", "done"][-1].all()
    paid = [rollout["next", agent, "reward"].sum().item() for agent in table.possible_agents]
    assert paid == table.game.scores


def test_tianshou(table):
    wrapped = pytest.importorskip("tianshou.env", reason=REASON).PettingZooEnv(table)
    (seen, _), random, over = wrapped.reset(seed=0), np.random.default_rng(0), False
    while not over:
        seen, rewards, over, _, _ = wrapped.step(random.choice(np.flatnonzero(seen["mask"])))
    assert rewards == table.game.scores


def test_rllib(table):
    wrapped = pytest.importorskip("ray.rllib.env.wrappers.pettingzoo_env", reason=REASON).PettingZooEnv(table)
    (seen, _), random, over = wrapped.reset(seed=0), np.random.default_rng(0), {"__all__": False}
    while not over["__all__"]:
        actions = {agent: random.choice(np.flatnonzero(own["action_mask"])) for agent, own in seen.items()}
        seen, rewards, over, _, _ = wrapped.step(actions)
    assert [rewards[agent] for agent in table.possible_agents] == table.game.scores
