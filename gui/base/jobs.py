"""Work that runs off the GUI thread, with progress and cancel."""

from __future__ import annotations

import ctypes
import platform
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ...engine.base.errors import UserError
from ...engine.progress import Cancelled, Progress, Stopwatch
from ...hardware.devices import DeviceError

_SECONDS_BETWEEN_REPORTS = 0.05


def _give_back_memory() -> None:
    """glibc keeps what each thread has freed, which adds up to more than a plate's spectra."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Job:
    """`text` and `share` are its progress. A job with no title is too brief to show."""

    def __init__(self, title: str, key: object, changed: Callable[[], None]) -> None:
        self.title, self.key, self.text, self.share = title, key, title, 0.0
        self.progress, self.watch = Progress(self._report), Stopwatch()
        self.thread: threading.Thread
        self._changed, self._reported = changed, 0.0

    def _report(self, share: float, text: str) -> None:
        self.share, self.text = share, text
        self.watch.note(share)
        if time.monotonic() > self._reported + _SECONDS_BETWEEN_REPORTS or not share:
            self._reported = time.monotonic()
            self._changed()


class Jobs(QObject):
    """Runs jobs on threads, and their callbacks on the GUI thread.

    The `failed` signal gives every unexpected error, and any other that a job has no handler for.
    """

    changed = Signal()
    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: list[Job] = []
        self._turns: Iterator[None] = iter(())
        self._turner = QTimer(self, interval=8)
        self._turner.timeout.connect(self._take_turn)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def shown(self) -> list[Job]:
        """The running jobs that have a title and are not cancelled."""
        return [job for job in self._running if job.title and not job.progress.cancelled]

    @property
    def busy(self) -> bool:
        return bool(self._running) or self._turner.isActive()

    def is_running(self, key: object) -> bool:
        return any(job.key == key and not job.progress.cancelled for job in self._running)

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the GUI thread make this call."""
        self._posted.emit(call)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] = lambda result: None,
        *,
        key: object = None,
        failed: Callable[[Exception], object] | None = None,
        ended: Callable[[], object] = lambda: None,
    ) -> Job:
        """Run `work` on a thread. Then call `done` with its result or `failed` with its error.

        `ended` is called last, and is the only callback of a cancelled job. Earlier jobs with the
        same `key` are cancelled. A job with no title does not show in the status bar.
        """
        if key is not None:
            self.cancel(key)
        job = Job(title, key, lambda: self.post(self.changed.emit))

        def finish(outcome: Callable[[], object] | None) -> None:
            if job not in self._running:
                return
            job.thread.join()
            self._running.remove(job)
            if outcome and not job.progress.cancelled:
                outcome()
            ended()
            self.changed.emit()

        def fail(error: Exception) -> None:
            if failed:
                failed(error)
            is_handled = failed and isinstance(error, UserError | DeviceError)
            if not is_handled:
                self.failed.emit(error)

        def run() -> None:
            outcome: Callable[[], object] | None = None
            try:
                outcome = partial(done, work(job.progress))
            except Cancelled:
                pass
            except Exception as error:
                outcome = partial(fail, error)
            if title:
                _give_back_memory()
            self.post(partial(finish, outcome))

        job.thread = threading.Thread(target=run, name=f"job: {title}")
        self._running.append(job)
        job.thread.start()
        self.changed.emit()
        return job

    def in_turns(self, turns: Iterator[None]) -> None:
        """Run a generator on the GUI thread, and let the window respond at each `yield`."""
        self._turns = turns
        self._turner.start()

    def finish_turns(self) -> None:
        """Run the rest of the `in_turns` generator now."""
        while self._turner.isActive():
            self._take_turn()

    def _take_turn(self) -> None:
        self._turner.stop()
        with suppress(StopIteration):
            next(self._turns)
            self._turner.start()

    def cancel(self, key: object = None) -> None:
        """Cancel the jobs with this key or, without one, all that show. Returns at once."""
        for job in self._running:
            is_meant = bool(job.title) if key is None else job.key == key
            if is_meant:
                job.progress.cancel()
        self.changed.emit()

    def stop(self) -> None:
        """Cancel everything and wait for it. No callback follows."""
        running, self._running = self._running, []
        for job in running:
            job.progress.cancel()
        for job in running:
            job.thread.join()
        self.changed.emit()

    def _call(self, call: Callable[[], object]) -> None:
        call()
