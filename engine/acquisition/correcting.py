"""Correcting the labels of spectra that are already measured.

Editing a plate's labels changes only its next measurement. These edits reach the stored spectra.
"""

from collections.abc import Iterable

from ..data.labels import column
from ..data.plan import Layout
from ..project.contents import Contents
from ..project.edits import SetLabel
from . import coverage


def disagreements(contents: Contents, plate: Layout) -> dict[str, list[str]]:
    """By label, the wells whose latest spectrum has another value than the plate has now."""
    as_measured = [run.plate for run in contents.runs if run.plate.name == plate.name]
    wells = (well for each in (plate, *as_measured) for well in each.wells.values())
    names = list(dict.fromkeys(name for well in wells for name in well.spectrum_labels))
    latest = coverage.latest_labels(contents, plate.name)
    found: dict[str, list[str]] = {}
    for well in (well for well in plate.kind.wells if well in latest and well in plate.wells):
        if plate.wells[well].holds_cells:
            for name in coverage.differing(plate.wells[well].spectrum_labels, latest[well], names):
                found.setdefault(name, []).append(well)
    return found


def correction(contents: Contents, plate: Layout, label: str, wells: Iterable[str]) -> SetLabel:
    """The edit that gives the spectra of these measured wells the plate's value of this label.

    Only spectra with the same value as the well's latest spectrum change. So a misspelt strain is
    corrected in every round of a time course, and a wrong time only in the last.
    """
    measured = coverage.run_spectra(contents, plate.name)["well"]
    values: dict[int, str] = {}
    stored = column(contents.labels, label)
    for well in wells:
        planned = {k.casefold(): v for k, v in plate.wells[well].spectrum_labels.items()}
        old = stored[measured.index[measured == well]]
        wrong = old.index[old == old.iloc[-1]].tolist()
        values |= dict.fromkeys(wrong, planned.get(label.casefold(), ""))
    return SetLabel(name=label, values=values)
