"""What the runs of a project have measured so far."""

import numpy as np
import pandas as pd

from ramanplate.engine.acquisition.plan import CONTROL, DARK, SAMPLE, Layout
from ramanplate.engine.bundled import STANDARD_BANDS
from ramanplate.engine.labels import column, distinct
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.wording import count, duration, listing

_NUMBERS = ("visit", "site", "exposure_ms", "instrument_s")


def run_rows(contents: Contents, number: int) -> pd.DataFrame:
    """The spectra of one run, by id, in the order of measurement."""
    origin = contents.origin[column(contents.origin, "run") == str(number)]
    rows = pd.DataFrame({name: pd.to_numeric(column(origin, name)) for name in _NUMBERS})
    return rows.assign(role=origin["role"], well=column(contents.labels, "well")[origin.index])


def unfinished(contents: Contents, plate: str | None = None) -> int | None:
    """The latest run that can be resumed, of this plate if one is named."""
    runs = reversed(list(enumerate(contents.runs)))
    return next(
        (n for n, r in runs if r.state != "finished" and plate in (None, r.plate.name)), None
    )


def measured_plates(contents: Contents) -> set[str]:
    """The names of plates that have spectra, imported ones too, or a run."""
    return set(column(contents.labels, "plate").unique()) | {
        run.plate.name for run in contents.runs
    }


def visited(contents: Contents, plate: str) -> set[str]:
    """The wells of this plate that a run has been all through."""
    runs = (run for run in contents.runs if run.plate.name == plate)
    return {visit.well for run in runs for visit in run.visits[: run.visits_done]}


def wells_left(contents: Contents, plate: Layout) -> list[str]:
    """Its samples that were not measured yet, with its blank and standards. Or none at all."""
    done = {name for name, well in plate.wells.items() if well.holds_cells}
    done &= visited(contents, plate.name)
    left = [name for name in plate.wells if name not in done]
    return left if any(plate.wells[name].holds_cells for name in left) else []


def qualities(contents: Contents, plate: str) -> dict[str, list[str]]:
    """The quality, as judged during the run, of each spectrum of each well."""
    found: dict[str, list[str]] = {}
    columns = [column(contents.labels, "plate"), column(contents.labels, "well")]
    columns.append(column(contents.origin, "quality"))
    for name, well, quality in zip(*(each.tolist() for each in columns), strict=True):
        if name == plate and quality:
            found.setdefault(well, []).append(quality)
    return found


def describe(contents: Contents, number: int) -> str:
    run, rows = contents.runs[number], run_rows(contents, number)
    quality = column(contents.origin, "quality")[rows.index[rows["role"] == SAMPLE]]
    state = "was cut off" if run.state == "started" else run.state
    seconds = max([run.instrument_seconds, *rows["instrument_s"]])
    said = [
        f"Run {number + 1}, of plate {run.plate.name}, {state}: {count(len(quality))}, "
        f"{(quality == 'good').sum():,} good, in {duration(seconds)}."
    ]
    if run.state != "finished":
        said.append(f"It got through {run.visits_done} of {count(len(run.visits), 'stop')}.")
    taken = rows["well"].value_counts()
    done = (v.well for v in run.visits[: run.visits_done] if v.role in (SAMPLE, CONTROL))
    if short := distinct(well for well in done if taken.get(well, 0) < run.method.sites):
        said.append(f"The pre-scan found too few sites with sample in {listing(short)}.")
    return " ".join(filter(None, [*said, run.message, *drift(contents, number)]))


def drift(contents: Contents, number: int) -> list[str]:
    """How the standards and the darks changed from the start of the run to its end."""
    said = []
    for (role, _), rows in run_rows(contents, number).groupby(["role", "well"]):
        if len(rows) < 2 or role not in (DARK, *STANDARD_BANDS):
            continue
        before, after = (contents.raw(np.array([key]))[0] for key in rows.index[[0, -1]])
        if role == DARK:
            change = np.median(after.intensity - before.intensity)
            said.append(f"The dark level changed by {change:+.1f} counts.")
            continue
        # Slopes, because the background would otherwise outweigh the bands.
        even, step = np.linspace(
            before.shift[0], before.shift[-1], 2 * len(before.shift), retstep=True
        )
        first, last = (np.gradient(each.on(even).intensity[0]) for each in (before, after))
        moved = _lag(first, last) * step
        times = rows["exposure_ms"].iloc[[0, -1]].tolist()
        gain = np.linalg.norm(last) / times[1] / (np.linalg.norm(first) / times[0] or np.nan)
        said.append(
            f"The {role} standard moved by {moved:+.2f} cm⁻¹, and its signal by {gain - 1:+.1%}."
        )
    return said


def _lag(first: np.ndarray, last: np.ndarray) -> float:
    """How many points `last` lies above `first`, from a parabola through the best match."""
    match = np.correlate(last, first, "full")
    at = int(match[1:-1].argmax()) + 1
    low, top, high = match[at - 1 : at + 2]
    return at - (len(first) - 1) + (high - low) / (2 * (2 * top - low - high) or 1)
