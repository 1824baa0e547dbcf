import pickle
import shutil
from collections import Counter

import numpy as np
import pytest

from rummy500.agents import Decisions, load_agent
from rummy500.agents.names import agent_name
from rummy500.agents.trained import weights
from rummy500.env import Game, Rummy500Error
from rummy500.eval import evaluate

MIXED = "champion-v2(temperature=1)"


def a_discard():
    game = Game(seed=3)
    game.apply(0)
    return game.view()


@pytest.mark.parametrize("temperature", [0.5, 1, 4])
def test_moves_are_drawn_from_the_softmax_at_the_temperature(temperature):
    view, agent = a_discard(), load_agent("champion", seed=1, temperature=temperature)
    policy = agent.policy(view)
    expected = np.array(list(policy.values())) ** (1 / temperature)
    counts = Counter(agent.act_decisions(Decisions.from_views([view]).take(np.zeros(4000, int))).tolist())
    assert len(counts) > 1
    assert [counts[action] / 4000 for action in policy] == pytest.approx(expected / expected.sum(), abs=0.03)


def test_the_seed_decides_the_draws_and_a_pickled_agent_goes_on_alike():
    def moves(agent):
        return [agent.act(a_discard()) for _ in range(20)]

    agent = load_agent("champion", seed=1, temperature=np.float32(5))
    assert moves(agent) == moves(load_agent("champion(temperature=5)", seed=1))
    assert moves(pickle.loads(pickle.dumps(agent))) == moves(agent)
    assert moves(agent) != moves(load_agent("champion", seed=2, temperature=5))


def test_a_result_does_not_depend_on_threads_or_on_recording(tmp_path):
    result = evaluate(MIXED, "svaer", matches=6, threads=1)
    assert result.agent == MIXED
    assert result == evaluate(load_agent(MIXED), "svaer", matches=6, threads=3, record=tmp_path)
    assert result.margin != evaluate("champion-v2", "svaer", matches=6).margin


def test_names():
    assert agent_name(" Champion-V2 ( Temperature = 1.00 ) ") == MIXED
    assert agent_name("champion-v2(temperature=0)") == load_agent("champion-v2", temperature=0).name == "champion-v2"
    assert agent_name("bots:Mine(temperature=1.0)") == "bots:Mine(temperature=1.0)"


def test_weights_with_a_temperature_keep_their_own_rules(tmp_path):
    own = weights.champion_weights()
    pagat = [rules for rules in own.rules if rules.name == "pagat"][:1]
    path = tmp_path / "own.safetensors"
    path.write_bytes(weights.Weights(own.design, tuple(pagat), own.tensors).to_bytes())
    assert evaluate(f"{path}(temperature=2)", "let", matches=1).rules == pagat[0]
    assert load_agent(shutil.copy(path, tmp_path / "own(temperature=2)")).temperature == 0


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("champion", {"temperature": -1}, "number from 0 to 1000"),
        ("champion", {"temperature": True}, "number from 0 to 1000"),
        ("champion(temperature=nan)", {}, "number from 0 to 1000"),
        ("champion(temperature=hot)", {}, "number from 0 to 1000"),
        ("champion(temperature=1)", {"temperature": 2}, "Give only one"),
        ("svaer(temperature=1)", {}, "takes no temperature"),
        ("search", {"temperature": 1}, "takes no temperature"),
        ("search:64:champion(temperature=1)", {}, "takes no temperature"),
    ],
)
def test_bad_temperatures(name, arguments, message):
    with pytest.raises(Rummy500Error, match=message):
        load_agent(name, **arguments)
