"""These go through Flask's test client: nothing here opens a connection."""

import socket
import sys
from types import SimpleNamespace

import pytest
from werkzeug.test import Client

from rummy500.play.web.access import Access
from rummy500.play.web.app import create_app

PHONES_WAY_IN = "192.0.2.7"  # From the range that is kept for examples.


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8500", "Origin": "http://127.0.0.1:8500"}, 200),
        ({"Host": "[::1]:8500"}, 200),
        ({"Host": "cards.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "["}, 403),
        ({"Host": PHONES_WAY_IN}, 403),
        ({"Origin": "http://cards.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(client, store, headers, status):
    assert client.post("/api/matches", json={"opponent": "let", "rules": {}}, headers=headers).status_code == status
    assert len(store.recent()) == (status == 200)


def test_only_loopback_goes_without_a_token():
    assert [Access.for_host(host).token for host in ("127.0.0.1", "LocalHost", "[::1]", "")] == [None] * 4
    assert len({Access.for_host(host).token for host in ("0.0.0.0", "::", PHONES_WAY_IN)} - {None}) == 3


def test_an_open_table_needs_the_token_from_its_link(service):
    access = Access.for_host("0.0.0.0")
    phone = create_app(service, access).test_client()

    def status(path):
        with phone.get(path, base_url=f"http://{PHONES_WAY_IN}:8500", follow_redirects=True) as response:
            return response.status_code

    assert {status(path) for path in ("/", "/api/lobby", "/static/js/main.js", "/?token=wrong", "/?token=æ")} == {403}
    assert status(f"/?token={access.token}") == status("/api/lobby") == 200
    assert phone.get(f"/?token={access.token}", base_url="http://cards.example").status_code == 403


def test_two_tables_on_one_machine_keep_their_own_tokens(service):
    tables = {port: Access.for_host("0.0.0.0") for port in (8500, 8501)}
    apps = {str(port): create_app(service, access) for port, access in tables.items()}
    phone = Client(lambda environ, respond: apps[environ["SERVER_PORT"]](environ, respond))

    def status(port, path):
        return phone.get(path, base_url=f"http://{PHONES_WAY_IN}:{port}").status_code

    status(8500, f"/?token={tables[8500].token}")
    assert (status(8500, "/api/lobby"), status(8501, "/api/lobby")) == (200, 403)
    status(8501, f"/?token={tables[8501].token}")
    assert (status(8500, "/api/lobby"), status(8501, "/api/lobby")) == (200, 200)


def test_the_links_come_from_the_adapters_without_a_socket(monkeypatch):
    addresses = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", PHONES_WAY_IN, ("::1", 0, 0))]
    monkeypatch.setitem(sys.modules, "ifaddr", SimpleNamespace(get_adapters=lambda: [SimpleNamespace(ips=addresses)]))
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.delattr(socket, name)
    assert Access("0.0.0.0", "abc").links(80) == [
        f"http://{host}:80/?token=abc" for host in ("127.0.0.1", PHONES_WAY_IN)
    ]
    assert Access("::1").links(80) == ["http://[::1]:80/"]
