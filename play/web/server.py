"""Runs the web application until the person stops it."""

import logging
import os
import socket
import threading
import webbrowser

import waitress

from rummy500.env import Rules, Rummy500Error
from rummy500.play.match.service import MatchService
from rummy500.play.web.access import Access
from rummy500.play.web.app import MAX_REQUEST_BYTES, create_app

USUAL_PORT = 8500
THREADS = 24  # A review keeps one for a long time, and so does each request that waits for compiling.


def _listen(host: str, port: int | None) -> socket.socket:
    """On the port asked for, or else on the usual one, or else on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in (USUAL_PORT, 0) if port is None else (port,):
        try:
            return socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:
            number = getattr(error, "errno", None) or 0
            why = os.strerror(number) if number > 0 else "No such address"
    raise Rummy500Error(f"Cannot listen on {host}, port {port or USUAL_PORT}: {why}. Choose another --port or --host.")


def serve(
    service: MatchService, access: Access, port: int | None, browser: bool, rules: Rules | None, language: str | None
) -> None:
    listener = _listen(access.host, port)
    app = create_app(service, access, rules, language)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page's files always queue for a moment.
    # Waitress's limit is the wider, so that a request that is a little too large gets our own answer.
    server = waitress.create_server(
        app, sockets=[listener], threads=THREADS, max_request_body_size=4 * MAX_REQUEST_BYTES
    )
    here, *elsewhere = access.links(listener.getsockname()[1])
    lines = [f"The table is at {here}", *(f"On a phone on the same network: {link}" for link in elsewhere)]
    print(*lines, f"Matches are saved in {service.store.path}. Stop with Ctrl+C.", sep="\n", flush=True)
    service.start_compiling()
    if browser:
        threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
    server.run()
