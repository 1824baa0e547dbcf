"""The example for chat-completions servers, against a stand-in on this machine."""

import json
import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from stand_in import StandIn

EXAMPLE = Path(__file__).parents[2] / "examples" / "chat_model.py"
MODEL = "stand-in"
KEY = "not-a-real-key"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.append(self.headers["Authorization"])
        if (self.path, body["model"]) != ("/v1/chat/completions", MODEL):
            self.answer(404, {"error": {"message": "There is no such model."}})
            return
        try:
            reply = self.server.model(body["messages"][-1]["content"])
        except TimeoutError:
            return  # The connection closes without an answer.
        self.answer(200, {"choices": [{"message": {"role": "assistant", "content": reply}}]})

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.model = StandIn()
        server.keys = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(monkeypatch):
    def run(flags):
        monkeypatch.setattr(sys, "argv", [str(EXAMPLE), *flags.split()])
        runpy.run_path(str(EXAMPLE), run_name="__main__")

    return run


def test_it_scores_a_model_and_keeps_the_key_out_of_its_files(server, run, capsys):
    run(f"--url {server.url} --model {MODEL} --key-from OPENAI_API_KEY --log calls.jsonl --out result.json")
    (result,) = json.loads(Path("result.json").read_text())["results"]
    counts = result["text_counts"]
    log = Path("calls.jsonl").read_text()
    assert (result["agent"], result["matches"]) == (MODEL, 2)
    assert counts["calls"] == len(server.keys) == len(log.splitlines())
    assert counts["bad_replies"] == server.model.outcomes["nonsense"] > 0
    assert counts["errors"] == server.model.outcomes["timeout"] > 0
    assert set(server.keys) == {f"Bearer {KEY}"}
    assert KEY not in log + Path("result.json").read_text() + "".join(capsys.readouterr())


def test_a_wrong_model_stops_it_with_the_servers_words_and_no_key_is_sent_unasked(server, run):
    with pytest.raises(SystemExit, match=r"404.*There is no such model"):
        run(f"--url {server.url} --model other --concurrency 1")
    assert set(server.keys) == {None}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "required: --url"),
        ("--url v1", "must begin with http"),
        ("--url {url} --key-from UNSET_KEY", "is set"),
        ("--url {url} --out result.txt", "--out must be"),
    ],
)
def test_after_a_missing_or_bad_flag_it_contacts_nothing(server, run, capsys, flags, message):
    with pytest.raises(SystemExit):
        run(f"--model {MODEL} {flags.format(url=server.url)}")
    assert message in capsys.readouterr().err
    assert server.keys == []
