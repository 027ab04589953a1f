"""WITec Project's export for MATLAB: a structure with `data` and `axisscale` for each scan."""

from dataclasses import replace
from typing import Any

import numpy as np

from .assembly import MICROMETRES, assemble, with_facts, with_names
from .reading import Reading


def is_scan(variable: object) -> bool:
    """Whether a MATLAB variable is a structure that WITec Project exported."""
    return isinstance(variable, dict) and {"data", "axisscale"} <= set(variable)


def read_scans(scans: list[dict[str, Any]]) -> list[Reading]:
    """A reading for each structure, as SciPy loads it with `simplify_cells`."""
    names = [str(scan.get("name", "")) for scan in scans]
    return with_names([replace(_reading(scan), kind="WITec MAT") for scan in scans], names)


def _reading(scan: dict[str, Any]) -> Reading:
    axis, unit = scan["axisscale"][1]
    settings = {"Title": scan.get("name"), "Instrument": "WITec"}
    if len(scan.get("date", ())) == 6:
        template = "{:.0f}-{:02.0f}-{:02.0f} {:02.0f}:{:02.0f}:{:02.0f}"
        settings["Date"] = template.format(*scan["date"])
    reading = assemble(axis, scan["data"], settings, str(unit))
    if len(scan.get("imagesize", ())) != 2:
        return reading
    down, across = (
        np.ravel(values) * MICROMETRES.get(str(unit), 1) for values, unit in scan["imageaxisscale"]
    )
    if down.size * across.size != len(reading.intensity):
        return reading
    # MATLAB lists an image column by column.
    x_um, y_um = np.meshgrid(across, down, indexing="ij")
    return with_facts(reading, x_um=x_um, y_um=y_um)
