"""Labelling spectra by their plate and well, from a plate map."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import distinct
from ..data.plan import SAMPLE
from .entries import Entry, unmatched
from .plate_maps import PlateMap
from .plate_parts import plate_named_in
from .spellings import PLATE_IN_TEXT, is_numbered

_MAP_WORDS = re.compile(r"[ _.-]*(plate[ _-]?)?(map|layout)[ _.-]*", re.I)


def from_plate_map(entries: Sequence[Entry], name: str, plate_map: PlateMap) -> list[str]:
    """Label the samples among `entries`. Returns notes on the file, which is called `name`."""
    samples = [entry for entry in entries if entry.role == SAMPLE]
    places = [(entry.get("plate").casefold(), entry.get("well")) for entry in samples]
    if samples and not any(well for _, well in places):
        raise UserError("it labels wells, but no spectrum has a label called well.")
    plates = {plate for plate, _ in places} - {""}
    placed = plate_map.placed_on(plates)
    mapped = distinct(plate for plate, _ in placed.wells)
    if samples and not plates and len(mapped) > 1:
        raise UserError(
            f"it has several plates ({listing(mapped)}), but no spectrum has a label called "
            "plate. Give them one, such as the name of their folder."
        )
    # A map of one plate also serves spectra that name none.
    only_plate = mapped[0] if len(mapped) == 1 else ""
    used, missing = set(), []
    for entry, (plate, well) in zip(samples, places, strict=True):
        keys = [key for key in (("", well), (plate or only_plate, well)) if key in placed.wells]
        for key in dict.fromkeys(keys):
            labels = placed.wells[key].items()
            entry.set({n: v for n, v in labels if not (plate and n.casefold() == "plate")})
        used.update(keys)
        if not keys:
            missing.append(f"{entry.path.name} of {plate}" if len(plates) > 1 else entry.path.name)
    notes = [f"Read from {name}: {listing(placed.uses, 20)}."] if placed.uses else []
    if placed.skipped:
        skipped = listing(placed.skipped, 20)
        notes.append(f"Skipped in {name}, as no spectrum is of such a plate: {skipped}.")
    for sheet, wells in placed.copies.items():
        notes.append(
            f'⚠ Skipped in {name}: sheet "{sheet}", which repeats the first but for wells '
            f"{listing(wells, 20)}. If it is the right one, move it to the front."
        )
    if plate_map.other_sheets:
        others = listing((f'"{sheet}"' for sheet in plate_map.other_sheets), 20)
        notes.append(f"Skipped in {name}, as no plate map: sheet {others}.")
    spare = [" ".join(key).strip() for key in placed.wells if key not in used]
    return notes + unmatched(name, missing, spare)


def named_for(text: str, entries: Sequence[Entry], folder: Path) -> list[Entry] | None:
    """The spectra of the plate, or of the folder in `folder`, that a map is named after.

    None if `text`, such as "p1_map", names neither. Empty if it names a plate that is not here.
    """
    text = _MAP_WORDS.sub(" ", text).strip()
    by_plate: dict[str, list[Entry]] = {}
    by_folder: dict[str, list[Entry]] = {}
    for entry in entries:
        if plate := entry.get("plate"):
            by_plate.setdefault(plate.casefold(), []).append(entry)
        below = entry.path.parts[len(folder.parts) : -1]
        if below and entry.path.parts[: len(folder.parts)] == folder.parts:
            by_folder.setdefault(below[0].casefold(), []).append(entry)
    for groups in (by_plate, by_folder):
        if (name := plate_named_in(text, groups)[0]) in groups:
            return groups[name]
    are_numbered = any(map(is_numbered, by_plate))
    return [] if are_numbered and PLATE_IN_TEXT.search(text) else None
