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
        """Ask the work to stop. Safe to call from any thread."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        """Whether the work has been asked to stop."""
        return self._cancelled.is_set()

    def check(self) -> None:
        """Raise `Cancelled` if the work has been asked to stop."""
        if self.cancelled:
            raise Cancelled

    def update(self, share: float, text: str) -> None:
        """Report the share that is done, from 0 to 1, and what is being done. It checks too."""
        self.check()
        self._report(share, text)

    def part(self, done: int, total: int, text: str) -> "Progress":
        """The progress of the next of `total` equal tasks, of which `done` are finished."""
        self.update(done / total, text)
        return Progress(lambda share, _: self.update((done + share) / total, text))

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Another process gets one that does nothing. Cancelling ends that process."""
        return Progress, ()
