"""What the user should know about the files of an import."""

import re

import numpy as np

from ..base.text import printable
from ..base.wording import count, listing
from ..calibration.plates import NEEDS_CALIBRATION
from ..calibration.standards import STANDARDS
from ..readers.reading import AxisKind
from .encodings import encoding_note
from .entries import FilePlan

_MOST_ALIKE = 5


def notes_on(files: list[FilePlan], axis: AxisKind | None) -> list[str]:
    """Notes on the units, gaps and repeats in files that add spectra.

    `axis` is the kind of axis that the user chose, if any.
    """
    notes, lacking = _readers_notes(files), 0
    assumed, as_nm, pixels, gapped = (list[str]() for _ in range(4))
    for planned in files:
        name, readings = printable(planned.file.path.name), planned.file.readings
        if planned.repeats:
            total = count(planned.file.spectra)
            notes.append(f"{name}: {planned.repeats:,} of its {total} were imported already.")
        if planned.blocks[0].pixels:
            if planned.entries[0].role not in STANDARDS:
                pixels.append(name)
        elif not axis and not all(reading.declared for reading in readings):
            (as_nm if planned.blocks[0].laser_nm else assumed).append(name)
        gaps = sum(int((~np.isfinite(b.intensity)).any(axis=1).sum()) for b in planned.blocks)
        if gaps:
            gapped.append(name)
            lacking += gaps
    if assumed:
        notes.append(f"The axis has no unit and is read as Raman shift in: {listing(assumed, 2)}.")
    if as_nm:
        notes.append(f"The axis has no unit, and fits the laser as nm, in: {listing(as_nm, 2)}.")
    if pixels:
        notes.append(f"The axis of {listing(pixels, 2)} {NEEDS_CALIBRATION}")
    if gapped:
        notes.append(
            f"Values are missing in {count(lacking)} ({listing(gapped, 3)}). A spectrum that lacks "
            "any inside the analysed range stays in the project, and is left out as invalid."
        )
    return notes


def _readers_notes(files: list[FilePlan]) -> list[str]:
    """What the readers noted and skipped. Files that are alike share one sentence."""
    names: dict[str, list[str]] = {}
    for file in (planned.file for planned in files):
        said = [note for reading in file.readings for note in reading.notes]
        if skipped := dict.fromkeys(each for reading in file.readings for each in reading.skipped):
            said.append(f"skipped {'; '.join(skipped)}")
        if file.encoding:
            said.append(encoding_note(file.encoding))
        for note in dict.fromkeys(said):
            names.setdefault(note, []).append(printable(file.path.name))
    # Titles differ from file to file, and a sentence for each would hide the one that counts.
    alike: dict[str, list[str]] = {}
    for note in names:
        alike.setdefault(re.sub(r'(line|lines|,) (\d+) "[^"]*"', r"\1 \2", note), []).append(note)
    sentences = []
    for general, notes in alike.items():
        if len(notes) > _MOST_ALIKE:
            affected = [name for note in notes for name in names[note]]
            sentences.append(f"{listing(affected, 2)}: {general}.")
        else:
            sentences += [f"{listing(names[note], 2)}: {note}." for note in notes]
    return sentences
