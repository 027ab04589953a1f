"""Moving the probe to the sites of a run."""

from collections.abc import Iterable

import numpy as np

from ...hardware.devices import Check, DeviceError
from ...hardware.instrument import Instrument
from ..base.errors import UserError
from ..data.plan import BLANK, CONTROL, SAMPLE, Layout, Mark, Method, Visit
from . import positioning, route


class Navigator:
    """Moves the probe over one plate. Sites count from 1: first the grid, then the spare sites."""

    def __init__(self, instrument: Instrument, plate: Layout, method: Method) -> None:
        self._instrument, self._kind, self._settle_ms = instrument, plate.kind, method.settle_ms
        self._registration = positioning.locate(instrument, plate)
        self._offsets = route.site_offsets_um(plate.kind, method)
        self.last_site = len(self._offsets)

    def check_reach(self, wells: Iterable[str]) -> None:
        """Raise `UserError` if a well is beyond the stage's limits, before a run depends on it."""
        corners = [self._offsets[at] for at in np.abs(self._offsets).sum(axis=1).argsort()[-4:]]
        for well in wells:
            for offset in corners:
                at = self._place(well, offset)
                try:
                    self._instrument.motion.check_reach(x=at.x_um, y=at.y_um, z=at.z_um)
                except DeviceError as error:
                    raise UserError(f"Well {well} is out of reach. {error}") from error

    def go_to_site(self, visit: Visit, site: int, check: Check) -> Mark:
        """Move, let the stage settle, and return its position. A standard is read at its centre."""
        on_grid = visit.role in (SAMPLE, CONTROL, BLANK)
        offset_um = self._offsets[site - 1] if on_grid else np.zeros(2)
        at = positioning.go(self._instrument, self._place(visit.well, offset_um), check)
        self._instrument.clock.sleep(self._settle_ms / 1000, check)
        return at

    def go_to_rim(self, well: str, check: Check) -> None:
        """Move to the well's rim, where the laser can warm up without bleaching a site."""
        rim = np.array([0, 450 * self._kind.diameter_mm])
        positioning.go(self._instrument, self._place(well, rim), check)

    def _place(self, well: str, offset_um: np.ndarray) -> Mark:
        return self._registration.to_stage(self._kind.centre_um(well) + offset_um)
