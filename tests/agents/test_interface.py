"""The batch interface, and the adapter that brings the older methods to it."""

import numpy as np
import pytest

from rummy500.agents import Decisions, PolicyAgent, load_agent, move_features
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


def test_hidden_cards_change_nothing_in_decisions():
    for seed in range(10):
        view = played(seed, 9).view()
        true, other = (Decisions.from_views([each]) for each in (view, view.sample(seed).view()))
        assert (true.records == other.records).all()
        assert hash(true.views()[0]) == hash(view)
        assert np.array_equal(true.history(20), other.history(20))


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


def test_writing_to_the_arrays_gets_no_illegal_move_played():
    class Scribbles:
        def act_decisions(self, decisions):
            decisions.actions[:] = 1000
            decisions.features()
            return decisions.actions[: len(decisions)]

    with pytest.raises(EvaluationError, match="broke a rule"):
        evaluate(Scribbles())


def test_views_under_different_rules_are_refused():
    with pytest.raises(Rummy500Error, match="same rules"):
        Decisions.from_views([Game().view(), Game(SHORT).view()])
