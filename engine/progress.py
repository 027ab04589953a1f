"""The progress-and-cancel argument that every long call takes."""

import threading
from collections.abc import Callable


class Cancelled(Exception):
    """The caller asked for the work to stop."""


class Progress:
    """Passes on how far the work is, and raises `Cancelled` inside it once that is asked for."""

    def __init__(self, report: Callable[[float, str], None] = lambda share, text: None) -> None:
        self._report = report
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def update(self, share: float, text: str) -> None:
        self.check()
        self._report(share, text)

    def part(self, done: int, total: int, text: str) -> "Progress":
        """For the next of several equal tasks. Its shares move within that task's, under `text`."""
        self.update(done / total, text)
        return Progress(lambda share, _: self.update((done + share) / total, text))

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Another process gets one that does nothing. Cancelling ends that process."""
        return Progress, ()
