"""Going on after a fault that may pass, with nobody there."""

from collections.abc import Callable

from ...hardware.devices import Check, DeviceError, Glitch
from ...hardware.instrument import Instrument

# The seconds to wait after each glitch in a row. One more ends the run, and so do too many in all.
WAITS_S, MOST_GLITCHES = (1, 20, 120), 50


class Recovery:
    """Switches off, waits, connects again and checks. `log` is told what happens."""

    def __init__(self, instrument: Instrument, log: Callable[[str], None]) -> None:
        self._instrument, self._log = instrument, log
        self._in_a_row = self._in_all = 0

    def note_success(self) -> None:
        """A spectrum was stored, so the last glitch has passed."""
        self._in_a_row = 0

    def carry_out(self, work: Callable[[], None], check: Check) -> None:
        """Call `work` again after each glitch, until it ends. It must go on where it left off."""
        last: Glitch | None = None
        while True:
            try:
                if last:
                    self._instrument.clock.sleep(WAITS_S[self._in_a_row - 1], check)
                    self._instrument.reconnect(last.driver, check)
                    self._log("Connected again and checked the devices. Going on.")
                return work()
            except Glitch as glitch:
                self._allow(glitch)
                last = glitch

    def _allow(self, glitch: Glitch) -> None:
        """Raise if a person is needed."""
        try:
            self._instrument.laser.check_may_go_on()
        except DeviceError as danger:
            raise DeviceError(f"{glitch} {danger}") from glitch
        if self._in_a_row == len(WAITS_S) or self._in_all == MOST_GLITCHES:
            raise DeviceError(f"{glitch} Connecting again did not cure it.") from glitch
        self._in_a_row, self._in_all = self._in_a_row + 1, self._in_all + 1
        self._log(f"A fault, so the laser was switched off. {glitch}")
