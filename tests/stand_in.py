"""A stand-in for a language model. `python -m stand_in`, run in `tests/`, measures what `concurrency` gains."""

import random
import re
import threading
import time
from collections import Counter

from rummy500.agents import TextAgent
from rummy500.eval import evaluate

NONSENSE_SHARE = 0.2
TIMEOUT_SHARE = 0.01
TIMEOUT_CALLS = 10  # A timeout takes as long as this many calls.
MATCHES = 32


def legal_moves(prompt):
    return re.search(r"^Legal moves: (.*)", prompt, re.M)[1].split(", ")


def eager_move(prompt):
    legal = legal_moves(prompt)
    return next((move for move in legal if move.startswith(("meld", "lay"))), legal[0])


class StandIn:
    """Its luck follows from the prompt and how often it has been asked, so the order of the calls does not matter."""

    def __init__(self, seconds=0.0):
        self.seconds = seconds
        self.asked = Counter()
        self.outcomes = Counter()
        self.lock = threading.Lock()

    def __call__(self, prompt):
        with self.lock:
            self.asked[prompt] += 1
            luck = random.Random(f"{self.asked[prompt]} {prompt}").random()
            outcome = "timeout" if luck < TIMEOUT_SHARE else "nonsense" if luck > 1 - NONSENSE_SHARE else "move"
            self.outcomes[outcome] += 1
        if outcome == "timeout":
            time.sleep(TIMEOUT_CALLS * self.seconds)
            raise TimeoutError("The model took too long.")
        time.sleep(self.seconds)
        if outcome == "nonsense":
            return "What a lovely game this is!"
        return f"Let me think about it.\n<move>{eager_move(prompt)}</move>"


def timed(concurrency):
    began = time.perf_counter()
    result = evaluate(TextAgent(StandIn(seconds=0.02)), "let", matches=MATCHES, concurrency=concurrency)
    seconds = time.perf_counter() - began
    print(f"concurrency={concurrency}: {seconds:.1f} s, {result.wins} wins, {result.text_counts}")
    return seconds, result


def main():
    evaluate(TextAgent(StandIn()), "let", matches=2)  # So that neither run has to compile.
    at_once, result = timed(MATCHES)
    one_by_one, same_result = timed(1)
    assert result == same_result
    print(f"The results are the same, and concurrency={MATCHES} is {one_by_one / at_once:.1f} times as fast.")


if __name__ == "__main__":
    main()
