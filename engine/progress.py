"""The progress-and-cancel argument that every long call takes."""

import time
from collections.abc import Callable


class Cancelled(Exception):
    """The caller asked for the work to stop."""


class _State:
    """What a progress shares with its parts."""

    cancelled = False


class Progress:
    """Passes on how far the work is, and raises `Cancelled` inside it once that is asked for."""

    def __init__(self, report: Callable[[float, str], None] = lambda share, text: None) -> None:
        self._report = report
        self._state = _State()

    def cancel(self) -> None:
        """Ask the work to stop. Safe to call from any thread."""
        self._state.cancelled = True

    @property
    def cancelled(self) -> bool:
        """Whether the work has been asked to stop."""
        return self._state.cancelled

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
        return self._child(lambda share, _: self._report((done + share) / total, text))

    def between(self, start: float, end: float) -> "Progress":
        """The progress of a stage that takes the work from one share to another."""
        return self._child(lambda share, text: self._report(start + share * (end - start), text))

    def silent(self) -> "Progress":
        """One that reports nothing, and is cancelled with this one."""
        return self._child(lambda share, text: None)

    def _child(self, report: Callable[[float, str], None]) -> "Progress":
        child = Progress(report)
        child._state = self._state
        return child

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Another process gets one that does nothing. Cancelling ends that process."""
        return Progress, ()


class Stopwatch:
    """Says how long work has taken and has left, from the shares that it is told of."""

    # Nothing is said of less than this many seconds.
    BRIEF_S = 2

    def __init__(self) -> None:
        self._began = self._stage_began = self._moved = time.monotonic()
        self._first = self._share = 0.0

    def note(self, share: float) -> None:
        """A share that falls is the start of another stage."""
        if share < self._share:
            self._stage_began, self._first = time.monotonic(), share
        if share != self._share:
            self._moved, self._share = time.monotonic(), share

    def text(self) -> str:
        """Such as " (12 s, about 40 s left)", or "" at first."""
        now, done = time.monotonic(), self._share - self._first
        if now - self._began < self.BRIEF_S:
            return ""
        taken = self._moved - self._stage_began
        left = taken * (1 - self._share) / done - (now - self._moved) if done > 0 else 0
        is_known = taken >= self.BRIEF_S / 2 and left >= 1
        return f" ({_clock(now - self._began)}{f', about {_clock(left)} left' if is_known else ''})"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
