import functools
import json

import pytest

from rummy500.agents import load_agent
from rummy500.env import Rules
from rummy500.env.intents.search import Move
from rummy500.play.match.match import Match
from rummy500.play.match.opponents import Opponents
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import Store
from rummy500.play.web.access import Access
from rummy500.play.web.app import create_app


@pytest.fixture(autouse=True)
def seeded_opponents(monkeypatch):
    """At a real table they have no seed, so a test would meet another match on each run."""
    monkeypatch.setattr("rummy500.play.match.opponents.load_agent", functools.partial(load_agent, seed=0))


@pytest.fixture
def champion_v2(monkeypatch):
    """For a test that depends on the judge's exact choices, which a newer champion may not share."""
    monkeypatch.setattr("rummy500.play.match.opponents.champions.CHAMPIONS", ("champion-v1", "champion-v2"))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "data")


@pytest.fixture
def service(store):
    return MatchService(store, Opponents())


@pytest.fixture
def client(service):
    return create_app(service, Access()).test_client()


@pytest.fixture
def send(client):
    """Posts a record as the page does, and gives the answer. Of a review's lines, that is the last."""

    def post(path, record=""):
        answer = client.post(f"/api/{path}", data=str(record).encode(), content_type="application/octet-stream")
        return json.loads(answer.text.splitlines()[-1])

    return post


@pytest.fixture
def reach(store):
    """Saves the first match, as Mellem plays it, in which the person comes to a wanted position (or to the end).

    `moves(view, action)` may put another move in place of Mellem's.
    """

    def search(wanted, rules=None, opponent="let", moves=None):
        for seed in range(500):
            match, agent = Match(rules or Rules(), opponent, seed), load_agent("mellem", seed)
            while True:
                if (match.persons_turn or match.game.over) and wanted(match.game):
                    store.add(match)
                    return match
                if match.game.over:
                    break
                view = match.game.view()
                action = agent.act(view)
                match.play([Move(moves(view, action) if moves else action)])
        raise AssertionError("No match came to the wanted position.")

    return search
