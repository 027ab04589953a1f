"""The instrument over months: every dated standard that was measured, whatever its project."""

from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock
from pydantic import Field, ValidationError

from ..base.bundled import STANDARD_BANDS
from ..base.errors import UserError, explain_invalid
from ..base.files import data_file, replacing
from ..calibration.standards import MEASURED, fit_raman, raman_peaks
from ..data.labels import column
from ..declared import Declared, setting
from ..metadata.circumstances import times
from ..project.contents import Contents

# The first this many readings set what is usual of intensity and width.
_FIRST = 5
FIGURES = {
    "shift": "Shift (cm⁻¹)",
    "intensity": "Intensity (% of usual)",
    "width": "Width (% of usual)",
}


class Reading(Declared):
    """One spectrum of a standard. `problem` says why it has no figures, if so.

    shift: how far its bands lie above the listed ones. width: of its tallest band, both in cm⁻¹.
    intensity: that band's counts for each second and each percent of power, as far as known.
    """

    time: str
    device: str
    material: str
    shift: float | None = None
    intensity: float | None = None
    width: float | None = None
    problem: str = ""


class Limits(Declared):
    """How far a standard may stray before a run warns of it."""

    shift: float = setting(2, "Shift", "From the listed bands, either way", 0.01, 100, "cm⁻¹")
    intensity: float = setting(25, "Intensity", "From the usual, either way", 1, 1000, "%")
    width: float = setting(20, "Width", "From the usual, either way", 1, 1000, "%")


class History(Declared):
    """since: by device, the time from which readings count as usual, as after a service."""

    readings: tuple[Reading, ...] = ()
    limits: Limits = Field(default_factory=Limits)
    since: dict[str, str] = Field(default_factory=dict)

    @property
    def series(self) -> list[tuple[str, str]]:
        """Each device and material that has readings, the latest first."""
        return list(dict.fromkeys((each.device, each.material) for each in self.readings[::-1]))

    def table(self, device: str, material: str) -> pd.DataFrame:
        """Its readings in order of time, with intensity and width as percentages of the usual."""
        own = [dict(r) for r in self.readings if (r.device, r.material) == (device, material)]
        table = pd.DataFrame(own).astype(dict.fromkeys(FIGURES, float))
        since = table["time"] >= self.since.get(device, "")
        for name in ("intensity", "width"):
            table[name] *= (
                100 / table[name][since if since.any() else ~since].dropna()[:_FIRST].median()
            )
        return table

    def bounds(self, name: str) -> tuple[float, float]:
        """The lowest and the highest value of one of the `FIGURES` that is in order."""
        middle, limit = 0 if name == "shift" else 100, getattr(self.limits, name)
        return middle - limit, middle + limit

    def warnings(self, device: str) -> list[str]:
        """A sentence for each standard whose last reading on this device was out of its limits."""
        found = []
        for material in (material for own, material in self.series if own == device):
            last = self.table(device, material).iloc[-1]
            faults = [last["problem"]] if last["problem"] else []
            for name in FIGURES:
                low, high = self.bounds(name)
                if last[name] < low or last[name] > high:
                    value = (
                        f"{last[name]:+.1f} cm⁻¹"
                        if name == "shift"
                        else f"{last[name]:.0f}% of the usual"
                    )
                    faults.append(f"its {name} was {value}")
            if faults and last["time"] >= self.since.get(device, ""):
                found.append(
                    f"The {material} standard was out of its limits on {last['time'][:10]}: "
                    f"{', and '.join(faults)}."
                )
        return found


def history_path() -> Path:
    return data_file("standards.json")


def load_history() -> History:
    """Raises UserError if the file is there but cannot be read."""
    path = history_path()
    try:
        return History.model_validate_json(path.read_bytes()) if path.exists() else History()
    except (OSError, ValidationError) as error:
        cause = explain_invalid(error) if isinstance(error, ValidationError) else error
        raise UserError(
            f"The standards' history cannot be read ({cause}). Move {path} away."
        ) from error


def update_history(contents: Contents | None = None, **changes: object) -> History:
    """Take in this project's standards that are new to it, make any `changes`, and store it."""
    path = history_path()
    with FileLock(path.with_name(f".{path.name}.lock")):
        before = load_history()
        known = {(each.time, each.device, each.material) for each in before.readings}
        readings = [*before.readings, *(_readings(contents, known) if contents else ())]
        readings.sort(key=lambda each: each.time)
        history = before.model_copy(update={"readings": tuple(readings), **changes})
        if history != before:
            with replacing(path) as file:
                file.write(history.model_dump_json(indent=1).encode())
    return history


def _readings(contents: Contents, known: set[tuple[str, str, str]]) -> list[Reading]:
    in_pixels = [key for block in contents.blocks if block.pixels for key in block.ids]
    origin = contents.origin[contents.origin["role"].isin(list(STANDARD_BANDS))].drop(
        in_pixels, errors="ignore"
    )
    found = []
    for key, when in times(origin, local=True).dropna().items():
        names = (
            f"{when:%Y-%m-%d %H:%M:%S.%f}"[:-3],
            origin.at[key, "device"],
            origin.at[key, "role"],
        )
        if names not in known:
            known.add(names)
            facts = dict(zip(("time", "device", "material"), names, strict=True))
            found.append(Reading(**facts, **_figures(contents, key, names[2])))
    return found


def _figures(contents: Contents, key: int, material: str) -> dict[str, object]:
    (spectrum,) = contents.raw(np.array([key]))
    shift, counts = spectrum.shift, spectrum.intensity[0]
    try:
        fit = fit_raman(
            shift, counts, np.array(STANDARD_BANDS[material]), {}, rough=material in MEASURED
        )
    except UserError as error:
        return {"problem": str(error).rstrip(".")}
    peaks, origin = raman_peaks(shift, counts), contents.origin.loc[[key]]
    settings = (column(origin, name)[key] for name in ("exposure_ms", "power_percent"))
    exposure_ms, percent = (float(value or 0) for value in settings)
    tallest = peaks.heights.argmax()
    return {
        "shift": float(np.nanmedian(fit.measured - fit.bands)),
        "intensity": float(peaks.heights[tallest] / (exposure_ms / 1000 or 1) / (percent or 1)),
        "width": float(peaks.widths[tallest]),
    }
