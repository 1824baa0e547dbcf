"""The link for a phone. The server has a token as it would on a network, but listens only on loopback."""

import threading
from types import SimpleNamespace

import pytest
from browsing import PHONE, press, settled
from playwright.sync_api import expect
from werkzeug.serving import make_server

from rummy500.play.web.access import Access
from rummy500.play.web.app import create_app

pytestmark = pytest.mark.slow

TOKEN = "abc234"


@pytest.fixture
def guarded(service):
    server = make_server("127.0.0.1", 0, create_app(service, Access(token=TOKEN)), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield SimpleNamespace(url=f"http://127.0.0.1:{server.port}/")
    server.shutdown()


def test_a_second_browser_gets_in_only_by_the_link(guarded, reach, visit):
    match = reach(lambda game: True)
    first = visit(guarded, address=f"?token={TOKEN}")
    press(first, "Draw")
    settled(first, 1)

    phone = visit(guarded, locale="da-DK", **PHONE)
    expect(phone.locator("body")).to_have_text("Åbn hele det link, som rummy500 play viste.")
    phone.goto(f"{guarded.url}?token={TOKEN}")
    settled(phone, 1)
    assert phone.url == f"{guarded.url}#match/{match.id}"
    phone.reload()
    expect(phone.locator("#hand .card")).to_have_count(8)
