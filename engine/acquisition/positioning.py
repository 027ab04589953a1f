"""Sending the probe to places on a plate."""

import numpy as np

from ...hardware.devices import Check
from ...hardware.instrument import Instrument
from ...hardware.simulator.bench import Content
from ..base.bundled import STANDARD_BANDS
from ..base.errors import UserError
from ..data.plan import Layout, Mark
from .frames import summarise_frame
from .registration import SQUARE, Registration, register

_SWEEP_STEPS = 15


def locate(instrument: Instrument, plate: Layout) -> Registration:
    """The plate's registration. The simulator is also told what the plate holds."""
    try:
        registration = register(plate, instrument.setup.stage)
    except UserError:
        _mount(instrument, plate, SQUARE)
        raise
    _mount(instrument, plate, SQUARE if instrument.setup.stage == "simulator" else registration)
    return registration


def _mount(instrument: Instrument, plate: Layout, registration: Registration) -> None:
    if not instrument.simulated:
        return
    contents = []
    for name, well in plate.wells.items():
        at = registration.to_stage(plate.kind.centre_um(name))
        classes = sorted(pair for pair in well.labels.items() if pair[0].casefold() != "culture")
        kind = f"cells {classes}" if well.holds_cells else ""
        radius_um = 500 * plate.kind.diameter_mm
        bands, names = STANDARD_BANDS.get(well.role, ()), list(well.labels.values())
        contents.append(Content(at.x_um, at.y_um, radius_um, kind, bands, names))
    instrument.bench.mount(plate.name, contents)


def go(instrument: Instrument, to: Mark, check: Check) -> Mark:
    """Move the stages to `to`, and return the position that they report (µm)."""
    motion = instrument.motion
    motion.check_reach(x=to.x_um, y=to.y_um, z=to.z_um)
    x_um, y_um = motion.move(to.x_um, to.y_um, check)
    if to.z_um is not None:
        motion.focus(to.z_um, check)
    return Mark(x_um=x_um, y_um=y_um, z_um=motion.z_um())


def go_to_check_well(instrument: Instrument, plate: Layout, check: Check) -> str:
    """Move to a marked well and return its name, so the user can see if the plate has moved."""
    well = next(iter(plate.marks), "A1")
    go(instrument, locate(instrument, plate).to_stage(plate.kind.centre_um(well)), check)
    return well


def here(instrument: Instrument) -> Mark:
    """The position that the stages report now (µm). Its z is None without a Z stage."""
    x_um, y_um = instrument.motion.position()
    return Mark(x_um=x_um, y_um=y_um, z_um=instrument.motion.z_um())


def jog(instrument: Instrument, by_um: tuple[float, float, float], check: Check) -> Mark:
    """Move by (x, y, z) µm, and return the new position."""
    now = here(instrument)
    z_um = now.z_um + by_um[2] if now.z_um is not None and by_um[2] else None
    target = Mark(x_um=now.x_um + by_um[0], y_um=now.y_um + by_um[1], z_um=z_um)
    return go(instrument, target, check)


def sweep_focus(instrument: Instrument, exposure_ms: float, check: Check) -> Mark:
    """Step through the focus, stop at the most Raman signal, and return that position.

    The laser must be on. If the sweep saturates or sees no bands, the focus goes back to where it
    was and `UserError` is raised.
    """
    motion, setup, start = instrument.motion, instrument.setup, instrument.motion.z_um()
    if start is None:
        raise UserError("There is no Z stage. Focus by hand, and watch the signal meter.")
    low = max(start - setup.sweep_um, setup.z_min_um)
    high = min(start + setup.sweep_um, setup.z_max_um)
    heights, seen = np.linspace(low, high, _SWEEP_STEPS), []
    for z_um in heights:
        motion.focus(z_um, check)
        seen.append(summarise_frame(instrument.frame(exposure_ms, check), instrument.detector))
    problem = ""
    if any(each.saturated for each in seen):
        problem = "The detector saturated during the sweep. Shorten the exposure."
    elif not any(each.has_bands for each in seen):
        problem = "The sweep saw no Raman signal. Move onto some sample, or lengthen the exposure."
    if problem:
        motion.focus(start, check)
        raise UserError(problem)
    # The score is signal over noise, so score × noise is the strength of the bands.
    signal = np.pad([each.score * each.noise for each in seen], 1, "edge")
    motion.focus(heights[np.convolve(signal, [1, 2, 1], "valid").argmax()], check)
    return here(instrument)
