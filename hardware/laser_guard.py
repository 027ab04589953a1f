"""The only way to the laser. It trusts nothing that it has not read back."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ramanplate.hardware.devices import DeviceError, Laser, LaserState

UNKNOWN = "LASER STATE UNKNOWN. Switch the laser off by hand."
FROZEN_S = 10.0
_POLL_S = 0.2
_SETTLE_S = 1.0
_INTERLOCK_OPEN = "The laser's interlock is open. Close the lid or the interlock plug."


class LaserGuard:
    """Watches the laser from a thread of its own, and switches it off at any doubt."""

    def __init__(self, laser: Laser, heartbeat: Callable[[], None]) -> None:
        self.state = LaserState(None)
        self.power_percent: float | None = None
        self._laser, self._heartbeat = laser, heartbeat
        self._lock = threading.RLock()
        self._wanted = self._stopped = False
        self._fault = ""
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
        self._stopped, self._fault = False, ""

    def on(self, percent: float) -> None:
        with self._lock:
            if self._stopped:
                raise DeviceError("The laser was stopped.")
            try:
                if self._read().interlock == "open":
                    raise DeviceError(_INTERLOCK_OPEN)
                self.power_percent = percent if self._laser.set_power(percent) else None
                self._laser.switch(True)
                if not self._reaches(True):
                    raise DeviceError("The laser did not come on. Check its key and its interlock.")
                self._wanted, self._fault = True, ""
            except BaseException:
                self.off()
                raise

    def off(self) -> None:
        """Never raises. Afterwards `state.on` is False only if the device said so."""
        with self._lock:
            self._wanted = False
            for _ in range(2):
                with suppress(DeviceError):
                    self._laser.switch(False)
                    if self._reaches(False):
                        return
                    continue
                self.state = LaserState(None)

    def stop(self) -> None:
        """Off, and stay off. Returns at once, so the window can call it."""
        self._stopped = True
        self._wake.set()

    def window_is_alive(self) -> None:
        """Once called, it must keep being called: a frozen window has no Stop button."""
        self._window_seen = time.monotonic()

    def check(self) -> None:
        """Raise if the guard has had to switch the laser off."""
        if self._fault:
            raise DeviceError(self._fault)

    def confirm(self) -> None:
        """Raise unless the laser is still on, so that no unlit spectrum passes for a sample's."""
        with self._lock:
            self._inspect()
            self.check()
            if not self._wanted:
                raise DeviceError("The laser was stopped.")

    def close(self) -> None:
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

    def _reaches(self, on: bool) -> bool:
        """A shutter takes a moment."""
        deadline = time.monotonic() + _SETTLE_S
        while self._read().on is not on:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def _inspect(self) -> None:
        if self._stopped and self._wanted:
            self.off()
        fault = ""
        try:
            if self._read().interlock == "open":
                fault = _INTERLOCK_OPEN
            elif not self.state.on:
                fault = "The laser went off by itself. Check its key, its interlock and its cable."
        except DeviceError as error:
            fault = str(error)
        if self._window_seen and time.monotonic() - self._window_seen > FROZEN_S:
            fault = "The window stopped responding, so the laser was switched off."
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
