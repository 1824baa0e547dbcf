"""Nobody waits for more than they need."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rummy500.env.intents.search import Move
from rummy500.play.match import warm_up
from rummy500.play.match.opponents import JUDGE, Opponents

PATIENCE_SECONDS = 300  # Only a failure waits this long, or a first run that compiles.


def test_a_tip_holds_up_no_other_match(service, reach, monkeypatch):
    slow, other = (reach(lambda game: game.view().phase == "play") for _ in range(2))
    other.play([Move(other.game.legal_actions()[-1])])
    judge = service.opponents.agent(JUDGE)
    advise = judge.advise
    thinking = threading.Event()
    may_answer = threading.Event()

    def slow_advice(view):
        thinking.set()
        may_answer.wait(PATIENCE_SECONDS)
        return advise(view)

    monkeypatch.setattr(judge, "advise", slow_advice)
    with ThreadPoolExecutor(2) as threads:
        tip = threads.submit(service.tip, slow, JUDGE)
        try:
            assert thinking.wait(PATIENCE_SECONDS)
            threads.submit(service.advance, other).result(PATIENCE_SECONDS)
        finally:
            may_answer.set()
    assert other.revision == 1 and tip.result()["turns"]


def test_only_a_users_agent_takes_turns(tmp_path, monkeypatch):
    (tmp_path / "steady.py").write_text("class Agent:\n    def act(self, view):\n        return 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    opponents = Opponents(["steady:Agent", "champion"])
    with opponents.turn_of("steady:Agent"), opponents.turn_of("champion"):
        assert opponents.turn_of("steady:Agent").locked()
        assert not hasattr(opponents.turn_of("champion"), "locked")


@pytest.mark.parametrize(
    ("met_last", "order"),
    [("let", ["engine", "levels", "champion", "tips"]), ("search", ["engine", "champion", "levels", "tips"])],
)
def test_what_is_needed_first_is_compiled_first(service, reach, monkeypatch, met_last, order):
    reach(lambda game: True, opponent=met_last)
    seen = []
    for owner, task in [(warm_up, "_play_a_round"), (warm_up, "_make_a_move"), (warm_up.WarmUp, "_advise")]:
        monkeypatch.setattr(owner, task, lambda *_: seen.append(service.warm_up.progress))
    service.start_compiling()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while service.warm_up.progress:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert seen == [{"task": task, "done": done, "total": 4} for done, task in enumerate(order)]
