"""Results and errors come back whole from another process."""

import multiprocessing
import pickle

import pytest

from rummy500.agents import PolicyAgent
from rummy500.env import Game, MatchRecord, Rules, Rummy500Error
from rummy500.eval import EvaluationError, Interrupted, calibrate, evaluate, luck_and_skill, playout, tournament

DEADLINE = 300  # A pool waits for ever for an answer that it cannot unpickle.
SHORT = {"rules": Rules(max_rounds=1), "matches": 4}


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_results_survive_pickling():
    rated = tournament(["let", "champion"], **SHORT)
    twin = copied(rated)
    assert (twin.results, twin.styles, twin.ratings["champion"]) == (
        rated.results,
        rated.styles,
        rated.ratings["champion"],
    )
    checks = calibrate(matches=4)
    assert copied(checks) == checks
    reviews = luck_and_skill(MatchRecord.from_moves(Rules(), 7, [0]))
    assert copied(reviews) == reviews


def test_an_interruption_keeps_its_results():
    results = [evaluate("let", **SHORT)]
    twin = copied(Interrupted(results))
    assert isinstance(twin, Interrupted) and twin.results == results


@pytest.mark.slow
def test_a_pool_hands_back_results_and_the_errors_of_agents():
    failing = PolicyAgent(divmod)  # It raises, since an observation and a mask differ in length.
    with pytest.raises(EvaluationError) as here:
        evaluate(failing, **SHORT)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        with pytest.raises(Rummy500Error, match="The agent PolicyAgent raised ValueError"):
            pool.apply_async(playout, ([Game(seed=1)], failing)).get(DEADLINE)
        with pytest.raises(EvaluationError) as there:
            pool.apply_async(evaluate, (failing,), SHORT).get(DEADLINE)
        assert pool.apply_async(evaluate, ("let",), SHORT).get(DEADLINE) == evaluate("let", **SHORT)
    assert (str(there.value), vars(there.value)) == (str(here.value), vars(here.value))
