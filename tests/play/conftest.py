import os
import re
import shutil
import subprocess
import sys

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

PATIENCE_MS = 600_000  # A first run compiles, which takes minutes on a busy machine.
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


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
def reach(store):
    """Saves the first match, as Mellem plays it, in which the person comes to a wanted position (or to the end)."""

    def search(wanted, rules=None, opponent="let"):
        for seed in range(500):
            match, agent = Match(rules or Rules(), opponent, seed), load_agent("mellem", seed)
            while True:
                if (match.persons_turn or match.game.over) and wanted(match.game):
                    store.add(match)
                    return match
                if match.game.over:
                    break
                match.play([Move(agent.act(match.game.view()))])
        raise AssertionError("No match came to the wanted position.")

    return search


class Server:
    """`rummy500 play` in a process of its own, on loopback."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self, *options):
        command = [sys.executable, "-m", "rummy500.cli", "play", "--no-browser", "--data-dir", self.folder]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *options], stdout=subprocess.PIPE, text=True
        )
        self.url, self.port = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline()).group(0, 1)
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("served")).start()
    yield server
    server.kill()


@pytest.fixture
def own_server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def visit(browser):
    """Opens the page. Any script error, or request to another site, fails the test."""
    contexts, problems = [], []

    def open_page(server, pace="instant", **device):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, "locale": "en-GB"} | device)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(f"""localStorage.rummy500 ??= '{{"pace": "{pace}"}}'""")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
        page.goto(server.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
