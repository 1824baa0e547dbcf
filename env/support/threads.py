"""Work on other threads: shared among several, or moved aside so that Ctrl-C need not wait for it."""

import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from rummy500.env.errors import whole_number

T = TypeVar("T")
MAX_THREADS = 1024
_POLL_SECONDS = 0.05

_this_thread = threading.local()  # A thread of a `Pool` keeps the pool's `cancelled` event here.


def interruptibly(work: Callable[[], T]) -> T:
    """Do the work on a thread of its own, and wait for it. Ctrl-C ends the wait, even during a long call into C.

    The work then goes on in the background, until it is done or the program ends.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    cancelled = getattr(_this_thread, "cancelled", threading.Event())
    while wait([outcome], _POLL_SECONDS).not_done:
        if cancelled.is_set():
            raise KeyboardInterrupt
    return outcome.result()


class Pool(ThreadPoolExecutor):
    """Only the main thread gets Ctrl-C. Cancelling this pool's jobs passes it on to those inside `interruptibly`."""

    def __init__(self, count: int, name: str = "") -> None:
        self.process = os.getpid()
        self._cancelled = threading.Event()
        super().__init__(count, name, initializer=setattr, initargs=(_this_thread, "cancelled", self._cancelled))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if cancel_futures:
            self._cancelled.set()
        super().shutdown(wait, cancel_futures=cancel_futures)


class Threads:
    """The calling thread and `count - 1` more, which start when first needed. It survives a fork or a pickle."""

    def __init__(self, count: int) -> None:
        self.count = whole_number("threads", count, 1, MAX_THREADS)
        self._pool: Pool | None = None

    def share(self, work: Callable[[int, int], T], size: int) -> list[T]:
        """Call `work(start, stop)` on each thread's stretch of `range(size)`, and return the results in order."""
        if self.count == 1 or size <= 1:
            return [work(0, size)]
        shares = min(self.count, size)
        own, *others = itertools.pairwise(size * part // shares for part in range(shares + 1))
        pool = self._running_pool()
        jobs = [pool.submit(work, *stretch) for stretch in others]
        try:
            return [work(*own), *(job.result() for job in jobs)]
        except BaseException:
            self.close()  # No thread may still be writing when the caller goes on.
            raise

    def close(self) -> None:
        """Stop the threads. They start again if there is more work."""
        if self._pool is not None and self._pool.process == os.getpid():
            self._pool.shutdown(cancel_futures=True)
        self._pool = None

    def _running_pool(self) -> Pool:
        # A forked child inherits the pool but not its threads, and would wait for them for ever.
        if self._pool is None or self._pool.process != os.getpid():
            self._pool = Pool(self.count - 1)
        return self._pool

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_pool": None}
