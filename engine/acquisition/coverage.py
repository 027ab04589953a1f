"""Which wells of a plate have been measured as they are now labelled."""

import pandas as pd

from ..data.labels import column
from ..data.plan import Layout
from ..project.contents import Contents
from .adaptive import ENDS_EARLY


def measured_plates(contents: Contents) -> set[str]:
    """The names of plates that have spectra, imported ones too, or a run."""
    with_spectra = set(column(contents.labels, "plate").unique())
    return with_spectra | {run.plate.name for run in contents.runs}


def run_spectra(contents: Contents, plate: str) -> pd.DataFrame:
    """The `well`, `run`, `source` and `quality` of what runs measured on this plate, by id."""
    found = pd.DataFrame(
        {
            "well": column(contents.labels, "well"),
            "run": column(contents.origin, "run"),
            "source": contents.origin["source"],
            "quality": column(contents.origin, "quality"),
        }
    )
    ours = (column(contents.labels, "plate") == plate) & (found["run"] != "")
    return found[ours].astype({"run": int})


def latest_labels(contents: Contents, plate: str) -> dict[str, dict[str, str]]:
    """By well, the labels of the last spectrum of its latest run."""
    wells = _latest_spectra(contents, plate)["well"].drop_duplicates(keep="last")
    return dict(zip(wells, contents.labels.loc[wells.index].to_dict("records"), strict=True))


def differing(planned: dict[str, str], measured: dict[str, str], names: list[str]) -> list[str]:
    """The label names, out of `names`, whose values differ. Names match in any letter case."""
    ours, theirs = ({k.casefold(): v for k, v in each.items()} for each in (planned, measured))
    return [n for n in names if ours.get(n.casefold(), "") != theirs.get(n.casefold(), "")]


def relabelled(contents: Contents, plate: Layout) -> set[str]:
    """The wells that got other labels since they were measured, and so await a new measurement."""
    changed = {}
    for name, number in _latest_runs(contents, plate.name).items():
        then, now = contents.runs[number].plate.wells[name], plate.wells.get(name)
        if now and now != then:
            changed[name] = now.spectrum_labels, list(then.spectrum_labels | now.spectrum_labels)
    latest = latest_labels(contents, plate.name) if changed else {}
    return {
        name
        for name, (labels, names) in changed.items()
        if name in latest and differing(labels, latest[name], names)
    }


def visited(contents: Contents, plate: Layout) -> set[str]:
    """The wells that their latest run has finished, and whose labels have not changed since."""
    latest, through = _latest_runs(contents, plate.name), set()
    for number, run in enumerate(contents.runs):
        through |= {v.well for v in run.visits[: run.visits_done] if latest.get(v.well) == number}
    return through - relabelled(contents, plate)


def wells_left(contents: Contents, plate: Layout) -> list[str]:
    """The wells still to measure, with the blank and standards. Empty if no sample is left."""
    done = {name for name, well in plate.wells.items() if well.holds_cells}
    done &= visited(contents, plate)
    left = [name for name in plate.wells if name not in done]
    return left if any(plate.wells[name].holds_cells for name in left) else []


def qualities(contents: Contents, plate: Layout) -> tuple[dict[str, list[str]], set[str]]:
    """By well, the quality of each spectrum of its latest run. Relabelled wells have none yet.

    With it come the wells that were ended early, since they had enough.
    """
    rows = _latest_spectra(contents, plate.name)
    rows = rows[~rows["well"].isin(relabelled(contents, plate))]
    found: dict[str, list[str]] = {}
    for well, quality in zip(rows["well"].tolist(), rows["quality"].tolist(), strict=True):
        found.setdefault(well, []).append(quality)
    ended_early = column(contents.origin, "why_sites")[rows.index].isin(ENDS_EARLY)
    return found, set(rows["well"][ended_early])


def _latest_spectra(contents: Contents, plate: str) -> pd.DataFrame:
    rows = run_spectra(contents, plate)
    rows = rows[rows["run"] == rows["well"].map(_latest_runs(contents, plate))]
    last_round = rows.groupby("well")["source"].transform("last")
    return rows[rows["source"] == last_round]


def _latest_runs(contents: Contents, plate: str) -> dict[str, int]:
    """By well, the number of the last run that has it on its route."""
    runs = ((number, run) for number, run in enumerate(contents.runs) if run.plate.name == plate)
    return {visit.well: number for number, run in runs for visit in run.visits if visit.well}
