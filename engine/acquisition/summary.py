"""What the runs of a project have measured so far."""

import numpy as np
import pandas as pd

from ..base.bundled import STANDARD_BANDS
from ..base.wording import count, duration
from ..data.labels import column, distinct
from ..data.plan import CONTROL, DARK, SAMPLE, UNSTEADY, Event, Run
from ..project.contents import Contents
from .adaptive import ENDS_EARLY
from .route import sites_wanted

_NUMBERS = ("visit", "site", "exposure_ms", "instrument_s", "noise", "visit_began_s")
_NOTHING = "Nothing came from"


def run_rows(contents: Contents, number: int) -> pd.DataFrame:
    """The spectra of one run, by id, in the order of measurement.

    The columns are those of `_NUMBERS`, and role, quality, why_sites and well.
    """

    def parsed() -> pd.DataFrame:
        origin = contents.origin[column(contents.origin, "run") == str(number)]
        numbers = {name: pd.to_numeric(column(origin, name)) for name in _NUMBERS}
        texts = {name: column(origin, name) for name in ("role", "quality", "why_sites")}
        return pd.DataFrame(numbers | texts)

    rows = contents.origin_table.derived(f"run {number}", parsed)
    return rows.assign(well=column(contents.labels, "well")[rows.index])


def unfinished(contents: Contents, plate: str | None = None) -> int | None:
    """The number of the latest run that can be resumed, of `plate` if it is given, or None."""
    for number, run in reversed(list(enumerate(contents.runs))):
        if run.state != "finished" and plate in (None, run.plate.name):
            return number
    return None


def sites_by_visit(contents: Contents, number: int) -> dict[int, set[int]]:
    """The numbers of the sites that are stored, by the index of each of the run's visits."""
    rows = run_rows(contents, number)
    stored: dict[int, set[int]] = {at: set() for at in range(len(contents.runs[number].visits))}
    for at, site in zip(rows["visit"].tolist(), rows["site"].tolist(), strict=True):
        stored[at].add(site)
    return stored


def sure_visits(contents: Contents, number: int) -> set[int]:
    """The indices of the visits that an adaptive run ended early, since it had enough."""
    rows = run_rows(contents, number)
    return set(rows.loc[rows["why_sites"].isin(ENDS_EARLY), "visit"].tolist())


def short_visits(contents: Contents, number: int) -> list[int]:
    """The indices of the visits made so far that gave too few spectra."""
    run, sure = contents.runs[number], sure_visits(contents, number)
    stored = run_rows(contents, number).groupby("visit")["site"].nunique().to_dict()
    made = [(at, visit) for at, visit in enumerate(run.visits[: run.visits_done]) if at not in sure]
    return [at for at, visit in made if stored.get(at, 0) < sites_wanted(visit, run.method)]


def planned_spectra(run: Run) -> int:
    """How many spectra of samples and controls the run is to give, at most."""
    return run.method.sites * sum(visit.role in (SAMPLE, CONTROL) for visit in run.visits)


def describe(contents: Contents, number: int) -> str:
    """A few sentences on how run `number` went, against its plan."""
    run, rows = contents.runs[number], run_rows(contents, number)
    quality = rows.loc[rows["role"] == SAMPLE, "quality"]
    state = "was cut off" if run.state == "started" else run.state
    seconds = max([run.instrument_seconds, *rows["instrument_s"]])
    said = [
        f"Run {number + 1}, of plate {run.plate.name}, {state}: {len(quality):,} of "
        f"{'at most ' * run.method.adaptive}{count(planned_spectra(run))} measured, "
        f"{(quality == 'good').sum():,} good, in {duration(seconds)}."
    ]
    if run.state != "finished":
        said.append(f"It got through {run.visits_done} of {count(len(run.visits), 'stop')}.")
    said += [*shortfalls(contents, number), run.message, *drift(contents, number)]
    said += [f"{name.title()}: {text.rstrip('.')}." for name, text in run.record if text]
    return " ".join(filter(None, said))


def log_table(contents: Contents) -> pd.DataFrame:
    """What happened in all the project's runs, the latest first."""
    rows = []
    for number, run in enumerate(contents.runs):
        log = run.log or [Event(time=run.started, text=describe(contents, number))]
        rows += [(e.time[:19].replace("T", " "), number + 1, run.plate.name, e.text) for e in log]
    table = pd.DataFrame(rows, columns=["when", "run", "plate", "what happened"])
    return table[::-1].sort_values("when", ascending=False, kind="stable")


def wells_with_nothing(contents: Contents, number: int) -> list[str]:
    """The wells that the run has visited without getting a spectrum."""
    return _failures(contents, number)[_NOTHING]


def shortfalls(contents: Contents, number: int) -> list[str]:
    """Sentences that name every well which gave less than was planned."""
    failures = _failures(contents, number)
    return [f"{how} {', '.join(wells)}." for how, wells in failures.items() if wells]


def failed_wells(contents: Contents, plate: str) -> list[str]:
    """The wells of this plate that gave less than was planned in their latest run, if it ended."""
    failed: set[str] = set()
    for number, run in enumerate(contents.runs):
        if run.plate.name == plate:
            failed -= {visit.well for visit in run.visits}
            if run.state == "finished" and not run.every_s:  # A round's time has passed.
                failed.update(*_failures(contents, number).values())
    return distinct(failed)


def _failures(contents: Contents, number: int) -> dict[str, list[str]]:
    """Every well that gave less than was planned, by the words that say how."""
    run, rows = contents.runs[number], run_rows(contents, number)
    visited = {visit.well for visit in run.visits[: run.visits_done]}
    nothing, samples = distinct(visited - set(rows["well"])), rows[rows["role"] == SAMPLE]
    no_good = set(samples["well"]) - set(samples.loc[samples["quality"] == "good", "well"])
    short = {run.visits[at].well for at in short_visits(contents, number)}
    return {
        _NOTHING: nothing,
        "No good spectrum came from": distinct(no_good),
        "Too few sites were found in": distinct(short - no_good - set(nothing)),
        "The light was unsteady in": distinct(rows.loc[rows["quality"] == UNSTEADY, "well"]),
    }


def drift(contents: Contents, number: int) -> list[str]:
    """Sentences on how the standards and the darks changed between the run's start and end."""
    said, measured = [], run_rows(contents, number)
    checks = measured[measured["role"].isin((DARK, *STANDARD_BANDS))]
    for (role, _), rows in checks.groupby(["role", "well"]):
        if len(rows) < 2:
            continue
        before, after = (contents.raw(np.array([key]))[0] for key in rows.index[[0, -1]])
        if role == DARK:
            change = np.median(after.intensity - before.intensity)
            said.append(f"The dark level changed by {change:+.1f} counts.")
            continue
        # Slopes, because the background would otherwise outweigh the bands.
        shift = before.shift
        even, step = np.linspace(shift[0], shift[-1], 2 * len(shift), retstep=True)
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
