"""The batch interface, and the adapter that brings the older methods to it."""

import pickle

import numpy as np
import pytest

from rummy500.agents import Decisions, PolicyAgent, SlotAgent, load_agent, move_features
from rummy500.agents.adapter import Adapter, AgentError
from rummy500.env import Game, Rules, Rummy500Error
from rummy500.eval import EvaluationError, evaluate

SHORT = Rules.preset(target=100, max_rounds=3)


def played(seed, moves, rules=SHORT):
    game = Game(rules, seed)
    agent = load_agent("let", seed)
    for _ in range(moves):
        game.apply(agent.act(game.view()))
    return game


def test_arrays_on_demand_are_those_of_the_views():
    views = [played(seed, 3 * seed, Rules.preset("pagat", 3)).view() for seed in range(6)]
    decisions = Decisions.from_views(views)
    features = decisions.features()
    assert decisions.views() == views
    assert decisions.seat.tolist() == [view.seat for view in views]
    for i, view in enumerate(views):
        rows = slice(*decisions.offsets[i : i + 2])
        observation, mask = view.observe()
        assert decisions.actions[rows].tolist() == view.legal_actions()
        assert np.array_equal(decisions.observations()[i], observation) and np.array_equal(decisions.masks()[i], mask)
        assert np.array_equal(features.moves[rows], move_features(view).moves)
        assert decisions.views()[i].history == view.history
        padded = [[-1, -1]] * 4 + [[(seat - view.seat) % 3, action] for seat, action in view.history]
        assert decisions.history(4)[i].tolist() == padded[-4:]
    assert decisions.take(np.array([4, 1])).views()[0].history == views[4].history


class Remembers:
    """Checks at each decision that its memory is of this game, this round and this match."""

    def __init__(self):
        self.seen = {}
        self.matches = self.rounds = 0

    def act_decisions(self, decisions):
        columns = decisions.game, decisions.seat, decisions.new_round, decisions.new_match, decisions.views()
        for game, seat, new_round, new_match, view in zip(*columns, strict=True):
            assert new_round == all(mover != seat for mover, _ in view.history)
            assert new_match == (new_round and view.to_dict()["round"] == 0)
            earlier = [] if new_round else self.seen[game, seat]
            assert view.history[: len(earlier)] == earlier
            self.seen[game, seat] = view.history
            self.matches += new_match
            self.rounds += new_round
        return decisions.actions[decisions.offsets[:-1] + (np.diff(decisions.offsets) > 2)]


def test_an_agent_is_told_its_game_and_when_a_round_or_match_begins():
    agent = Remembers()
    result = evaluate(agent, agent, rules=Rules.preset(players=3, max_rounds=2, reshuffles=0), matches=30)
    assert (agent.matches, agent.rounds) == (3 * 30, 3 * 30 * result.rounds_per_match)
    assert len(agent.seen) < 3 * 30  # Numbers are used again, so memory does not grow with the matches.


def test_one_view_at_a_time_says_the_same():
    adapter = Adapter(Remembers())
    game = Game(Rules.preset(max_rounds=2, reshuffles=0), 1)
    while not game.over:
        game.apply(adapter.act(game.view(), game=7))
    assert (adapter.agent.matches, adapter.agent.rounds, set(adapter.agent.seen)) == (2, 4, {(7, 0), (7, 1)})


@pytest.mark.parametrize("name", ["random", "svaer", "champion", "search:32"])
def test_our_agents_take_decisions_too(name):
    views = [played(seed, seed).view() for seed in range(8)]
    actions = load_agent(name, 0).act_decisions(Decisions.from_views(views))
    assert all(action in view.legal_actions() for action, view in zip(actions, views, strict=True))
    if name == "champion":
        assert actions.tolist() == [load_agent(name).act(view) for view in views]


def test_a_subclass_or_a_wrapper_is_asked_by_its_own_method():
    class Subclass(PolicyAgent):
        def act_batch(self, views):
            return [1] * len(views)

    class Wrapper:
        def act(self, view):
            return 1

        def __getattr__(self, name):
            return getattr(load_agent("random", 0), name) if name == "act_decisions" else object().missing

    decisions = Decisions.from_views([Game(seed=seed).view() for seed in range(20)])
    for agent in (Subclass(lambda *_: 0), Wrapper()):
        assert Adapter(agent).act_decisions(decisions).tolist() == [1] * 20


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda decisions: None, "raised TypeError"),
        (lambda decisions: np.zeros(len(decisions)), "gave no action"),
        (lambda decisions: np.zeros(len(decisions), bool), "gave no action"),
        (lambda decisions: dict.fromkeys(range(len(decisions)), 0), "not a dict"),
        (lambda decisions: [0], "1 actions for 8 decisions"),
        (lambda decisions: decisions.features(7), "no feature version 7"),
    ],
)
def test_a_batch_agents_fault_names_its_class(answer, message):
    class Mine:
        act_decisions = staticmethod(answer)

    with pytest.raises(EvaluationError, match=f"The agent Mine .*{message}"):
        evaluate(Mine())
    with pytest.raises(AgentError):
        Adapter(Mine()).act_decisions(Decisions.from_views([Game().view()] * 2))


def arrays_of(decisions):
    features = decisions.features()
    return [
        *(decisions.actions, decisions.offsets, decisions.game, decisions.seat),
        *(decisions.new_round, decisions.new_match, decisions.observations(), decisions.masks(), decisions.history(3)),
        *(features.actions, features.moves, features.state, features.offsets),
    ]


def assert_same_arrays(first, second):
    for one, other in zip(first, second, strict=True):
        np.testing.assert_array_equal(one, other)


def test_writing_to_the_arrays_changes_nothing_else():
    champion = load_agent("champion-v1")

    class Scribbles:
        def act_decisions(self, decisions):
            kept = [array.copy() for array in arrays_of(decisions)]
            for array in arrays_of(decisions):
                array[...] = 1
            assert_same_arrays(arrays_of(decisions), kept)
            return champion.act_decisions(decisions)

    class Leaves:
        act_decisions = champion.act_decisions

    scribbled, left = (evaluate(agent, "let", rules=SHORT, matches=8) for agent in (Scribbles(), Leaves()))
    assert (scribbled.win_rate, scribbled.margin) == (left.win_rate, left.margin)


def test_what_a_caller_gave_may_be_changed_afterwards():
    views = [played(seed, 3 * seed).view() for seed in range(4)]
    expected = arrays_of(Decisions.from_views([views[3], views[1]], [13, 11]))
    games = np.arange(10, 14)
    indices = np.array([3, 1])
    part = Decisions.from_views(views, games).take(indices)
    views.reverse()
    games[:] = indices[:] = 0
    assert_same_arrays(arrays_of(part), expected)


def test_a_part_of_the_decisions_keeps_its_games():
    decisions = Decisions.from_views([played(seed, seed).view() for seed in range(4)])
    assert decisions.take([3, 1]).game.tolist() == [3, 1]
    assert decisions.take(np.array([False, False, True, True])).game.tolist() == [2, 3]
    with pytest.raises(Rummy500Error, match="whole number"):
        Decisions.from_views(decisions.views(), [0.2, 0.4, 0.6, 0.8])


POLICY_AGENTS = {
    "single": lambda answer: PolicyAgent(lambda *_: answer),
    "batched": lambda answer: PolicyAgent(lambda *_: [answer], batched=True),
    "slots": lambda answer: SlotAgent(lambda *_: [answer], slots=np.int64(8), history=np.int8(2)),
}


@pytest.mark.parametrize("kind", POLICY_AGENTS)
def test_a_policys_answer_is_never_rounded_into_a_move(kind):
    view = Game(seed=1).view()
    assert view.legal_actions()[:2] == [0, 1]
    for one in (1, np.int8(1), np.uint64(1), np.array(1), np.array([1])):
        assert type(action := POLICY_AGENTS[kind](one).act(view)) is int and action == 1
    for wrong in (1.0, 1.7, np.float32(0.2), np.array([1.0]), True, np.True_, "1", None, np.array([1, 0])):
        with pytest.raises(Rummy500Error, match="must return a whole number"):
            POLICY_AGENTS[kind](wrong).act(view)


def test_numpy_numbers_make_the_same_agent():
    views = [played(seed, 7).view() for seed in range(8)]
    for name in ("let", "search:32"):
        agents = load_agent(name, 5), load_agent(np.str_(name), np.uint8(5))
        assert len({tuple(map(agent.act, views)) for agent in agents}) == 1


def test_errors_and_results_survive_pickling():
    def copied(thing):
        return pickle.loads(pickle.dumps(thing))

    error = AgentError("Mine", "broke a rule.", 3, "draw_first")
    error.index = 7  # As the arena does.
    assert (type(copied(error)), str(copied(error)), vars(copied(error))) == (AgentError, str(error), vars(error))
    decisions = Decisions.from_views([played(seed, 5).view() for seed in range(3)], [4, 5, 6]).take([2, 0])
    assert_same_arrays(arrays_of(copied(decisions)), arrays_of(decisions))
    assert copied(decisions.features(2)).move_names == decisions.features(2).move_names


def test_views_under_different_rules_are_refused():
    with pytest.raises(Rummy500Error, match="same rules"):
        Decisions.from_views([Game().view(), Game(SHORT).view()])
