"""What the user should know about the files of an import."""

import numpy as np

from ramanplate.engine.calibration.plates import NEEDS_CALIBRATION
from ramanplate.engine.calibration.standards import STANDARDS
from ramanplate.engine.imports.entries import FilePlan
from ramanplate.engine.readers.reading import AxisKind
from ramanplate.engine.text import printable
from ramanplate.engine.wording import count, listing


def notes_on(files: list[FilePlan], axis: AxisKind | None) -> list[str]:
    """For files that add spectra. `axis` is the kind that the user chose, if any."""
    notes, assumed, pixels, holed, lacking = [], [], [], [], 0
    for planned in files:
        name, readings = printable(planned.file.path.name), planned.file.readings
        said = dict.fromkeys(note for reading in readings for note in reading.notes)
        notes += [f"{name}: {note}." for note in list(said)[:5]]
        if planned.repeats:
            total = count(planned.file.spectra)
            notes.append(f"{name}: {planned.repeats:,} of its {total} were imported already.")
        if planned.blocks[0].pixels:
            if planned.entries[0].role not in STANDARDS:
                pixels.append(name)
        elif not axis and not all(reading.declared for reading in readings):
            assumed.append(name)
        holes = sum(int((~np.isfinite(b.intensity)).any(axis=1).sum()) for b in planned.blocks)
        if holes:
            holed.append(name)
            lacking += holes
    if assumed:
        notes.append(f"The axis has no unit and is read as Raman shift in: {listing(assumed, 2)}.")
    if pixels:
        notes.append(f"The axis of {listing(pixels, 2)} {NEEDS_CALIBRATION}")
    if holed:
        notes.append(
            f"Values are missing in {count(lacking)} ({listing(holed, 3)}). A spectrum that lacks "
            "any inside the analysed range stays in the project, and is left out as invalid."
        )
    return notes
