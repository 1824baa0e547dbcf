"""Our agents in OpenSpiel's loops, and OpenSpiel's bots and policies in ours."""

import itertools
import pickle

import numpy as np
import pytest

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy  # noqa: E402
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots  # noqa: E402
from open_spiel.python.bots.uniform_random import UniformRandomBot  # noqa: E402

from rummy500.agents import load_agent  # noqa: E402
from rummy500.agents.openspiel import AgentBot, OpenSpielAgent  # noqa: E402
from rummy500.env import Game, Rules, Rummy500Error  # noqa: E402
from rummy500.eval import EvaluationError, evaluate  # noqa: E402

ONE_ROUND = Rules(max_rounds=1)


class Champion(policy.Policy):
    def __init__(self, game):
        super().__init__(game, list(range(game.num_players())))
        self.champion = load_agent("champion-v1")
        self.latest = None

    def action_probabilities(self, state, player_id=None):
        self.latest = state
        return {self.champion.act(state.view()): 1.0}


def test_our_agents_play_in_both_of_openspiels_loops():
    game, generator = pyspiel.load_game("rummy500"), np.random.RandomState(0)
    bots = [pickle.loads(pickle.dumps(AgentBot("svaer", seed=0))), pyspiel.make_uniform_random_bot(1, 0)]
    in_python = [evaluate_bots(game.new_initial_state(), bots, generator)[0] for _ in range(4)]
    in_cpp = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0] for seed in range(4)]
    assert np.mean(in_python + in_cpp) > 20
    with pytest.raises(Rummy500Error, match="a player is to move"):
        bots[0].step(game.new_initial_state())


def test_a_policy_plays_a_match_just_as_the_agent_inside_it():
    game = pyspiel.load_game("rummy500(episode=match,target=100)")
    wrapped = evaluate(Champion(game), "svaer", rules=game.rules, matches=2)
    direct = evaluate("champion-v1", "svaer", rules=game.rules, matches=2)
    assert wrapped.rounds_per_match > 1
    assert wrapped.to_dict() | {"agent": "", "weights": ""} == direct.to_dict() | {"agent": "", "weights": ""}


def test_a_policy_gets_its_true_information_state_and_other_hidden_cards_in_games_side_by_side():
    game, generator = pyspiel.load_game("rummy500(players=3)"), np.random.RandomState(1)
    spy, states, other_cards = Champion(game), [game.new_initial_state() for _ in range(2)], 0
    agent = OpenSpielAgent(spy, seed=0)
    for state in itertools.takewhile(lambda state: not state.is_terminal(), itertools.cycle(states)):
        if state.is_chance_node():
            state.apply_action(generator.choice(state.legal_actions()))
            continue
        action = agent.act(state.view())
        if len(state.legal_actions()) > 1:
            assert spy.latest.information_state_string() == state.information_state_string()
            other_cards += str(spy.latest) != str(state)
        state.apply_action(action)
    assert other_cards > 10


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_a_later_round_is_shown_as_one_that_player_0_begins(preset):
    rules = Rules.load(preset)
    game, svaer = Game(rules, seed=0), load_agent("svaer", seed=0)
    while not game.round_scores or len(game.view().history) < 9 or len(game.legal_actions()) == 1:
        game.apply(svaer.act(game.view()))
    spy, view = Champion(pyspiel.load_game("rummy500", {"preset": preset})), game.view()
    assert OpenSpielAgent(spy, seed=0).act(view) in view.legal_actions()  # It has seen none of the earlier views.
    shown = spy.latest.view()
    assert (shown.seat, shown.hand, shown.pile, shown.scores) == (1 - view.seat, view.hand, view.pile, [0, 0])
    assert shown.history == [(1 - seat, action) for seat, action in view.history]


@pytest.mark.parametrize(
    "make",
    [
        lambda player: pyspiel.make_uniform_random_bot(player, 0),
        lambda player: pyspiel.make_stateful_random_bot(pyspiel.load_game("rummy500"), player, 0),
        lambda player: UniformRandomBot(player, np.random.RandomState(0)),
    ],
)
def test_a_bot_for_one_player_needs_others_beside_it(make):
    assert evaluate("svaer", OpenSpielAgent([make(0), make(1)], seed=0), rules=ONE_ROUND, matches=2).complete
    with pytest.raises(EvaluationError, match="not made for player 1"):
        evaluate(make(0), "svaer", rules=ONE_ROUND, matches=2)


def test_what_cannot_play_is_refused():
    uniform = policy.UniformRandomPolicy(pyspiel.load_game("rummy500(preset=pagat)"))
    with pytest.raises(EvaluationError, match=r"Pass rules=game\.rules"):
        evaluate(uniform, "svaer", matches=2)
    with pytest.raises(Rummy500Error, match="must come from"):
        evaluate(policy.UniformRandomPolicy(pyspiel.load_game("kuhn_poker")), "svaer", matches=2)
    with pytest.raises(Rummy500Error, match=r"algorithms\.ismcts"):
        evaluate(pyspiel.ISMCTSBot(0, pyspiel.RandomRolloutEvaluator(1, 0), 1.0, 5), "svaer", matches=2)
    with pytest.raises(Rummy500Error, match="bot or policy"):
        OpenSpielAgent("svaer")
    lesson = Game.from_position(uniform.game.rules, {"hands": [["7H", "8H"], ["QS"]], "pile": ["2C", "3C"]})
    with pytest.raises(Rummy500Error, match="No deal leads to this view"):
        OpenSpielAgent(uniform).act(lesson.view())
