"""Shares work among threads, in a way that survives a fork and can be pickled."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from rummy500.env.errors import whole_number

T = TypeVar("T")
MAX_THREADS = 1024


class Threads:
    """The calling thread and `count - 1` more, which start when they are first needed."""

    def __init__(self, count: int) -> None:
        self.count = whole_number("threads", count, 1, MAX_THREADS)
        self._pool: ThreadPoolExecutor | None = None
        self._process = os.getpid()

    def share(self, work: Callable[[int, int], T], size: int) -> list[T]:
        """Call `work(start, stop)` on each thread's stretch of `range(size)`, and return the results in order."""
        if self.count == 1 or size <= 1:
            return [work(0, size)]
        shares = min(self.count, size)
        own, *others = itertools.pairwise(size * part // shares for part in range(shares + 1))
        pool = self._running_pool()
        jobs = [pool.submit(work, *stretch) for stretch in others]
        try:
            first = work(*own)
        finally:
            wait(jobs)  # Even after an error, no thread may still be writing when the caller goes on.
        return [first, *(job.result() for job in jobs)]

    def close(self) -> None:
        """Stop the threads. They start again if there is more work."""
        if self._pool is not None and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def _running_pool(self) -> ThreadPoolExecutor:
        # A forked child inherits the pool but not its threads, and would wait for them for ever.
        if self._pool is None or self._process != os.getpid():
            self._pool = ThreadPoolExecutor(self.count - 1)
            self._process = os.getpid()
        return self._pool

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_pool": None}
