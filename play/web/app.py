"""The web server: the page, its requests, and the checks that come before them all."""

import logging
import mimetypes
import os
import socket
import threading
import webbrowser
from typing import Any

import waitress
from flask import Flask, Response, redirect, request, send_from_directory
from werkzeug.exceptions import HTTPException

from rummy500.env import IllegalActionError, Rules, Rummy500Error
from rummy500.play.errors import TableError, error_key
from rummy500.play.language import FOLDER, LANGUAGES, Words
from rummy500.play.match.service import MatchService
from rummy500.play.web.access import Access
from rummy500.play.web.api import Lobby, api
from rummy500.play.web.follow_api import follow_api

MAX_REQUEST_BYTES = 1024 * 1024
# Python takes these from the Windows registry, where other programs change them. A browser then refuses the files.
_FILE_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}
_HTTP_KEYS = {413: "too_large", 500: "server"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
USUAL_PORT = 8500
THREADS = 24  # A review keeps one for a long time, and so does each request that waits for compiling.


def serve(
    service: MatchService, access: Access, port: int | None, browser: bool, rules: Rules | None, language: str | None
) -> None:
    """Run until the person stops it."""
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


def create_app(service: MatchService, access: Access, rules: Rules | None = None, language: str | None = None) -> Flask:
    for suffix, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(api(service, Lobby(service, rules, language)))
    app.register_blueprint(follow_api(service))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/static/lang/<name>", "words", lambda name: send_from_directory(FOLDER, name))
    app.before_request(lambda: _admit(access))
    app.after_request(_with_headers)
    app.register_error_handler(Rummy500Error, _refusal)
    app.register_error_handler(HTTPException, _http_refusal)
    return app


def _admit(access: Access) -> Any:
    """Raise for a request that may not come in. The link's token is traded for a cookie."""
    if not access.knows_host(request.headers.get("Host", "")):
        raise TableError("forbidden", "Unknown host name. Use the link that rummy500 play printed.", 403)
    if request.headers.get("Origin") not in (None, request.host_url.removesuffix("/")):
        raise TableError("forbidden", "Requests from other sites are refused.", 403)
    offered = request.args.get("token") if access.token and request.path == "/" else None
    if not access.accepts(offered or request.cookies.get(_cookie_name(), "")):
        raise TableError("token", "Open the whole link that rummy500 play printed, with its token.", 403)
    if offered:
        response = redirect("/")
        response.set_cookie(_cookie_name(), offered, httponly=True, samesite="Lax")
        return response
    return None


def _cookie_name() -> str:
    """A browser shares a machine's cookies among all its ports, so each table needs a name of its own."""
    port = request.host.rpartition(":")[2]
    return f"rummy500-token-{port}" if port.isdecimal() else "rummy500-token"


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refusal(error: Rummy500Error) -> Any:
    """JSON for the page's own requests, and plain text for a person who followed a link."""
    text = Words(request.accept_languages.best_match(LANGUAGES, "en")).error(error)
    if not request.path.startswith("/api/"):
        return Response(text, _status(error), mimetype="text/plain")
    field = error.details.get("field", "")
    return {"error": error_key(error), "message": str(error), "text": text, "field": field}, _status(error)


def _status(error: Rummy500Error) -> int:
    if isinstance(error, TableError):
        return error.status
    return 422 if isinstance(error, IllegalActionError) else 400


def _http_refusal(error: HTTPException) -> Any:
    status = error.code or 500
    return _refusal(TableError(_HTTP_KEYS.get(status, "invalid"), f"{error.name}. {error.description}", status))
