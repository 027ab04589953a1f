"""The only way to the laser. It trusts nothing that it has not read back."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .devices import Check, DeviceError, Glitch, Laser, LaserState

UNKNOWN = "LASER STATE UNKNOWN. Switch the laser off by hand."
NOT_OFF = "The laser did not go off when told to. Switch it off by hand."
FROZEN_S = 10.0
_POLL_S = 0.2
# How long a device has to obey a command, and how long once it reports that it is switching.
_SETTLE_S = 1.0
_SWITCHING_S = 10.0
# Left between the end of a frame and the moment at which a device's watchdog is due.
_WATCHDOG_MARGIN_S = 1.0
_INTERLOCK_OPEN = "The laser's interlock is open. Close the lid or the interlock plug."
_WENT_OFF = "The laser went off by itself. Check its key, its interlock and its cable."


class LaserGuard:
    """Watches the laser from a thread of its own, and switches it off at any doubt."""

    def __init__(self, laser: Laser, heartbeat: Callable[[], None]) -> None:
        self.state = LaserState(None)
        self.power_percent: float | None = None
        self._laser, self._heartbeat = laser, heartbeat
        self._lock = threading.RLock()
        self._wanted = self._stopped = False
        self._fault: DeviceError | None = None
        self._requested_at = self._asked_percent = 0.0
        self._window_seen: float | None = None
        self._closing, self._wake = threading.Event(), threading.Event()
        self.off()
        self._threads = [
            threading.Thread(target=each, daemon=True) for each in (self._watch, self._beat)
        ]
        for thread in self._threads:
            thread.start()

    def arm(self) -> None:
        """Allow `on` again after `stop`. Only a fresh request from the user may do this."""
        self._stopped, self._fault = False, None

    def on(self, percent: float, check: Check = lambda: None) -> None:
        """Switch on at this % of full power and wait until it fires. On any error, switch off."""
        with self._lock:
            self._refuse_if_stopped()
            try:
                if self._read().interlock == "open":
                    raise DeviceError(_INTERLOCK_OPEN)
                self.power_percent = percent if self._laser.set_power(percent) else None
                self._wanted, self._fault = True, None
                self._requested_at, self._asked_percent = time.monotonic(), percent
                self._laser.switch(True)
                self._wait_until_firing(check)
            except BaseException:
                self.off()
                raise

    def off(self) -> None:
        """Switch off and wait. Never raises: `state.on` is False only if the device said so."""
        with self._lock:
            self._wanted = False
            deadline = time.monotonic() + _SWITCHING_S
            self._send_off()
            if self.state.on is not False:
                self._send_off()
            while self.state.pending and time.monotonic() < deadline:
                self._send_off()

    @property
    def longest_frame_s(self) -> float:
        """The longest exposure that the device's watchdog leaves time for."""
        if not self.state.watchdog_s:
            return math.inf
        return self.state.watchdog_s - self.state.delay_s - _WATCHDOG_MARGIN_S

    def prepare(self, seconds: float, check: Check) -> None:
        """See that the light stays as it was asked for, on or off, for this long.

        A watchdog protects the laser's diode, so it is never disabled or lengthened. Where it would
        be due too soon, the laser is switched off and on again, which starts it afresh.
        """
        with self._lock:
            renewing = self._wanted and self._watchdog_due_within(seconds)
            if renewing:
                self.off()
            if not self._wanted and self.state.on is not False:
                raise DeviceError(NOT_OFF)
            if renewing:
                self.on(self._asked_percent, check)

    def was_cut_short(self) -> bool:
        """After a frame: whether the watchdog ended its light. Raises if anything else did."""
        with self._lock:
            if self._wanted:
                self._inspect()
            self.check()
            return self._wanted and not self.state.firing

    def stop(self) -> None:
        """Have the guard's thread switch off, and refuse `on` until `arm`. Returns at once."""
        self._stopped = True
        self._wake.set()

    def check_may_go_on(self) -> None:
        """Switch off, and raise unless it is safe to switch on again with nobody there."""
        with self._lock:
            self.off()
            self._refuse_if_stopped()
            if self._fault and not isinstance(self._fault, Glitch):
                raise self._fault
            if self.state.on is not False:
                raise DeviceError(NOT_OFF)
            if self.state.interlock == "open":
                raise DeviceError(_INTERLOCK_OPEN)
            self._fault = None

    @contextmanager
    def reconnecting(self) -> Iterator[Callable[[Laser], None]]:
        """Keep the laser off, and unwatched, while its device is handed over anew."""

        def take(laser: Laser) -> None:
            self._laser = laser

        with self._lock:
            self.check_may_go_on()
            try:
                yield take
            finally:
                self.off()
            self.check_may_go_on()

    def window_is_alive(self) -> None:
        """Report that the window responds.

        After the first call, `FROZEN_S` seconds without another switch the laser off, because a
        frozen window has no working Stop button.
        """
        self._window_seen = time.monotonic()

    def check(self) -> None:
        """Raise if the guard has had to switch the laser off."""
        if self._fault:
            raise self._fault

    def confirm(self) -> None:
        """Raise unless the laser is still on, so that no unlit spectrum passes for a sample's."""
        with self._lock:
            self._inspect()
            self.check()
            if not self._wanted:
                raise DeviceError("The laser was stopped.")

    def close(self) -> None:
        """Switch off, refuse `on`, and end the guard's threads."""
        self._stopped = True
        self.off()
        self._closing.set()
        self._wake.set()
        for thread in self._threads:
            thread.join()

    def _read(self) -> LaserState:
        try:
            self.state = self._laser.laser_state()
        except DeviceError:
            self.state = LaserState(None)
            raise
        return self.state

    def _refuse_if_stopped(self) -> None:
        if self._stopped:
            raise DeviceError("The laser was stopped.")

    def _wait_until_firing(self, check: Check) -> None:
        """Stop still works meanwhile, and `check` may call `off`."""
        began = time.monotonic()
        while self._wanted and not self._read().firing:
            self._refuse_if_stopped()
            if self.state.interlock == "open":
                raise DeviceError(_INTERLOCK_OPEN)
            allowed = self.state.delay_s + _SWITCHING_S if self.state.pending else _SETTLE_S
            if time.monotonic() - began > allowed:
                raise DeviceError("The laser did not come on. Check its key and its interlock.")
            time.sleep(0.02)
            check()

    def _send_off(self) -> None:
        try:
            self._laser.switch(False)
            deadline = time.monotonic() + _SETTLE_S
            while self._read().on and time.monotonic() < deadline:
                time.sleep(0.02)
        except DeviceError:
            self.state = LaserState(None)

    def _watchdog_due_within(self, seconds: float) -> bool:
        """Counted from the request, which is the earliest that the device could count from."""
        needed = time.monotonic() - self._requested_at + seconds + _WATCHDOG_MARGIN_S
        return 0 < self.state.watchdog_s < needed

    def _inspect(self) -> None:
        """Read the laser's state, and switch off after Stop, on a fault, or if it is on unasked."""
        if self._stopped and self._wanted:
            self.off()
        fault = None
        try:
            if self._read().interlock == "open":
                fault = DeviceError(_INTERLOCK_OPEN)
            elif not self.state.firing and not self._watchdog_due_within(0):
                fault = DeviceError(_WENT_OFF)
        except DeviceError as error:
            fault = error
        if self._window_seen and time.monotonic() - self._window_seen > FROZEN_S:
            fault = DeviceError("The window stopped responding, so the laser was switched off.")
        if self._wanted and fault:
            self._fault = fault
            self.off()
        elif not self._wanted and self.state.on is not False:
            self.off()

    def _watch(self) -> None:
        while not self._closing.is_set():
            with self._lock:
                self._inspect()
            self._wake.wait(_POLL_S)
            self._wake.clear()

    def _beat(self) -> None:
        while not self._closing.wait(_POLL_S):
            self._heartbeat()
