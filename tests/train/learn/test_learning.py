"""The learners learn, and their arithmetic is right."""

import numpy as np
import pytest
import torch

from rummy500.agents import load_agent
from rummy500.agents.features.v1.race import CHANCE_SCALE, CHANCE_VALUE
from rummy500.agents.features.v1.state import STATE_NAMES
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.weights import Design, champion_weights, load_weights
from rummy500.env import Rules
from rummy500.env.batch import mover_views
from rummy500.env.engine.cards import JOKER
from rummy500.eval import evaluate
from rummy500.train import train
from rummy500.train.collect.experience import Decisions, lambda_returns
from rummy500.train.collect.games import Table
from rummy500.train.learn.belief import _bits, _copies, belief_loss, examples_from
from rummy500.train.learn.learners import _best_of_each
from rummy500.train.learn.networks import Model, log_softmax

QUICK = {"games": 256, "minibatches": 32, "judge": "random", "judge_matches": 8, "quiet": True, "threads": 1}


@pytest.mark.parametrize(
    ("settings", "opponent"),
    [
        ({"learner": "ppo", "decisions": 250_000}, "let"),
        ({"learner": "dmc", "decisions": 300_000}, "let"),
        ({"learner": "rollouts", "decisions": 60_000, "opponents": "let"}, "random"),
        ({"network": "plain", "decisions": 250_000}, "random"),
    ],
    ids=["ppo", "dmc", "rollouts", "plain"],
)
def test_training_learns(tmp_path, settings, opponent):
    train(tmp_path / "before", **QUICK, **settings | {"decisions": 1, "learning_rate": 1e-8})
    train(tmp_path / "after", **QUICK, **settings)
    before, after = (
        evaluate(tmp_path / name / "last.safetensors", opponent, matches=200, seed=1) for name in ("before", "after")
    )
    assert after.ci95[0] > max(before.ci95[1], 0.5)


def test_the_belief_learns_under_mixed_tables_and_opponents(tmp_path):
    tables = [
        {"preset": "danish", "share": 3},
        {"preset": "pagat", "players": 5},
        {"preset": "wikibooks", "players": 8},
    ]
    mix = {"opponents": "self,past,svaer=3", "tables": tables, "belief": True, "win_weight": 1}
    train(tmp_path, **QUICK, **mix, decisions=60_000)
    weights, table = load_weights(tmp_path / "last.safetensors"), played_table(Rules(), 40)
    assert [rules.players for rules in weights.rules] == [2, 5, 8]
    model, examples = (
        Model(weights.design, weights.rules, torch.device("cpu")),
        examples_from(table.games, table.deciding),
    )
    even = belief_loss(model, examples)
    model.load(weights)
    assert belief_loss(model, examples) < even


def played_table(rules, steps, on_step=None):
    table, agent = Table(0, rules, 200, {"self": 1}, seed=4), load_agent("svaer", 0)
    for _ in range(steps):
        table.prepare({}, None)
        views = mover_views(table.games, table.deciding)
        ended = table.step(agent._choose(views, agent._streams.repeat(len(views))))
        if on_step:
            on_step(table, *ended)
    table.prepare({}, None)
    return table


def test_a_matchs_chance_rewards_add_up_to_its_result():
    gained, results = np.zeros((200, 3)), []

    def add(table, episodes, rewards):
        gained[episodes // 8 % 200, episodes % 8] += rewards[:, CHANCE_VALUE] / CHANCE_SCALE
        for game in np.flatnonzero(table._out.done):
            results.append(sorted(gained[game]))
            gained[game] = 0

    played_table(Rules.preset("danish", 3, target=150), 200, add)
    assert len(results) > 100
    assert np.allclose(results, [-1 / 3, -1 / 3, 2 / 3], atol=1e-5)


@pytest.mark.parametrize("network", ["scorer", "plain"])
def test_compiled_play_agrees_with_torch(network):
    torch.manual_seed(0)
    rules = Rules.preset("danish", 3)
    model = Model(Design(network, 37, 3, 8), (rules,), torch.device("cpu"))
    model._half = False
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    table, weights = played_table(rules, 30), model.weights()
    decisions = table.prepare({}, weights.net("belief") if network == "scorer" else None)
    scores, agent = model(decisions)[0].detach().numpy(), trained_agent(weights)
    chosen = agent._choose(mover_views(table.games, table.deciding), agent._streams)
    of_chosen = scores[decisions.actions == np.repeat(chosen, decisions.counts)]
    assert of_chosen == pytest.approx(scores[decisions.offsets + _best_of_each(scores, decisions)], abs=1e-3)


def test_the_compiled_belief_agrees_with_torch():
    weights, table = champion_weights(), played_table(Rules(), 40)
    model, examples = (
        Model(weights.design, weights.rules, torch.device("cpu")),
        examples_from(table.games, table.deciding),
    )
    model.load(weights)
    clues, unseen = torch.tensor(_bits(examples.clues)).transpose(1, 2).float(), _copies(examples.cards[:, :3])
    expected = model.belief_logits(torch.tensor(examples.contexts), clues).sigmoid().detach().numpy() * unseen
    expected *= _copies(examples.cards[:, 3:]).sum(axis=1, keepdims=True) / expected.sum(axis=1, keepdims=True)
    state = table.prepare({}, weights.net("belief")).state
    jokers = state[:, STATE_NAMES.index("next_jokers")]
    assert jokers[jokers < 1] == pytest.approx(expected[jokers < 1, JOKER], abs=1e-3)
    assert jokers[jokers < 1].max() > 0.1


def test_log_softmax_is_taken_over_each_decision():
    scores = torch.tensor([1.0, 2.0, 300.0, -1.0, 299.0])
    expected = torch.cat([scores[:2].log_softmax(0), scores[2:].log_softmax(0)])
    assert torch.allclose(log_softmax(scores, torch.tensor([0, 0, 1, 1, 1]), 2), expected)


@pytest.mark.parametrize(
    ("smoothing", "returns", "ready"), [(0.5, [6.5, 4, 10, 4], [1, 1, 1, 0]), (1.0, [10, 4, 10, 4], [1, 0, 1, 0])]
)
def test_returns_follow_each_seat(smoothing, returns, ready):
    values = np.array([[1, 1], [2, 2], [3, 3], [4, 4]], np.float32)
    decisions = Decisions(*[None] * len(Decisions._fields))._replace(episode=np.array([8, 9, 8, 9]), values=values)
    found, known = lambda_returns(decisions, np.array([17, 8]), np.array([[-5, -5], [10, 10]]), smoothing)
    assert (found[:, 0].tolist(), known.tolist()) == (returns, ready)
