"""What a researcher can see of a run, and steer in it: metrics, callbacks, rewards, views and saved state."""

import csv
import functools
import math
import warnings

import numpy as np
import own_code
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rummy500.agents import Decisions, load_agent, move_features
from rummy500.agents.nets.tensor_file import checksum
from rummy500.agents.trained.weights import load_weights
from rummy500.env import Game, Rules, Rummy500Error
from rummy500.eval import evaluate
from rummy500.train import CardNet, save_weights, train
from rummy500.train.learn import fitting
from rummy500.train.learn.learners import PPO
from rummy500.train.learn.metrics import DIAGNOSTICS, trouble
from rummy500.train.run.folder import read_checkpoint

TINY = {"games": 32, "steps": 16, "minibatches": 2, "width": 8, "critic_width": 8, "judge": "let", "judge_matches": 8}
TINY |= {"house": {"max_rounds": 2}, "quiet": True}


def last_weights(folder):
    return checksum(load_weights(folder / "last.safetensors").tensors)


def metrics_csv(folder):
    with (folder / "metrics.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def softmaxes(scores, offsets):
    return [torch.tensor(each).double().softmax(0).numpy() for each in np.split(scores, offsets[1:-1])]


@pytest.mark.parametrize("network", ["scorer", "cards"])
def test_the_metrics_agree_with_a_plain_calculation(tmp_path, monkeypatch, network):
    steps = []
    norms = []

    class Watched(PPO):
        def losses(self, policy, batch, progress):
            with torch.no_grad():
                steps.append((batch, policy(batch).numpy()))
            return super().losses(policy, batch, progress)

    def clip(parameters, *arguments, clip=torch.nn.utils.clip_grad_norm_, **keywords):
        norms.append(math.sqrt(sum(float(p.grad.square().sum()) for p in parameters if p.grad is not None)))
        return clip(parameters, *arguments, **keywords)

    def check(metrics):
        entropies, ratios = [], []
        for batch, scores in steps:
            pairs = zip(softmaxes(batch.scores, batch.offsets), softmaxes(scores, batch.offsets), strict=True)
            for (old, new), choice in zip(pairs, batch.choice, strict=True):
                entropies.append(-(old * np.log(old)).sum())
                ratios.append(new[choice] / old[choice])
        ratios = np.array(ratios)
        returns, values = (np.concatenate([getattr(b, name)[:, 0] for b, _ in steps]) for name in ("returns", "values"))
        expected = {
            "entropy": np.mean(entropies),
            "approx_kl": np.mean(ratios - 1 - np.log(ratios)),
            "clip_fraction": np.mean(abs(ratios - 1) > 0.01),
            "explained_variance": 1 - np.var(returns - values) / np.var(returns),
            "grad_norm": np.mean(norms),
        }
        assert {name: metrics[name] for name in expected} == pytest.approx(expected, rel=0.03, abs=1e-5)
        seen.append(metrics)
        steps.clear()
        norms.clear()

    seen = []
    monkeypatch.setattr(fitting.nn.utils, "clip_grad_norm_", clip)
    settings = {"minibatches": 4, "network": network, "clip": 0.01, "learning_rate": 0.01, "threads": 1}
    train(tmp_path, **TINY | settings, learner=Watched, decisions=2000, on_update=check)
    assert max(each["clip_fraction"] for each in seen) > 0.1
    assert seen[0]["learning_rate"] == pytest.approx(0.01 / 4)
    assert seen[-1]["learning_rate"] == pytest.approx(0.01 * (1 - 0.98 * seen[-2]["decisions"] / 2000))
    board = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    for name in DIAGNOSTICS:
        assert [float(row[name]) for row in metrics_csv(tmp_path)] == [each[name] for each in seen]
        assert [event.value for event in board.Scalars(name)] == pytest.approx([each[name] for each in seen])


def test_any_learner_gets_the_metrics_and_can_report_its_own(tmp_path):
    class Reports(own_code.Reinforce):
        def losses(self, policy, batch, progress):
            losses = super().losses(policy, batch, progress)
            return losses | {
                "mine": 7,
                "entropy": -1,
                "unsteady": float("nan"),
                "detached": losses["policy"].detach() * 100,
            }

    train(tmp_path / "reports", **TINY, decisions=900, learner=Reports)
    train(tmp_path / "silent", **TINY, decisions=900, learner=own_code.Reinforce)
    assert last_weights(tmp_path / "reports") == last_weights(tmp_path / "silent")
    for row in metrics_csv(tmp_path / "reports"):
        assert all(math.isfinite(float(row[name])) for name in DIAGNOSTICS) and float(row["approx_kl"]) > 0
        assert (row["mine"], row["unsteady"]) == ("7.0", "")
        assert float(row["entropy"]) > 0 > float(row["learner/entropy"])
        assert float(row["detached"]) == pytest.approx(100 * float(row["loss/policy"]), abs=1e-4)


def test_a_true_result_saves_and_stops_and_the_metrics_go_on_after_a_resume(tmp_path):
    curve = train(tmp_path, **TINY, decisions=10**6, on_update=lambda metrics: np.True_ and metrics["update"] == 3)
    state = read_checkpoint(tmp_path)
    assert (state.updates, curve[-1]["decisions"]) == (3, state.decisions)
    before = metrics_csv(tmp_path)
    train(tmp_path, resume=True, quiet=True, on_update=lambda metrics: metrics.pop("update") == 5)
    after = metrics_csv(tmp_path)
    assert [row["update"] for row in after] == list("12345") and after[:3] == before
    assert [bool(row["win_rate"]) for row in after] == [False, False, True, False, True]


def test_a_run_that_goes_wrong_says_so_and_a_sound_one_does_not(tmp_path):
    with pytest.warns(RuntimeWarning, match=r"update \d+: The policy (has collapsed|is diverging)"):
        train(tmp_path / "wild", **TINY | {"minibatches": 8}, decisions=5000, learning_rate=1)
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        train(tmp_path / "sound", **TINY, decisions=5000)


def test_each_kind_of_trouble_is_told_apart():
    def point(rate):
        return {"win_rate": rate, "low": rate - 0.05, "high": rate + 0.05}

    sound = {"entropy": 0.4, "approx_kl": 0.02}
    assert not trouble([sound, sound, {"entropy": 0, "approx_kl": 9}], [point(0.7), point(0.6)])
    assert list(trouble([sound | {"entropy": 0.001}] * 3, [])) == ["collapsed"]
    assert list(trouble([sound | {"approx_kl": 2}] * 3, [])) == ["diverged"]
    assert list(trouble([sound] * 3, [point(0.7), point(0.3)])) == ["fallen"]


def test_the_reward_is_given_true_rounds_and_the_margin_changes_nothing(tmp_path):
    seen = []

    def margin(rounds):
        seen.append([array.copy() for array in rounds])
        reward = rounds.margin.copy()
        for array in rounds:
            array[:] = 0
        return reward

    settings = TINY | {"decisions": 6000, "players": 3, "house": {"target": 60}, "win_weight": 0.5, "threads": 1}
    train(tmp_path / "own", **settings, reward=margin)
    train(tmp_path / "usual", **settings)
    assert last_weights(tmp_path / "own") == last_weights(tmp_path / "usual")
    margins, points, laid, cards_left, went_out, scores, won, gained = map(np.concatenate, zip(*seen, strict=True))
    assert margins == pytest.approx(points - (points.sum(axis=1, keepdims=True) - points) / 2, abs=1e-3)
    assert went_out.any() and (points[went_out] == laid[went_out]).all()
    assert (points[~went_out] <= (laid - 5 * cards_left)[~went_out]).all()
    leads = scores == scores.max(axis=1, keepdims=True)
    assert won.any() and (won == (leads & (scores >= 60) & (leads.sum(axis=1, keepdims=True) == 1))).all()
    assert (gained[won] > 0).all()
    with pytest.raises(Rummy500Error, match=r"add --reward \S+:margin"):
        train(tmp_path / "own", resume=True, decisions=7000)


@pytest.mark.slow
def test_a_run_learns_the_reward_that_it_is_given(tmp_path):
    settings = {"games": 256, "steps": 16, "minibatches": 8, "decisions": 80_000, "judge_matches": 8, "quiet": True}
    train(tmp_path / "loses", **settings, reward=lambda rounds: -rounds.margin)
    train(tmp_path / "wins", **settings, reward=lambda rounds: rounds.margin)
    loses, wins = (evaluate(tmp_path / name / "last.safetensors", "random", matches=60) for name in ("loses", "wins"))
    assert loses.ci95[1] < 0.5 < wins.ci95[0]


def test_a_learners_views_are_those_of_its_decisions(tmp_path):
    checked = []

    class Looks(own_code.Reinforce):
        def choose(self, batch, rng):
            self.check(batch)
            return super().choose(batch, rng)

        def losses(self, policy, batch, progress):
            self.check(batch)
            return super().losses(policy, batch, progress)

        def check(self, batch):
            views = batch.views()
            assert [action for view in views for action in view.legal_actions()] == batch.actions.tolist()
            assert np.array_equal(Decisions.from_views(views).observations(), batch.state)
            checked.extend(len(view.history) for view in views)

    train(tmp_path, **TINY, decisions=600, learner=Looks, network="cards")
    assert max(checked) > 10


class Counts(own_code.Reinforce):
    def __init__(self):
        self.scale = 1.0
        self.state = {"steps": 0, 3: (np.arange(2), [None, "text", np.float32(0.5)]), "sum": torch.zeros(2)}

    def losses(self, policy, batch, progress):
        self.state["steps"] += 1
        self.state["sum"] += 1
        return super().losses(policy, batch, progress) | {"steps": self.state["steps"], "sum": self.state["sum"][0]}

    def state_dict(self):
        return self.state

    def load_state_dict(self, state):
        assert repr(state[3]) == repr((np.arange(2), [None, "text", 0.5]))
        self.state = state


def test_a_learners_state_is_resumed(tmp_path):
    train(tmp_path, **TINY, decisions=600, learner=Counts)
    train(tmp_path, resume=True, decisions=1200, learner=Counts, quiet=True)
    rows = metrics_csv(tmp_path)
    assert [float(row["steps"]) for row in rows] == [2 * update + 1.5 for update in range(len(rows))]
    assert [row["sum"] for row in rows] == [row["steps"] for row in rows]


def test_a_learners_own_parameters_are_trained_and_resumed(tmp_path):
    class WithAHead(torch.nn.Module, own_code.Reinforce):
        def __init__(self):
            super().__init__()
            self.scale = 1.0
            self.head = torch.nn.Parameter(torch.zeros(()))

        def losses(self, policy, batch, progress):
            return super().losses(policy, batch, progress) | {"own": (self.head - 1) ** 2, "head": self.head.item()}

    train(tmp_path, **TINY, decisions=900, learner=WithAHead)
    train(tmp_path, resume=True, decisions=1800, learner=WithAHead, quiet=True)
    heads = [float(row["head"]) for row in metrics_csv(tmp_path)]
    assert len(heads) > 3 and (np.diff(heads) > 0).all()


def test_a_reward_is_not_resumed_with_other_keywords(tmp_path):
    def eager(rounds, bonus):
        return rounds.margin + bonus * rounds.went_out

    train(tmp_path, **TINY, decisions=1, reward=functools.partial(eager, bonus=20))
    with pytest.raises(Rummy500Error, match=r"eager\(bonus=20\).*cannot take.*eager\(bonus=-5\)"):
        train(tmp_path, resume=True, decisions=600, reward=functools.partial(eager, bonus=-5))
    assert train(tmp_path, resume=True, decisions=600, reward=functools.partial(eager, bonus=20), quiet=True)


def test_an_opponent_with_a_share_of_0_is_left_out(tmp_path):
    train(tmp_path / "zero", **TINY, decisions=600, opponents=[("self", 1), ("svaer", 0), ("past", np.float64(0))])
    train(tmp_path / "none", **TINY, decisions=600)
    assert last_weights(tmp_path / "zero") == last_weights(tmp_path / "none")


class Hoards(Counts):
    def state_dict(self):
        return {"seen": {1, 2}}


class Formula(own_code.Reinforce):
    def losses(self, policy, batch, progress):
        return super().losses(policy, batch, progress) | {"=1+1": 2}


def fails(_):
    raise KeyError("lost")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"on_update": fails}, r"callback \S+:fails raised KeyError: 'lost' \(.*line \d+"),
        ({"on_update": lambda metrics: "no"}, r"callback \S+:lambda returned 'no'"),
        ({"on_update": len}, r"callback \S+:len returned \d+"),
        ({"reward": fails}, r"reward \S+:fails raised KeyError"),
        ({"reward": lambda rounds: None}, r"reward \S+:lambda returned object of shape \(\)"),
        ({"reward": lambda rounds: rounds.margin[:, 0]}, "a number for each round and seat"),
        ({"reward": lambda rounds: rounds.margin + np.nan}, "returned NaN"),
        ({"learner": Hoards}, r"learner \S+:Hoards raised TypeError: its state_dict holds a set"),
        ({"learner": Formula}, r"learner \S+:Formula reported '=1\+1'"),
    ],
)
def test_a_fault_names_the_users_code_and_leaves_the_checkpoint_whole(tmp_path, settings, message):
    with pytest.raises(Rummy500Error, match=message):
        train(tmp_path, **TINY, decisions=5000, **settings)
    assert read_checkpoint(tmp_path).decisions < 5000 and load_agent(tmp_path)


@pytest.mark.parametrize("network", [CardNet, own_code.Net])
def test_weights_from_a_users_own_loop_are_evaluated_searched_on_and_trained_on(tmp_path, network):
    rules = Rules.preset("swedish", max_rounds=1)
    view = Game(rules, seed=1).view()
    if network is CardNet:
        mine, loading = CardNet(width=8), {}
        scores = mine(view.observe()[0])[0][view.legal_actions()]
    else:
        features = move_features(view)
        mine, loading = network(len(features.move_names), len(features.state_names)), {"network": network}
        rows = torch.zeros(len(features.moves), dtype=torch.int64)
        scores = mine(torch.tensor(features.moves), torch.tensor(features.state[None]), rows)[:, 0]
    path = tmp_path / "mine.safetensors"
    save_weights(mine, path, rules)
    assert mine.training
    agent, search = (load_agent(name, **loading) for name in (path, f"search:32:{path}"))
    assert list(agent.policy(view).values()) == pytest.approx(scores.softmax(0).tolist(), abs=1e-5)
    assert search.policy(view) == agent.policy(view)
    assert evaluate(search, agent, matches=2).rules == rules
    train(
        tmp_path / "run", init=path, **loading, games=32, decisions=1, learning_rate=1e-8, judge_matches=8, quiet=True
    )
    assert load_agent(tmp_path / "run", **loading).policy(view) == pytest.approx(agent.policy(view), abs=1e-4)


def test_a_network_that_could_not_play_is_not_saved(tmp_path):
    with pytest.raises(Rummy500Error, match=r"forward\(moves, state, rows\)"):
        save_weights(torch.nn.Linear(3, 3), tmp_path / "net.safetensors")
    with pytest.raises(Rummy500Error, match="changes how CardNet"):
        save_weights(type("Changed", (CardNet,), {"forward": lambda *_: 0})(), tmp_path / "net.safetensors")
    assert not list(tmp_path.iterdir())
    save_weights(type("Same", (CardNet,), {})(), tmp_path / "net.safetensors")
    assert CardNet.load(tmp_path / "net.safetensors").players == 2


def test_the_class_cardnet_trains_and_resumes_as_cards(tmp_path):
    for name, network in (("class", CardNet), ("name", "cards")):
        train(tmp_path / name, **TINY, decisions=400, network=network)
        train(tmp_path / name, resume=True, decisions=800, quiet=True)
    assert last_weights(tmp_path / "class") == last_weights(tmp_path / "name")
