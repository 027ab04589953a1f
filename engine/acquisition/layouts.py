"""Editing plates, and finding the faults of a design before any time is spent on it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..base.errors import UserError
from ..base.spreadsheet import copied_cells
from ..base.wording import count, listing
from ..data.labels import clean_name, clean_text, distinct, find_label
from ..data.plan import BLANK, Design, Layout, Method, Shuffling, Well
from ..data.plate import PlateType, parse_well, plate_type, row_name, well_name
from ..project.contents import Contents
from .coverage import measured_plates

FEWEST_REPLICATES = 3


def new_plate(design: Design, kind: PlateType, taken: Iterable[str] = ()) -> Layout:
    """A draft plate, named by the lowest number that is neither in the design nor `taken`.

    Its last well is the blank, unless that is its only well.
    """
    names = {plate.name for plate in design.plates} | set(taken)
    name = next(str(number) for number in range(1, len(names) + 2) if str(number) not in names)
    wells = {kind.wells[-1]: Well(role=BLANK)} if len(kind.wells) > 1 else {}
    return Layout(name=name, kind=kind, wells=wells, arrangement="draft")


def first_design(contents: Contents) -> Design:
    """The project's design or, if it has none, an adaptive one of one empty plate."""
    if contents.design.plates:
        return contents.design
    first = new_plate(contents.design, plate_type(96), measured_plates(contents))
    return Design(plates=(first,), method=Method(adaptive=True))


def with_kind(plate: Layout, kind: PlateType) -> Layout:
    """The plate as another type of plate. Wells keep their names, and only a blank can move.

    A blank moves to the last free well: on a draft if it was in the last well or no longer fits, on
    a printed plate never, and otherwise only if it no longer fits. Raises `UserError` if any other
    well in use does not fit.
    """
    lost = {name for name in plate.wells if name not in kind.wells}
    blanks = {name for name, well in plate.wells.items() if well.role == BLANK}
    moved: set[str] = set()
    if plate.is_draft:
        moved = blanks & {*lost, plate.kind.wells[-1]}
    elif plate.arrangement != "printed":
        moved = blanks & lost
    if filled := distinct(lost - moved):
        raise UserError(f"That plate has no well {listing(filled)}. Clear those wells first.")
    wells = {name: well for name, well in plate.wells.items() if name not in moved}
    free = [name for name in kind.wells[1:] if name not in wells]
    if moved and free:
        wells[free[-1]] = Well(role=BLANK)
    arrangement = "given" if plate.arrangement == "draft" and plate.marks else plate.arrangement
    return Layout(name=plate.name, kind=kind, wells=wells, arrangement=arrangement)


def painted(plate: Layout, label: str, values: Mapping[str, str]) -> Layout:
    """The plate with `label` set to `values`, by well. Blanks and standards stay as they are."""
    label = clean_name(label)
    if label.casefold() in ("plate", "well"):
        raise UserError(f'Every spectrum gets "{label}" by itself. Choose another name.')
    label = find_label(label_names([plate]), label) or label
    wells = dict(plate.wells)
    for name, value in values.items():
        well, value = wells.get(name, Well()), clean_text(value)
        if well.holds_cells and (value or name in wells):
            labels = {key: text for key, text in (well.labels | {label: value}).items() if text}
            wells[name] = well.model_copy(update={"labels": labels})
    return plate.model_copy(update={"wells": wells})


def with_pasted(plate: Layout, label: str, values: Mapping[str, str]) -> Layout:
    """As `painted`, but the plate stops being a draft.

    A pasted map that has a sample in the last well replaces the blank that a draft has there.
    """
    corner = plate.kind.wells[-1]
    is_map = len(set(values.values())) > 1
    claimed = clean_text(values.get(corner, "")).casefold() not in ("", BLANK)
    if plate.is_draft and is_map and claimed and plate.wells.get(corner) == Well(role=BLANK):
        plate = with_role(plate, [corner], None)
    arrangement = "printed" if plate.arrangement == "printed" else "pasted"
    return painted(plate, label, values).model_copy(update={"arrangement": arrangement})


def unlabelled_by_paste(plate: Layout, values: Mapping[str, str]) -> list[str]:
    """The blanks and standards that took no pasted value, unless the value names their role."""
    others = {name: well.role for name, well in plate.wells.items() if not well.holds_cells}
    return [n for n in values if n in others and clean_text(values[n]).casefold() != others[n]]


def as_printed(design: Design, plates: Iterable[Layout]) -> Design:
    """The design with these plates marked as printed. Plates with no samples stay as they are."""
    for plate in plates:
        if _samples(plate):
            design = design.with_plate(plate.model_copy(update={"arrangement": "printed"}))
    return design


def with_role(plate: Layout, names: Iterable[str], role: str | None) -> Layout:
    """The plate with these wells given a role, such as sample or blank. None empties them."""
    wells = dict(plate.wells)
    for name in names:
        labels = wells.pop(name, Well()).labels
        if role:
            wells[name] = Well(role=role, labels=labels if Well(role=role).holds_cells else {})
    return plate.model_copy(update={"wells": wells})


def pasted(text: str, kind: PlateType, selected: list[str]) -> dict[str, str]:
    """Cells copied from a spreadsheet, by well.

    One cell fills the selection. A block starts at the selection's top left, unless it has row
    letters and column numbers of its own.
    """
    rows = copied_cells(text)
    if len(rows) == len(rows[0]) == 1 and selected:
        return dict.fromkeys(selected, rows[0][0])
    headed = [parse_well(row[0] + top) for row in rows[1:] if any(row) for top in rows[0][1:]]
    if headed and all(headed):
        cells = {
            parse_well(row[0] + top): cell
            for row in rows[1:]
            for top, cell in zip(rows[0][1:], row[1:], strict=False)
        }
    else:
        top, left = min(filter(None, map(parse_well, selected)), default=(0, 0))
        cells = {
            (top + r, left + c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)
        }
    filled = {place: cell for place, cell in cells.items() if place and cell}
    if any(row >= kind.rows or column >= kind.columns for row, column in filled):
        raise UserError(
            f"The copied cells run off the plate, which ends at row {row_name(kind.rows - 1)} and "
            f"column {kind.columns}. Select the well where their top left corner belongs."
        )
    return {well_name(*place): cell for place, cell in filled.items()}


def with_replicates(
    design: Design, source: Layout, total: int, measured: set[str], rng: np.random.Generator
) -> Design:
    """`total` plates with the samples of `source`. Each new one has a fresh random layout.

    So does each draft that was not measured. Samples change places among the wells in use.
    """
    if not any(well.holds_cells for well in source.wells.values()):
        raise UserError("Give some wells a label first. The replicates are copies of this plate.")
    alike = [plate for plate in design.plates if _samples(plate) == _samples(source)]
    for _ in range(total - len(alike)):
        name = new_plate(design, source.kind, measured).name
        alike.append(Layout(name=name, kind=source.kind, wells=source.wells, arrangement="draft"))
        design = design.with_plate(alike[-1])
    # With few wells, chance often leaves a class where it was on every plate.
    for _ in range(20):
        alike = [
            shuffled(p, rng, design.shuffling) if p.is_draft and p.name not in measured else p
            for p in alike
        ]
        if not _fixed_classes(alike):
            break
    for plate in alike:
        design = design.with_plate(plate)
    return design


def shuffled(plate: Layout, rng: np.random.Generator, by: Shuffling = "wells") -> Layout:
    """The plate as a draft, with its samples moved at random among the wells that hold one.

    Rows or columns move whole, for a multichannel pipette, and take a blank or a standard along.
    """
    names = [name for name, well in plate.wells.items() if well.holds_cells]
    if by != "wells":
        return _lines_shuffled(plate, names, int(by == "columns"), rng)
    moved = {
        new: plate.wells[names[old]]
        for new, old in zip(names, rng.permutation(len(names)), strict=True)
    }
    return plate.model_copy(update={"wells": plate.wells | moved, "arrangement": "draft"})


def _lines_shuffled(
    plate: Layout, samples: list[str], way: int, rng: np.random.Generator
) -> Layout:
    places = {name: list(parse_well(name) or ()) for name in plate.wells}
    lines = sorted({places[name][way] for name in samples})
    moves = dict(zip(lines, rng.permutation(lines).tolist(), strict=True))
    for place in places.values():
        place[way] = moves.get(place[way], place[way])
    wells = {well_name(*places[name]): well for name, well in plate.wells.items()}
    return plate.model_copy(update={"wells": wells, "arrangement": "draft"})


def label_names(plates: Iterable[Layout]) -> list[str]:
    """The name of every label on these plates, in order of first use."""
    wells = (well for plate in plates for well in plate.wells.values())
    return list(dict.fromkeys(name for well in wells for name in well.labels))


def faults(design: Design, imported: Sequence[Layout] = ()) -> list[str]:
    """A sentence for each fault that would keep the design from giving a trustworthy answer."""
    plates = [plate for plate in design.plates if _samples(plate)]
    if not plates:
        return ["No well has a sample yet. Select wells on the map and give them a label."]
    bare = [p.name for p in plates if all(well.role != BLANK for well in p.wells.values())]
    plates, found = [*plates, *imported], []
    if len(plates) < FEWEST_REPLICATES:
        found.append(
            f"There {'is' if len(plates) == 1 else 'are'} only {count(len(plates), 'plate')}. "
            f"At least {FEWEST_REPLICATES} replicates, grown separately, are needed to show that "
            "a result carries over. Press Make replicates, in Design."
        )
    if len(plates) > 1:
        if tied := [name for name, places in _places(plates).items() if len(places) == 1]:
            found.append(
                f"Tied to one plate: {listing(tied)}. A model could not tell that from the plate "
                "itself. Put every class on every plate."
            )
        if fixed := _fixed_classes(plates):
            found.append(
                f"In the same wells on every plate: {listing(fixed)}. A well's position could "
                "pass for a difference. Shuffle the plates that are not filled yet, in Design."
            )
    if bare:
        found.append(f"No blank on plate {listing(bare)}. Mark an empty well as the blank.")
    return found


def _samples(plate: Layout) -> list[tuple[str, list[tuple[str, str]]]]:
    return sorted((w.role, sorted(w.labels.items())) for w in plate.wells.values() if w.holds_cells)


def _places(plates: list[Layout]) -> dict[str, dict[str, set[str]]]:
    """The wells, by plate, of each class. A culture is grown for one plate, so it is no class."""
    places: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for label in (name for name in label_names(plates) if name.casefold() != "culture"):
        found = [(p.name, n, w.labels.get(label, "")) for p in plates for n, w in p.wells.items()]
        if len(distinct(value for *_, value in found)) > 1:
            for plate, well, value in found:
                if value:
                    places[f"{label} {value}"][plate].add(well)
    return places


def _fixed_classes(plates: list[Layout]) -> list[str]:
    """The classes that lie in the same wells on every plate that has them."""
    return [
        name
        for name, places in _places(plates).items()
        if len(places) > 1 and len({frozenset(wells) for wells in places.values()}) == 1
    ]
