"""Ctrl-C and requests to terminate. They cut short playing and measuring, but never a save."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError


class TrainingInterrupted(KeyboardInterrupt):
    """A signal stopped the run, which has been saved. `curve` has its measurements, and `signal` the number."""

    def __init__(self, signal: int, curve: list[dict[str, float]]) -> None:
        super().__init__(signal, curve)  # So that it survives pickling.
        self.signal = signal
        self.curve = curve

    def __str__(self) -> str:
        return "The run was stopped and saved."


class StopRequest:
    def __init__(self) -> None:
        self.event = threading.Event()
        self.signal: int = signal.SIGINT
        self._interruptible = False

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        on_main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if on_main else ()
        previous = {number: signal.signal(number, self._handle) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    @contextlib.contextmanager
    def interruptible(self) -> Iterator[None]:
        """A signal ends the block at once, however slow the agents in it are. Look at `event` afterwards."""
        try:
            try:
                self._interruptible = True
                yield
            finally:
                self._interruptible = False
        except (KeyboardInterrupt, CancelledError):
            self.event.set()

    def _handle(self, number: int, _frame: object) -> None:
        if not self.event.is_set():
            self.signal = number
            self.event.set()
        if self._interruptible:
            self._interruptible = False
            raise KeyboardInterrupt
