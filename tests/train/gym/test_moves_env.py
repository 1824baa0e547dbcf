"""`Rummy500Moves-v0`, its PettingZoo twin, and the agent that reads the same slots."""

import copy
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, seed_test

from rummy500.agents import Decisions, SlotAgent, load_agent, move_features
from rummy500.agents.features.versions import FEATURE_SETS
from rummy500.env import Game, IllegalActionError, Rules, Rummy500Error, env
from rummy500.env.intents.search import Move
from rummy500.eval import evaluate
from rummy500.play.match.opponents import Opponents
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import Store
from rummy500.train import moves_env

ID = "rummy500.env:Rummy500Moves-v0"
EMPTY = -1
NEXT_PAGE = -2
pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeits the episode|infinity|Observation|observation space)")


def last_slot(_observations, masks):
    return masks.sum(axis=-1) - 1


def fussy(observations, masks):
    """Depends on every part of the observation."""
    salt = observations["state"].sum(axis=-1) + observations["history"].sum(axis=(-1, -2))
    scores = np.sin(1000 * observations["moves"].sum(axis=-1) + salt[..., None])
    return np.where(masks, scores, -2).argmax(axis=-1)


@pytest.mark.parametrize("options", [{}, {"players": 4, "slots": 3, "history": 5, "skip_forced": True}])
def test_the_libraries_own_checkers_pass(options):
    check_env(gymnasium.make(ID, **options).unwrapped)
    seed_test(lambda: moves_env(episode="round", **options), num_cycles=50)
    if not hasattr(pettingzoo, "make"):
        pytest.skip("the api_test of our lowest PettingZoo cannot read an observation that is a dictionary")
    api_test(moves_env(episode="round", **options), num_cycles=200)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="from PettingZoo 1.27")
def test_pettingzoo_makes_it_and_limits_its_cycles():
    table = pettingzoo.make("aec", "rummy500_moves-v0", max_cycles=2, slots=8)
    table.reset(seed=0)
    while not table.last()[3]:
        table.step(last_slot(None, table.last()[0]["action_mask"]))
    assert len(table.unwrapped.view().history) == 8  # A draw and a discard in each of four turns.


@pytest.mark.parametrize("version", FEATURE_SETS)
def test_it_is_the_flat_environment_with_its_moves_in_slots(version):
    options = {"rules": Rules.preset(players=3, target=100), "opponents": "mellem", "reward": "margin"}
    slotted = gymnasium.make(ID, slots=200, features=version, **options)
    flat = gymnasium.make("rummy500.env:Rummy500-v0", **options)
    agent = load_agent("svaer", seed=0)
    observation, info = slotted.reset(seed=2)
    flat.reset(seed=2)
    ended = [False]
    while not any(ended):
        features = move_features(flat.unwrapped.view(), version)
        count = len(features.actions)
        assert info["actions"].tolist() == features.actions.tolist() + [EMPTY] * (200 - count)
        assert (info["action_mask"] == (np.arange(200) < count)).all()
        assert (info["action_mask"] == slotted.unwrapped.action_masks()).all()
        assert (info["action_mask"] == (observation["moves"].max(axis=1) > 0)).all()
        assert (observation["moves"][:count] == features.moves).all() and not observation["moves"][count:].any()
        assert (observation["state"] == features.state).all()
        action = agent.act(flat.unwrapped.view())
        observation, reward, *ended, info = slotted.step(info["actions"].tolist().index(action))
        assert (reward, *ended) == flat.step(action)[1:4]
    assert info["action_mask"].sum() == 1 and not observation["moves"].any()


@pytest.mark.parametrize(
    ("house", "version"), [({}, 1), ({"aces": "high"}, 2), ({"top_only": True}, 2), ({"top_must_be_laid": True}, 2)]
)
def test_the_default_features_see_the_rules_in_force(house, version):
    rules = Rules.preset(**house)
    for given, expected in ((None, FEATURE_SETS[version]), (1, FEATURE_SETS[1])):
        options = {"rules": rules} | ({"features": given} if given else {})
        spaces = (
            gymnasium.make(ID, **options).observation_space,
            gymnasium.make_vec(ID, 2, **options).single_observation_space,
            moves_env(**options).observation_space("player_0")["observation"],
        )
        assert {space["state"].shape for space in spaces} == {(expected.state.size,)}
        flat = gymnasium.make_vec("rummy500.env:Rummy500-v0", 2, rules=rules)
        flat.reset(seed=0)
        assert flat.move_features(given).state_names == expected.state.names


def test_what_a_caller_keeps_of_the_pettingzoo_environment_stays_as_it_was():
    table = moves_env(episode="round", reward="points", rules=Rules.preset(stall_turns=2))
    table.reset(seed=0)
    kept = []
    for _ in table.agent_iter():
        shown = table.rewards, table.terminations, table.truncations, table.infos, tuple(table.last())
        kept.append((shown, copy.deepcopy(shown)))
        seen, _, terminated, truncated, _ = table.last()
        table.step(None if terminated or truncated else last_slot(None, seen["action_mask"]))
    assert any(reward for (rewards, *_), _ in kept for reward in rewards.values())
    assert all(data_equivalence(shown, then, exact=True) for shown, then in kept)


@pytest.mark.parametrize("slots", [2, 3, 7, 8, 9])
def test_every_move_is_on_one_page_and_is_played_from_there(slots):
    table = gymnasium.make(ID, slots=slots, seat=0, history=40).unwrapped
    table.reset(seed=0)
    observation, *_, info = table.step(0)
    view = table.view()
    features = move_features(view)
    assert len(features.actions) == 8
    reached = []
    while True:
        for slot in np.flatnonzero(info["actions"] >= 0):
            history = copy.deepcopy(table).step(slot)[-1]["history"]
            reached.append(history[history[:, 0] == 0][1, 1])
            assert (observation["moves"][slot] == features.moves[len(reached) - 1]).all()
        if info["actions"][-1] != NEXT_PAGE:
            break
        assert observation["moves"][-1] == pytest.approx(features.moves[len(reached) :].mean(axis=0), abs=1e-5)
        observation, reward, terminated, _, info = table.step(slots - 1)
        assert (reward, terminated, table.view()) == (0, False, view)
    assert reached == view.legal_actions()


def test_a_policy_that_always_turns_the_page_finishes_its_episode():
    table = gymnasium.make(ID, slots=2, episode="round", max_episode_steps=20_000)
    info = table.reset(seed=0)[1]
    terminated = truncated = False
    while not (terminated or truncated):
        _, _, terminated, truncated, info = table.step(last_slot(None, info["action_mask"]))
    assert terminated and not info["illegal"]


def choices_and_return(skip_forced):
    options = {"rules": Rules.preset(target=150), "reward": "points", "history": 3}
    table = gymnasium.make(ID, skip_forced=skip_forced, **options)
    observation, info = table.reset(seed=4)
    choices, total, ended = [], 0, [False]
    while not any(ended):
        choices.append(info["actions"][info["action_mask"] == 1].tolist())
        observation, reward, *ended, info = table.step(fussy(observation, info["action_mask"]))
        total += reward
    return choices, total


def test_skipping_forced_moves_leaves_out_just_those_steps():
    choices, total = choices_and_return(skip_forced=False)
    real = [each for each in choices if len(each) > 1]
    assert len(real) < len(choices)
    assert choices_and_return(skip_forced=True) == (real, total)


def test_an_empty_slot_forfeits_or_raises():
    table = gymnasium.make(ID)
    table.reset(seed=0)
    with pytest.raises(IllegalActionError, match="from 0 to 31"):
        table.step(32)
    with pytest.warns(UserWarning, match="Slot 31 holds no move"):
        _, reward, terminated, _, info = table.step(31)
    assert (reward, terminated, info["illegal"]) == (-1, True, True)
    for strict in (gymnasium.make(ID, illegal="raise"), moves_env()):
        strict.reset(seed=0)
        before = strict.unwrapped.view()
        with pytest.raises(IllegalActionError, match="Slot 31 holds no move"):
            strict.step(31)
        assert strict.unwrapped.view() == before
    lenient = moves_env(illegal="forfeit")
    lenient.reset(seed=0)
    with pytest.raises(IllegalActionError, match="whole number"):
        lenient.step(np.array([0]))
    lenient.step(31)
    assert lenient.rewards == {"player_0": -1, "player_1": 1} and all(lenient.terminations.values())


@pytest.mark.parametrize("make", [lambda **options: gymnasium.make_vec(ID, 2, **options), moves_env])
@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("slots", 1, "from 2"), ("features", 99, "version 99"), ("history", -1, "from 0"), ("skip_forced", "no", "true")],
)
def test_bad_options_are_refused(make, option, value, message):
    with pytest.raises(Rummy500Error, match=message):
        make(**{option: value})


@pytest.mark.parametrize("skip_forced", [False, True])
def test_the_agent_plays_as_its_policy_does_in_both_environments(skip_forced):
    """One policy in every seat: in the AEC environment, as the learner and its opponents, and in `env()`."""
    layout = {"slots": 4, "history": 3}
    options = {"rules": Rules.preset(players=3, target=60), "reward": "points"}
    agent = SlotAgent(fussy, **layout)
    plain = env(**options)
    plain.reset(seed=1)
    while not plain.game.over:
        plain.step(agent.act(plain.view()))

    table = moves_env(skip_forced=skip_forced, **layout, **options)
    single = gymnasium.make(ID, opponents=agent, seat=1, skip_forced=skip_forced, **layout, **options)
    table.reset(seed=1)
    observation, info = single.reset(seed=1)
    returns, turned = dict.fromkeys(table.agents, 0), 0
    for name in table.agent_iter():
        seen, reward, terminated, _, own_info = table.last()
        returns[name] += reward
        slot = None if terminated else fussy(seen["observation"], seen["action_mask"])
        turned += not terminated and own_info["actions"][slot] == NEXT_PAGE
        if name == "player_1" and not terminated:
            assert data_equivalence(seen, {"observation": observation, "action_mask": info["action_mask"]}, exact=True)
            observation, *_, info = single.step(slot)
        table.step(slot)
    assert turned > 5
    assert table.game.position() == plain.game.position()
    assert list(returns.values()) == plain.game.scores == single.unwrapped.view().scores


def test_the_agent_answers_a_batch_as_it_answers_each_view():
    agent = SlotAgent(fussy, slots=3, history=2)
    game, views = Game(seed=0), []
    for _ in range(40):
        views.append(game.view())
        game.apply(agent.act(views[-1]))
    assert agent.act_decisions(Decisions.from_views(views)).tolist() == [agent.act(view) for view in views]


def test_the_agent_plays_at_the_table(tmp_path, monkeypatch):
    module = SimpleNamespace(mine=lambda: SlotAgent(last_slot, slots=3))
    monkeypatch.setitem(sys.modules, "slot_policy", module)
    opponents = Opponents(["slot_policy:mine"])
    service = MatchService(Store(tmp_path), opponents)
    match = service.start(Rules(), opponents.labels[-1])
    while match.persons_turn:
        match.play([Move(match.game.legal_actions()[-1])])
    last = match.game.legal_actions()[-1]
    service.advance(match)
    assert match.game.view().history[-1][1] == last


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda _, masks: np.full(len(masks), 31), "Slot 31 holds no move"),
        (lambda _, masks: np.full(len(masks), -1), "slot -1 of 32"),
        (lambda _, masks: masks, "a slot for each row"),
        (lambda _, masks: np.zeros(len(masks)), "whole numbers"),
    ],
)
def test_a_bad_answer_names_the_agent_and_the_fault(policy, message):
    with pytest.raises(Rummy500Error, match=f"SlotAgent.*{message}"):
        evaluate(SlotAgent(policy), "let", matches=2)


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_the_moves_and_the_history_tell_nothing_of_hidden_cards(preset):
    rules, differed = Rules.preset(preset, 3), 0
    options = {"rules": rules, "slots": 6, "history": 4}
    tables = [gymnasium.make(ID, **options), gymnasium.make("rummy500.env:Rummy500-v0", rules=rules, history=4)]
    aec = moves_env(**options)
    game, agent = Game(rules, seed=1), load_agent("mellem", seed=0)

    def shown(position, seed):
        """At the start, and after a move that neither draws a hidden card nor ends the turn."""
        start = {"seed": seed, "options": {"position": position}}
        aec.reset(**start)
        seen = [table.reset(**start) for table in tables] + [aec.last()]
        if position["phase"] == "draw":
            seen += [tables[0].step(1), tables[1].step(game.legal_actions()[1])]
            aec.step(1)
            assert (aec.last()[0]["observation"]["history"][-1] == (0, game.legal_actions()[1])).all()
        return (*seen, aec.last(), *(aec.observe(name) for name in aec.agents))

    for seed in range(60):
        position = game.position()
        if len(game.legal_actions()) > 1:
            other = game.view().sample(seed).position()
            differed += other["hands"] != position["hands"]
            assert data_equivalence(shown(position, seed=1), shown(other, seed=2), exact=True)
        game.apply(agent.act(game.view()))
    assert differed > 20
