"""The spectra in a journal that its project can no longer take in."""

from dataclasses import replace

from ..base.errors import UserError
from ..project import journal
from ..project.edits import AddSpectra, RemoveSpectra, Several
from ..readers.reading import AxisKind, Reading, Source


def recognises(source: Source) -> bool:
    """Whether the file is named as a segment of a project's journal is."""
    return journal.MARK in source.path.name


def read(source: Source) -> list[Reading]:
    """The spectra that a journal adds, with the labels that they had when they were added."""
    added: dict[int, AddSpectra] = {}
    for record in filter(None, journal.records(source.data)):
        for edit in record.edit.edits if isinstance(record.edit, Several) else [record.edit]:
            if isinstance(edit, AddSpectra):
                added[edit.ids[0]] = edit
            elif isinstance(edit, RemoveSpectra):
                added.pop(edit.ids[0], None)
    if not added:
        raise UserError("this journal holds no spectra.")
    return [reading for edit in added.values() for reading in _readings(edit)]


def _readings(edit: AddSpectra) -> list[Reading]:
    readings = []
    for block in edit.blocks:
        rows = (block.ids - edit.ids[0]).tolist()
        labels, facts = (
            {name: [values[row] for row in rows] for name, values in table.items()}
            for table in (edit.labels, edit.origin)
        )
        facts.pop("run", None)  # It numbers the runs of the other project.
        kind: AxisKind = "pixel" if block.pixels else "nm" if block.laser_nm else "shift"
        reading = Reading(block.axis, block.intensity, kind, labels, facts=facts, kind="journal")
        readings.append(replace(reading, laser_nm=block.laser_nm))
    return readings
