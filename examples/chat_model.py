"""Scores a language model behind any server with the usual chat-completions interface. Needs only rummy500.

python chat_model.py --url http://localhost:8000/v1 --model NAME --matches 2 --log calls.jsonl
"""

import argparse
import json
import os
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path

from rummy500.agents import TextAgent
from rummy500.env import Rummy500Error
from rummy500.eval import EvaluationError, Interrupted, Result, evaluate, save_results

BUSY = (429, 500, 502, 503, 504)
BUSY_PAUSE_SECONDS = 5
ERROR_LENGTH = 300


@dataclass
class ChatModel:
    """A function from a prompt to a reply. It keeps nothing between calls, so many threads can share it."""

    url: str
    model: str
    timeout: float
    key: str | None = field(default=None, repr=False)

    def __call__(self, prompt: str) -> str:
        body = {"model": self.model, "messages": [{"role": "user", "content": prompt}]}
        address = f"{self.url.rstrip('/')}/chat/completions"
        request = urllib.request.Request(address, json.dumps(body).encode(), {"Content-Type": "application/json"})
        if self.key:
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")  # For this server alone.
        try:
            with urllib.request.urlopen(request, timeout=self.timeout) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except urllib.error.HTTPError as error:
            explanation = error.read(ERROR_LENGTH).decode(errors="replace")
            if error.code in BUSY:
                time.sleep(BUSY_PAUSE_SECONDS)  # TextAgent asks again at once.
            raise ConnectionError(f"{error}. {explanation}") from None


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", required=True, help="the server's address, up to /chat/completions")
    parser.add_argument("--model", required=True, help="the model's name on that server")
    parser.add_argument("--key-from", metavar="VARIABLE", help="the environment variable that holds the server's key")
    parser.add_argument("--timeout", type=float, default=120, help="seconds to wait for a reply")
    parser.add_argument("--against", default="let")
    parser.add_argument("--matches", type=int, default=2, help="each takes a hundred calls or more")
    parser.add_argument("--concurrency", type=int, default=8, help="matches at a time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", help="a file to which every prompt and reply is added")
    parser.add_argument("--out", type=Path, help="a .json, .csv or .html file for the result")
    args = parser.parse_args()
    if not args.url.lower().startswith(("http://", "https://")):
        parser.error("--url must begin with http:// or https://")
    if not args.timeout > 0:
        parser.error("--timeout must be above 0")
    if args.out and not (args.out.suffix in (".json", ".csv", ".html") and args.out.parent.is_dir()):
        parser.error("--out must be a .json, .csv or .html file in a folder that exists")
    args.key = os.environ.get(args.key_from, "").strip() if args.key_from else None
    if args.key == "":
        parser.error("--key-from takes the name of an environment variable that is set, and not the key itself")
    return args


def show(results: list[Result], out: Path | None) -> None:
    for result in results:
        print(result)
        print(result.text_counts)
        if out:
            save_results(result, out)


def main() -> None:
    args = read_flags()
    agent = TextAgent(ChatModel(args.url, args.model, args.timeout, args.key), name=args.model, log=args.log)
    try:
        result = evaluate(
            agent, args.against, matches=args.matches, seed=args.seed, concurrency=args.concurrency, progress=True
        )
    except (EvaluationError, Interrupted) as stop:
        show(stop.results, args.out)  # The finished deals have been paid for.
        sys.exit(str(stop) or "Interrupted.")
    show([result], args.out)


if __name__ == "__main__":
    try:
        main()
    except Rummy500Error as error:
        sys.exit(str(error))
