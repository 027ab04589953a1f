"""Laying plates out from a plate map in a file."""

from collections.abc import Mapping
from pathlib import Path

from ..base.bundled import STANDARD_BANDS
from ..base.errors import UserError, prefixing_errors
from ..base.wording import count, listing
from ..data.labels import clean_text, distinct, label_value
from ..data.plan import BLANK, CONTROL, SAMPLE, Design, Layout, Well
from ..data.plate import parse_well, smallest_plate
from ..imports.plate_maps import PlateMap, read_plate_map
from ..imports.plate_parts import Placed, place_parts, plate_named_in
from ..imports.scan import open_source
from ..imports.spellings import find_plate, plate_key

_EMPTY = "empty"
_ROLES = (BLANK, _EMPTY, *STANDARD_BANDS)


def with_map(
    design: Design, plate: Layout, path: Path, only: bool = False
) -> tuple[Design, list[str]]:
    """The design with the file's layouts, and notes on what was read.

    A map that names no plate is for this `plate`. With `only`, no other plate is laid out.
    """
    with prefixing_errors(f"{path.name}: "):
        plate_map = read_plate_map(open_source(path))
        placed = _placed(plate_map, [each.name for each in design.with_plate(plate).plates])
        mapped = list(dict.fromkeys(name for name, _ in placed.wells if name))
        names = {key: _name_for(key, placed, design.with_plate(plate)) for key in mapped}
        if only and len(mapped) > 1 and plate.name not in names.values():
            raise UserError(f"it is for {listing(mapped)}, and not for plate {plate.name}.")
        if not mapped or (only and len(mapped) == 1):
            names = {"".join(mapped): plate.name}
    notes: list[str] = []
    for key, name in names.items():
        if name == plate.name or not only:
            before = plate if name == plate.name else design.plate(name)
            made = _laid_out(before or Layout(name=name, kind=plate.kind), placed, key)
            design, notes = design.with_plate(made), [*notes, _told(made)]
    if plate.name not in names.values() and not any(w.holds_cells for w in plate.wells.values()):
        others = tuple(each for each in design.plates if each.name != plate.name)
        design = design.model_copy(update={"plates": others})
    skipped = [*placed.skipped, *placed.copies, *plate_map.other_sheets]
    return design, notes + [f"Skipped: {listing(skipped, 20)}."] * bool(skipped)


def _placed(plate_map: PlateMap, designed: list[str]) -> Placed:
    """Sheets are plates if their names say so, or if they all give the same labels."""
    sheets = list(dict.fromkeys(part.sheet for part in plate_map.parts))
    known = [name.casefold() for name in designed]
    unnamed = [sheet for sheet in sheets if not plate_named_in(sheet, ())[0]]
    if len(sheets) > 1 and not unnamed:
        return place_parts(plate_map.parts, ())
    if len(sheets) > 1 and (
        all(find_plate(sheet, known) for sheet in sheets)
        or len({sheet.rstrip("0123456789 ").casefold() for sheet in sheets}) == 1
    ):
        return plate_map.placed_on([sheet.casefold() for sheet in sheets])
    return plate_map.placed_on(())


def _name_for(key: str, placed: Placed, design: Design) -> str:
    """The designed plate that the map means, or else the plate's name as the map spells it."""
    designed = {plate.name.casefold(): plate.name for plate in design.plates}
    if found := find_plate(key, designed):
        return designed[found]
    stated = (
        label_value(labels, "plate") for (own, _), labels in placed.wells.items() if own == key
    )
    number = plate_key(key)
    is_a_number = len(number) == 1 and number[0].isdecimal()
    return clean_text(next(filter(None, stated), number[0] if is_a_number else key))


def _laid_out(plate: Layout, placed: Placed, key: str) -> Layout:
    """The map's wells replace the plate's. An earlier blank stays if the map has none."""
    given: dict[str, dict[str, str]] = {}
    for (own, well), labels in placed.wells.items():
        if own in ("", key):
            given.setdefault(well, {}).update(labels)
    kind, marks = plate.kind, plate.marks
    if not set(given) <= set(kind.wells):
        kind, marks = smallest_plate([parse_well(well) or (0, 0) for well in given]), {}
    wells = {name: holds for name, labels in given.items() if (holds := _well(labels))}
    if all(well.role != BLANK for well in wells.values()):
        blanks = [name for name, well in plate.wells.items() if well.role == BLANK]
        wells |= {name: Well(role=BLANK) for name in blanks if name not in given}
    changes = {"kind": kind, "marks": marks, "wells": wells, "arrangement": "pasted"}
    return plate.model_copy(update=changes)


def _well(given: Mapping[str, str]) -> Well | None:
    """A column called role says what a well holds, or else the first label may.

    Later ones do not, since cells that were treated with ethanol are no standard.
    """
    stated = label_value(given, "role").casefold()
    is_role = stated in (SAMPLE, CONTROL, *_ROLES)
    ours = ("plate", "well", *["role"] * is_role)
    labels = {name: clean_text(v) for name, v in given.items() if name.casefold() not in ours}
    first = next(iter(labels.values()), _EMPTY).casefold()
    role = stated if is_role else first if first in _ROLES else SAMPLE
    if role == SAMPLE and label_value(labels, CONTROL).casefold() == "yes":
        role = CONTROL
    return (
        None
        if role == _EMPTY
        else Well(role=role, labels=labels if role in (SAMPLE, CONTROL) else {})
    )


def _told(plate: Layout) -> str:
    samples = [well for well in plate.wells.values() if well.holds_cells]
    names = listing(dict.fromkeys(name for well in samples for name in well.labels), 10)
    others = {name: well.role for name, well in plate.wells.items() if not well.holds_cells}
    held = (
        f"{role} in {listing(n for n in others if others[n] == role)}"
        for role in distinct(others.values())
    )
    size = f"Plate {plate.name}, of {len(plate.kind.wells)} wells"
    return "; ".join([f"{size}: {count(len(samples), 'sample')} with {names}", *held]) + "."
