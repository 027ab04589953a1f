"""The instrument as the window uses it: one connection, and one thing at a time with the laser."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...engine.acquisition import session
from ...engine.acquisition.live import Live, LiveFrame
from ...engine.acquisition.positioning import here
from ...engine.acquisition.runner import Ending, Runner, Saved
from ...engine.base.errors import UserError
from ...engine.data.plan import Mark
from ...engine.progress import Progress
from ...engine.project.store import Project
from ...hardware.devices import Check, DeviceError, LaserState
from ...hardware.instrument import Instrument, PartFailed
from ...hardware.wiring import Setup
from ..base.jobs import Job, Jobs

_SAVED_SHOWS_S = 0.2


class Station(QObject):
    """The connection to the instrument, and its live view, moves and runs.

    It has its own `jobs`, so that cancelling an analysis never stops a run.
    """

    changed = Signal()
    laser_changed = Signal()
    # The latest `LiveFrame` or `Saved`. Those that came faster than the screen are dropped.
    spectrum_arrived = Signal(object)
    run_ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self._last_move: Job | None = None
        self.setup = session.remembered_setup()
        self.instrument: Instrument | None = None
        self.failure: PartFailed | None = None
        self.laser: LaserState | None = None
        self.position: Mark | None = None
        self.live: Live | None = None
        self.runner: Runner | None = None
        self.warning = ""
        self.connecting = False
        # The parts that did not answer when they were last asked.
        self.silent: set[str] = set()
        self._latest: LiveFrame | Saved | None = None
        self._shown: object = None
        self._shown_until = 0.0
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._tick)

    @property
    def busy(self) -> str:
        """Why the stage cannot be sent anywhere now, or ""."""
        if self.connecting:
            return "The instrument is connecting."
        if self.instrument is None:
            return "Connect an instrument first."
        return "A run is under way." if self.runner else ""

    def connect_to(self, setup: Setup, then: Callable[[], object] = lambda: None) -> None:
        """Stop everything, close any connection, connect in the background, and call `then`."""
        self.halt()
        old, self.instrument = self.instrument, None
        self.setup, self.failure, self.connecting = setup, None, True
        self.silent = set()
        made: list[Instrument] = []

        def work(progress: Progress) -> Mark:
            if old:
                old.close()
            with suppress(UserError):  # Not remembering it is no reason not to connect.
                session.remember_setup(setup)
            made.append(Instrument(setup, progress.check))
            made[0].bench.faults = old.bench.faults if old else set()
            return here(made[0])

        def done(position: Mark) -> None:
            self.instrument, self.position, self.connecting = made.pop(), position, False
            self._timer.start()
            self._tick()
            then()

        def failed(error: Exception) -> None:
            self.failure = error if isinstance(error, PartFailed) else None
            self.jobs.failed.emit(error)

        def ended() -> None:
            self.connecting = False
            for unwanted in made:
                unwanted.close()
            if old and self.instrument is None:
                self._remember_laser(old)
            self.changed.emit()

        self.jobs.start("Connecting", work, done, key="connect", failed=failed, ended=ended)
        self.changed.emit()

    def shut_down(self) -> bool:
        """Disconnect. True if the laser could not be confirmed to be off."""
        self.halt()
        old, self.instrument = self.instrument, None
        self._timer.stop()
        if old:
            old.close()
            self._remember_laser(old)
        self.changed.emit()
        return bool(old and self.laser)

    def stop(self) -> None:
        """The Stop button: cancel every job and have the laser switched off. Returns at once."""
        self.jobs.cancel()
        if self.instrument:
            self.instrument.laser.stop()

    def halt(self) -> None:
        """Stop, and wait until nothing uses the instrument or the project."""
        self.stop()
        self.jobs.stop()
        self.live = self.runner = None
        self.connecting = False
        self.changed.emit()

    def move(
        self,
        motion: Callable[[Instrument, Check], Any],
        then: Callable[[Any], object] = lambda result: None,
    ) -> None:
        """Run `motion` in the background, after any earlier one, and pass its result to `then`."""
        instrument = self.instrument
        if instrument is None or self.runner:
            return

        before = self._last_move

        def work(progress: Progress) -> tuple[Any, Mark]:
            if before:  # Quick clicks take turns, so no jog is lost and no mark is made midway.
                before.thread.join()
            progress.check()
            return motion(instrument, progress.check), here(instrument)

        def done(outcome: tuple[Any, Mark]) -> None:
            result, self.position = outcome
            then(result)

        self._last_move = self.jobs.start("Moving", work, done, ended=self.changed.emit)

    def ask_devices(self) -> None:
        """Bring `silent` up to date. A run or the live view is left alone: a fault would end it."""
        instrument = self.instrument

        def done(silent: set[str]) -> None:
            if instrument is self.instrument and silent != self.silent:
                self.silent = silent
                self.changed.emit()

        if instrument and not (self.live or self.runner or self.jobs.busy):
            self.jobs.start("", lambda _: instrument.silent_parts(), done)
        elif self.runner:
            done(set())

    def start_live(self, exposure_ms: float, power_percent: float) -> None:
        if self.instrument is None or self.live or self.runner:
            return
        self.live = live = Live(self.instrument, exposure_ms, power_percent)

        def ended() -> None:
            self.live = None
            self.changed.emit()

        self.jobs.start("Live", partial(live.run, show=self._take), key="live", ended=ended)
        self.changed.emit()

    def stop_live(self) -> None:
        self.jobs.cancel("live")

    def start_run(self, project: Project, number: int) -> None:
        if self.instrument is None or self.runner:
            return
        self.halt()
        self.runner = runner = Runner(project, number, self.instrument, self._take)
        endings = [Ending("failed")]

        def work(progress: Progress) -> None:
            endings.append(session.run_awake(runner, progress, partial(setattr, self, "warning")))
            with suppress(DeviceError):
                self.position = here(self.instrument) if self.instrument else None

        def ended() -> None:
            self._tick()
            self.runner = None
            self.changed.emit()
            self.run_ended.emit(endings[-1])

        self.jobs.start("Starting", work, key="run", ended=ended)
        self.changed.emit()

    def pause(self) -> None:
        if self.runner:
            self.runner.pause_wanted = True
            self.changed.emit()

    def _take(self, latest: LiveFrame | Saved) -> None:
        self._latest = latest

    def _remember_laser(self, closed: Instrument) -> None:
        """A laser that was never seen to go off stays in view after disconnecting."""
        self.laser = None if closed.laser.state.on is False else LaserState(None)
        self.laser_changed.emit()

    def _tick(self) -> None:
        """Tell the laser's guard that the window responds, and pass on new states and spectra."""
        if self.instrument is None:
            return
        self.instrument.laser.window_is_alive()
        if self.instrument.laser.state != self.laser:
            self.laser = self.instrument.laser.state
            self.laser_changed.emit()
        if self._latest is not self._shown and time.monotonic() > self._shown_until:
            self._shown = self._latest
            hold_s = _SAVED_SHOWS_S if isinstance(self._shown, Saved) else 0
            self._shown_until = time.monotonic() + hold_s
            self.spectrum_arrived.emit(self._shown)
