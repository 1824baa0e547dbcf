"""The page in Chromium, against a real server. Positions are put in its store beforehand."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.request

import pytest
from browsing import LAPTOP, READY

from rummy500.env import Game, Rules
from rummy500.play.match.match import Match
from rummy500.play.match.store import Store

PATIENCE_MS = 60_000
COMPILING_SECONDS = 1200  # A first run takes minutes on a busy machine.
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


class Server:
    """`rummy500 play` in a process of its own, on loopback."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self, *options):
        command = [sys.executable, "-m", "rummy500.cli", "play", "--no-browser", "--data-dir", self.folder]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *options], stdout=subprocess.PIPE, text=True
        )
        watchdog = threading.Timer(PATIENCE_MS / 1000, self.process.kill)  # Or a silent server would block the read.
        watchdog.start()
        link = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        watchdog.cancel()
        assert link, "The server printed no link."
        self.url, self.port = link.group(0, 1)
        return self

    def get(self, path):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.url + path, timeout=PATIENCE_MS / 1000) as answer:
            return json.load(answer)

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
    try:
        deadline = time.monotonic() + COMPILING_SECONDS
        while server.get("api/compiling"):
            assert time.monotonic() < deadline, "The server is still compiling."
            time.sleep(0.2)
        yield server
    finally:
        server.kill()


@pytest.fixture
def own_server(tmp_path, shared_server):
    """The shared one has done the compiling."""
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def visit(browser):
    """Opens the page. Any script error, or request to another site, fails the test."""
    contexts, problems = [], []

    def open_page(server, pace="instant", address="", **device):
        context = browser.new_context(**LAPTOP | {"locale": "en-GB", "reduced_motion": "reduce"} | device)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(f"""localStorage.rummy500 ??= '{{"pace": "{pace}"}}'""")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
        page.goto(server.url + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def store(shared_server):
    return Store(shared_server.folder)


@pytest.fixture
def at(reach, visit, shared_server):
    """The page and the match, at a wanted position."""

    def open_at(wanted, rules=None, moves=None, opponent="let", **device):
        match = reach(wanted, rules, opponent, moves)
        page = visit(shared_server, address=f"#match/{match.id}", **device)
        page.wait_for_selector(READY)
        return page, match

    return open_at


@pytest.fixture
def placed(store, visit, shared_server):
    """The page and the match, in practice from a given position."""

    def open_at(position, rules=None, **device):
        rules = rules or Rules()
        match = Match(rules, "let", 0, position=Game.from_position(rules, {"pile": "9c"} | position).position())
        store.add(match)
        page = visit(shared_server, address=f"#match/{match.id}", **device)
        page.wait_for_selector(READY)
        return page, match

    return open_at
