"""Text agents in an evaluation, and many matches at a time."""

import csv
import json
import signal
import threading

import pytest
from click.testing import CliRunner
from stand_in import StandIn, eager_move

from rummy500.agents import TextAgent
from rummy500.agents.text.agent import MOST_ERRORS_IN_A_ROW
from rummy500.cli.main import rummy500
from rummy500.env import Rules, Rummy500Error
from rummy500.eval import EvaluationError, Interrupted, evaluate, save_results, tournament

SHORT = Rules.preset(max_rounds=1)
DEADLINE = 60  # Seconds, which only a failing test waits for.


def test_concurrency_changes_neither_the_result_nor_the_records_and_the_counts_are_true(tmp_path):
    results = []
    for concurrency in (1, 2, 32):
        model = StandIn()
        options = {"rules": SHORT, "matches": 16, "record": tmp_path / str(concurrency), "concurrency": concurrency}
        results.append(evaluate(TextAgent(model, retries=1), "let", **options))
        counts = results[-1].text_counts
        assert counts.calls == model.outcomes.total()
        assert counts.bad_replies == model.outcomes["nonsense"] > 0
        assert counts.errors == model.outcomes["timeout"] > 0
        assert counts.fallbacks == counts.decisions - model.outcomes["move"] > 0
    assert results[0] == results[1] == results[2]
    first, *others = ([path.read_text() for path in sorted(folder.iterdir())] for folder in tmp_path.iterdir())
    assert len(first) == 16 and others == [first, first]


def test_that_many_matches_are_under_way_at_once_each_with_a_number_of_its_own():
    all_there = threading.Barrier(6, timeout=DEADLINE)
    games = []

    class Waiting:
        def act_decisions(self, decisions):
            if decisions.new_match[0]:
                games.append(int(decisions.game[0]))
                all_there.wait()
            return decisions.actions[:1]

    assert evaluate(Waiting(), "let", rules=SHORT, matches=12, concurrency=6).matches == 12
    assert len(set(games[:6])) == len(set(games[6:])) == 6


def test_one_agent_on_both_sides_is_counted_for_each():
    agent = TextAgent(StandIn())
    result = evaluate(agent, agent, rules=Rules.preset("danish", 3, max_rounds=1), matches=3, concurrency=3)
    assert 0 < result.text_counts.calls < result.opponent_text_counts.calls
    assert result.text_counts.calls + result.opponent_text_counts.calls == agent.counts.calls


@pytest.mark.parametrize("concurrency", [1, 4])
@pytest.mark.parametrize(("rules", "retries"), [(Rules(), 2), (SHORT, 0)])
def test_a_function_that_always_fails_stops_the_run_with_its_error(concurrency, rules, retries):
    def refuse(prompt):
        raise PermissionError("wrong key")

    agent = TextAgent(refuse, retries)
    with pytest.raises(EvaluationError, match="PermissionError: wrong key") as caught:
        evaluate(agent, "svaer", rules=rules, concurrency=concurrency)
    assert caught.value.results == []
    assert agent.counts.calls <= 3 * concurrency * MOST_ERRORS_IN_A_ROW


def test_ctrl_c_does_not_wait_for_a_slow_call():
    released = threading.Event()
    first_call = threading.Lock()
    returned = []

    def hang(prompt):
        if first_call.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        returned.append(released.wait(DEADLINE))
        return eager_move(prompt)

    with pytest.raises(Interrupted):
        evaluate(TextAgent(hang), "let", matches=4, concurrency=4)
    assert returned == []
    released.set()


class Mute(TextAgent):
    def __init__(self):
        super().__init__(lambda prompt: "I would rather not.", retries=0)


def test_a_model_that_never_answers_shows_as_such_everywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stand_in.Mute", Mute, raising=False)
    line = "eval stand_in:Mute --against let --matches 2 --house max_rounds=1 --concurrency 2 --out r.json --out r.csv"
    printed = CliRunner().invoke(rummy500, line.split()).stdout
    counts = json.loads((tmp_path / "r.json").read_text())["results"][0]["text_counts"]
    assert counts["fallbacks"] == counts["decisions"] > 0
    assert "fallbacks" in printed and f"{counts['fallbacks']} (100.0%)" in printed
    (row,) = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert int(row["text_counts_fallbacks"]) == counts["fallbacks"]

    rated = tournament([Mute()], rules=SHORT, matches=2, concurrency=2)
    save_results(rated, "r.html")
    assert "(100.0%)" in (tmp_path / "r.html").read_text(encoding="utf-8")
    for result in rated.results:
        assert "Mute fell back in" in repr(result) and "(100.0%)" in result._repr_html_()


@pytest.mark.parametrize("concurrency", [0, 1.5, 100_000])
def test_a_bad_concurrency_is_refused(concurrency):
    with pytest.raises(Rummy500Error, match="concurrency"):
        evaluate(Mute(), "let", concurrency=concurrency)
