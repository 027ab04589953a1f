"""Which plate each grid or list of a plate map is for, and which label it gives."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import clean_name, distinct, find_label
from .spellings import PLATE_IN_TEXT, find_plate, is_numbered, plate_key

# Labels by plate, in lower case, and well. The plate "" is any plate.
Wells = dict[tuple[str, str], dict[str, str]]

LabelsByWell = dict[str, dict[str, str]]
_UNNAMED = "sample"
_DEFAULT_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|blad|foglio|planilha|лист) ?\d*", re.I)
_REMEDY = "Name each sheet or grid after its plate, or after its own label."


@dataclass(frozen=True)
class Grid:
    """One label's value in each well. `titles` are the lines above it, from the top."""

    sheet: str
    titles: tuple[str, ...]
    corner: str
    values: dict[str, str]


@dataclass(frozen=True)
class WellList:
    """The labels of each well. `plate` is from a column of that name, or ""."""

    sheet: str
    titles: tuple[str, ...]
    plate: str
    wells: LabelsByWell


Part = Grid | WellList


@dataclass(frozen=True)
class Placed:
    """A plate map after each of its grids and lists has been given its plate.

    uses: in words, what each sheet or grid was taken for.
    skipped: the sheets or grids that are for other plates.
    copies: the sheets left out as copies of the first, each with the wells in which it differs.
    """

    wells: Wells
    uses: list[str]
    skipped: list[str]
    copies: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Assigned:
    """A part with its plate ("" for any) and, for a grid, its label ("" if nothing names it)."""

    part: Part
    plate: str
    name: str

    @property
    def labels(self) -> set[str]:
        if isinstance(self.part, Grid):
            return {(self.name or _UNNAMED).casefold()}
        return {name.casefold() for labels in self.part.wells.values() for name in labels}

    @property
    def is_unnamed_grid(self) -> bool:
        return isinstance(self.part, Grid) and not self.name


def place_parts(parts: Sequence[Part], plates: Collection[str]) -> Placed:
    """Assign grids and lists to the `plates`, named in lower case. Raises UserError if in doubt."""
    meanings = _assign(parts, plates)
    matched = [each for each in meanings if each.plate in plates and not _states_plate(each.part)]
    titled = distinct(each.plate for each in meanings if not _states_plate(each.part))
    if len(titled) == 1 and not matched and not any(map(is_numbered, plates)):
        # One layout, which is called "Plate 1" while the spectra's plates have names or none.
        meanings = [m if _states_plate(m.part) else replace(m, plate="") for m in meanings]
    skipped = [each for each in meanings if _is_for_another_plate(each, matched, plates)]
    used = [each for each in meanings if not any(each is other for other in skipped)]
    if not used:
        raise UserError(
            f"it is for {listing(titled)}, but the spectra are of plate "
            f"{listing(distinct(plates))}. Name its sheets or grids as the plates are named."
        )
    wells: Wells = {}
    uses: dict[str, None] = {}
    several_sheets = len({part.sheet for part in parts}) > 1
    named = _with_names(used, several_sheets, plates)
    for at, each in enumerate(named):
        _check_against(each, named[:at], plates)
        for well, labels in _labels_by_well(each).items():
            wells.setdefault((each.plate, well), {}).update(labels)
        if not _states_plate(each.part):
            label = f"{each.name} of " if isinstance(each.part, Grid) else ""
            plate = f"plate {each.plate}" if each.plate else "every plate"
            uses[f"{_place(each.part)} as {label}{plate}"] = None
    is_plain = not matched and not several_sheets
    return Placed(wells, [] if is_plain else list(uses), distinct(_place(m.part) for m in skipped))


def plate_named_in(text: str, plates: Collection[str]) -> tuple[str, str]:
    """The plate that a name or title mentions, or "", and the rest of the text.

    The plate is one of `plates` if it can be, and else as it is written, in lower case.
    """
    if not text:
        return "", ""
    if plate := find_plate(text, plates):
        return plate, ""
    for plate in sorted(plates, key=len, reverse=True):
        word = re.search(rf"(?<![^\W_]){re.escape(plate)}(?![^\W_])", text, re.I)
        if word and len(plate) > 1 and not plate.isdecimal():
            return plate, _without(word)
    if word := PLATE_IN_TEXT.search(text):
        return find_plate(word[0], plates) or word[0].casefold(), _without(word)
    return (text, "") if text.isdecimal() else ("", text)


def is_default_name(sheet: str) -> bool:
    """Whether a sheet still has a name such as Sheet1, which says nothing of it."""
    return _DEFAULT_SHEET.fullmatch(sheet) is not None


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}".strip(" _-–:,.()")


def _assign(parts: Sequence[Part], plates: Collection[str]) -> list[_Assigned]:
    # "p53" in a corner names a label, unless other corners or titles are like it.
    mentions = (plate_named_in(text, plates)[0] for part in parts for text in _own_texts(part))
    mentioned = set(mentions) - {""}
    meanings: list[_Assigned] = []
    for part in parts:
        if isinstance(part, WellList) and part.plate:
            meanings.append(_Assigned(part, find_plate(part.plate, plates) or part.plate, ""))
            continue
        own, names = [], []
        for text in _own_texts(part):
            plate, rest = plate_named_in(text, plates)
            if plate in plates or plate.startswith("plate") or (plate and len(mentioned) > 1):
                own.append(plate)
                text = rest
            names.append(text)
        of_sheet = plate_named_in(part.sheet, plates)[0]
        if own and of_sheet and plate_key(own[0]) != plate_key(of_sheet):
            raise UserError(
                f'its sheet "{part.sheet}" has the title of another plate, {own[0]}. Correct one.'
            )
        inherited = meanings[-1].plate if meanings and _continues(part, meanings[-1]) else ""
        plate = own[0] if own else inherited or of_sheet
        meanings.append(_Assigned(part, plate, next(filter(None, names), "")))
    return meanings


def _continues(part: Part, above: _Assigned) -> bool:
    """Whether a grid is one more label under the title of the plate above it.

    It is not if its own corner or title stands where the grid above has its plate's name.
    """
    if not (isinstance(part, Grid) and isinstance(above.part, Grid) and above.name):
        return False
    return part.sheet == above.part.sheet and not (part.titles and above.part.corner)


def _own_texts(part: Part) -> list[str]:
    """Its corner and titles, the nearest first."""
    corner = [part.corner] if isinstance(part, Grid) and part.corner else []
    return [*corner, *reversed(part.titles)]


def _states_plate(part: Part) -> bool:
    return isinstance(part, WellList) and bool(part.plate)


def _is_for_another_plate(
    meaning: _Assigned, matched: list[_Assigned], plates: Collection[str]
) -> bool:
    """Whether a part is for a plate that no spectrum is of.

    A sheet "wed" is, if it gives the same labels as the sheets of the plates mon and tue.
    """
    if not plates or meaning.plate in plates or _states_plate(meaning.part):
        return False
    return bool(meaning.plate) or any(
        other.is_unnamed_grid or meaning.is_unnamed_grid or other.labels & meaning.labels
        for other in matched
    )


def _with_names(
    meanings: list[_Assigned], several_sheets: bool, plates: Collection[str]
) -> list[_Assigned]:
    """A grid that has no name of its own takes that of its sheet, or else "sample"."""
    named: list[_Assigned] = []
    for each in meanings:
        if not each.is_unnamed_grid:
            named.append(each)
            continue
        name = plate_named_in(each.part.sheet, plates)[1] if several_sheets else ""
        if not name or is_default_name(name):
            name = _UNNAMED
        beside = [m.name for m in named if (m.part.sheet, m.plate) == (each.part.sheet, each.plate)]
        could_be_a_plate = len(plates) > 1 and not each.plate
        if find_label(beside, name) and not could_be_a_plate:
            name = f"{name} {len(beside) + 1}"
        named.append(replace(each, name=name))
    return named


def _labels_by_well(meaning: _Assigned) -> LabelsByWell:
    if isinstance(meaning.part, WellList):
        return meaning.part.wells
    name = clean_name(meaning.name)
    return {well: {name: value} for well, value in meaning.part.values.items()}


def _check_against(meaning: _Assigned, earlier: list[_Assigned], plates: Collection[str]) -> None:
    """Two parts may not give one label to one plate, unless they agree in all of it."""
    for other in (each for each in earlier if each.plate == meaning.plate):
        for name in sorted((other.labels & meaning.labels) - {"plate"}):
            if _values_of(other, name) != _values_of(meaning, name):
                places = dict.fromkeys([_place(other.part), _place(meaning.part)])
                known = f"The spectra are of plate {listing(distinct(plates))}."
                raise UserError(
                    f"it gives {name} twice, in {' and '.join(places)}, and does not say which "
                    f"plate each is for. {known if plates else 'The spectra have no plate label.'} "
                    f"{_REMEDY}"
                )


def _values_of(meaning: _Assigned, label: str) -> dict[str, str]:
    wells = _labels_by_well(meaning).items()
    return {well: v for well, labels in wells for n, v in labels.items() if n.casefold() == label}


def _place(part: Part) -> str:
    """What to call a grid or list in a message."""
    if part.sheet:
        return f'sheet "{part.sheet}"'
    return f'"{_own_texts(part)[-1]}"' if _own_texts(part) else "a part with no title"
