"""Splits a pairing's matches into batches and plays them. They come back in order, however they were played."""

import functools
import os
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait

from rummy500.env.support.threads import Pool, interruptibly
from rummy500.eval.arena.loop import Pace
from rummy500.eval.matches.pairing import GAME_NUMBERS, LARGEST_BATCH, Pairing, Played

_BATCH_SECONDS = 2.0
_SLOW_BATCH_SECONDS = 10.0  # `search` gains much from having many matches under way.
_FIRST_BATCH = 64
_BATCH_GROWTH = 8
_FIRST_USER_BATCH = 8
_LARGEST_USER_BATCH = 256
_QUEUED_A_THREAD = 3  # A long match at the head of the queue must not leave the other threads idle.
MAX_CONCURRENCY = GAME_NUMBERS // _QUEUED_A_THREAD
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def played_batches(pairing: Pairing, matches: int, threads: int, concurrency: int) -> Generator[Played, None, None]:
    """`threads` share the work of our own agents. With a user's agent, `concurrency` matches are played at a time."""
    if all(adapter.thread_safe for adapter in pairing.adapters):
        return _in_growing_batches(pairing, matches, threads)
    if concurrency > 1:
        return _match_by_match(pairing, matches, concurrency)
    return _on_this_thread(pairing, matches)


def _on_this_thread(pairing: Pairing, matches: int) -> Generator[Played, None, None]:
    """The sizes are fixed, so that an agent with a generator of its own is asked in the same order in every run."""
    largest = _LARGEST_USER_BATCH if all(adapter.batched for adapter in pairing.adapters) else 1
    start = 0
    while start < matches:
        stop = min(start + min(max(start, _FIRST_USER_BATCH), largest), matches)
        yield pairing.play(range(start, stop))
        start = stop


def _in_growing_batches(pairing: Pairing, matches: int, threads: int) -> Generator[Played, None, None]:
    """A batch is small at first, and grows for as long as batches are quick."""
    slow = any(adapter.slow for adapter in pairing.adapters)
    seconds, first = (_SLOW_BATCH_SECONDS, 1) if slow else (_BATCH_SECONDS, _FIRST_BATCH)
    pace = Pace(seconds, LARGEST_BATCH, _BATCH_GROWTH, first)
    fair_share = max(matches // (2 * threads - 1), 1)

    def play(batch: range) -> Played:
        began = time.perf_counter()
        played = pairing.play(batch)
        pace.note(len(batch), time.perf_counter() - began)
        return played

    return _on_threads(pairing, matches, threads, play, lambda: min(pace.size, fair_share))


def _match_by_match(pairing: Pairing, matches: int, concurrency: int) -> Generator[Played, None, None]:
    """Each match has a thread, so that none waits for another's slow move. Nor does Ctrl-C wait for one."""
    most_under_way = _QUEUED_A_THREAD * concurrency

    def play(match: range) -> Played:
        return interruptibly(functools.partial(pairing.play, match, match.start % most_under_way))

    return _on_threads(pairing, matches, concurrency, play, lambda: 1)


def _on_threads(
    pairing: Pairing, matches: int, threads: int, play: Callable[[range], Played], next_size: Callable[[], int]
) -> Generator[Played, None, None]:
    pool = Pool(threads, "rummy500-eval")
    jobs: deque[Future[Played]] = deque()
    start = 0
    try:
        while start < matches or jobs:
            while start < matches and _has_room(jobs, threads):
                stop = min(start + next_size(), matches)
                jobs.append(pool.submit(play, range(start, stop)))
                start = stop
            if jobs[0].done():
                yield jobs.popleft().result()
            else:
                wait([job for job in jobs if not job.done()], _WAKE_SECONDS, "FIRST_COMPLETED")
    finally:
        pairing.stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _has_room(jobs: deque[Future[Played]], threads: int) -> bool:
    return len(jobs) < _QUEUED_A_THREAD * threads and sum(not job.done() for job in jobs) < threads
