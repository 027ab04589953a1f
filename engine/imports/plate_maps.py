"""Reading plate maps: a row for each well, or grids that look like the plate."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_uppercase

from ..base.errors import UserError
from ..data.labels import label_value
from ..data.plate import parse_well, well_name
from ..readers.reading import Source
from .plate_parts import Grid, LabelsByWell, Part, Placed, WellList, Wells, place_parts
from .sheet_copies import copies_of_first
from .sheets import Rows, Sheet, heading_row, is_comment, label_columns, naming_sheet, read_sheets
from .spellings import PLATE_IN_TEXT

_COLUMN_NUMBER = re.compile(r"(?:col(?:umn)?)?[ _]?0*(\d{1,2})(?:[.,]0)?", re.I)
_CORNER_WITHOUT_A_NAME = re.compile(r"(rows?|wells?)?\W*(col(umn)?s?)?", re.I)
_HEADING_ROWS = 20


@dataclass(frozen=True)
class PlateMap:
    """A file's grids and lists of wells. `other_sheets` names the sheets that have neither."""

    parts: list[Part]
    other_sheets: list[str]

    @property
    def wells(self) -> Wells:
        """Labels by plate and well, as far as the file alone tells. The plate "" is any plate."""
        return self.placed_on(()).wells

    def placed_on(self, plates: Collection[str]) -> Placed:
        """The labels for these plates, named in lower case. Raises UserError if in doubt."""
        # With several plates, sheets that differ however little may be for different ones.
        copies = copies_of_first(self.parts) if len(plates) < 2 else {}
        placed = place_parts([part for part in self.parts if part.sheet not in copies], plates)
        return replace(placed, copies=copies)


def read_plate_map(source: Source) -> PlateMap:
    """The grids and lists of wells on all a file's sheets. Raises UserError if it has none.

    Which plate each is for is settled later, by `placed_on`.
    """
    sheets = read_sheets(source)
    grids = [list(_grids(sheet)) for sheet in sheets]
    # Beside a clear map, a sheet of notes that mentions vitamin B12 is no list of wells.
    has_clear_map = any(grids) or any(_well_headings(_with_wells(each.rows)) for each in sheets)
    parts: list[Part] = []
    others = []
    for sheet, own_grids in zip(sheets, grids, strict=True):
        with naming_sheet(sheet, sheets):
            found: list[Part] = list(own_grids or _lists(sheet, needs_heading=has_clear_map))
        parts += found
        if not found:
            others.append(sheet.name)
    if not parts:
        raise UserError(
            "it has neither a column of wells nor a grid with row letters and column numbers."
        )
    return PlateMap(parts, others)


def _grids(sheet: Sheet) -> Iterator[Grid]:
    """The grids on a sheet, whether they lie below each other or side by side."""
    rows, titles_from = sheet.rows, 0
    for at, (top, below) in enumerate(pairwise(rows)):
        headings = list(_grid_headings(top, below))
        starts = [0, *(left for left, _ in headings[1:]), len(top)]
        above = rows[titles_from:at] if headings else []
        for (left, columns), (start, stop) in zip(headings, pairwise(starts), strict=False):
            values, height = _grid_values(rows[at + 1 :], left, columns)
            titles = _titles([cells[start:stop] for cells in above])
            titles_from = max(titles_from, at + 1 + height)
            if values:
                yield Grid(sheet.name, titles, _corner(top, left), values)


def _grid_headings(top: list[str], below: list[str]) -> Iterator[tuple[int, dict[int, int]]]:
    """For each grid that this row heads: the place of its row letters, and of each column."""
    left = next((at for at, cell in enumerate(below) if cell), None)
    while left is not None and _is_letter(below[left]) and not _is_letter(top[left]):
        run: list[int] = []
        for cell in top[left + 1 :]:
            number = _COLUMN_NUMBER.fullmatch(cell)
            if not number or (run and int(number[1]) != run[-1] + 1):
                break
            run.append(int(number[1]))
        if len(run) < 2:
            return
        first = 0 if _numbers_the_files_columns(top, left) else run[0] - 1
        yield left, {left + 1 + at: first + at for at in range(len(run))}
        # The row letters may be repeated to the right of a grid, under no numbers.
        rest = range(left + 1 + len(run), len(top) - 1)
        numbered = (at for at in rest if _COLUMN_NUMBER.fullmatch(top[at + 1]))
        left = next((at for at in numbered if _is_letter(below[at])), None)


def _is_letter(cell: str) -> bool:
    return len(cell) == 1 and cell.isalpha()


def _numbers_the_files_columns(top: list[str], left: int) -> bool:
    """Col1, Col2 and so on count the column of row letters too."""
    corner, first = (_COLUMN_NUMBER.fullmatch(cell) for cell in top[left : left + 2])
    return bool(corner and first and int(corner[1]) + 1 == int(first[1]))


def _corner(top: list[str], left: int) -> str:
    says_nothing = _CORNER_WITHOUT_A_NAME.fullmatch(top[left])
    return "" if says_nothing or _numbers_the_files_columns(top, left) else top[left]


def _grid_values(rows: Rows, left: int, columns: dict[int, int]) -> tuple[dict[str, str], int]:
    """The text in each well of the grid that these rows start with, and its number of rows."""
    values: dict[str, str] = {}
    previous, height = -1, 0
    for cells in rows:
        row = ascii_uppercase.find(cells[left].upper()) if len(cells[left]) == 1 else -1
        if row <= previous:
            break
        previous, height = row, height + 1
        values |= {well_name(row, column): cells[at] for at, column in columns.items() if cells[at]}
    return values, height


def _titles(rows: Rows) -> tuple[str, ...]:
    """The titles among these rows: a row of one text, or "Plate" with a name in the next cell.

    Any other row cancels the titles above it, except those that name a plate.
    """
    titles: list[str] = []
    for cells in rows:
        texts = list(dict.fromkeys(cell for cell in cells if cell))  # Merged cells repeat.
        if len(texts) == 1:
            titles.append(texts[0])
        elif texts and re.fullmatch(r"plate( ?(id|name|no|number))?\W*", texts[0], re.I):
            titles.append(f"Plate {texts[1]}")
        elif texts:
            titles = [title for title in titles if PLATE_IN_TEXT.search(title)]
    return tuple(titles)


def _lists(sheet: Sheet, needs_heading: bool) -> Iterator[WellList]:
    """The lists of wells on a sheet: one for each repeat of the heading and each named plate."""
    rows = _with_wells(sheet.rows)
    hits = Counter(at for cells in rows for at, cell in enumerate(cells) if parse_well(cell))
    headed = _well_headings(rows)
    if not hits or (needs_heading and headed.isdisjoint(hits)):
        return
    # A plate called P1 looks like a well too, so a column headed "well" comes first.
    key = max(hits, key=lambda at: (at in headed, len({cells[at] for cells in rows})))
    filled = [cells if sum(map(bool, cells)) > 1 else [""] * len(cells) for cells in rows]
    if not any(parse_well(cells[key]) for cells in filled):
        return
    top = heading_row(filled, key, parse_well)
    starts = [at for at in range(top, len(rows)) if rows[at][key] == rows[top][key]]
    starts = [at for at in starts if at == top or (rows[at][key] and filled[at][key])]
    titles = _titles(rows[:top])
    for start, stop in pairwise([*starts, len(rows)]):
        for plate, wells in _wells_by_plate(rows[start], rows[start + 1 : stop], key).items():
            yield WellList(sheet.name, titles, plate, wells)
        titles = _titles(rows[stop - 1 : stop])


def _wells_by_plate(heading: list[str], rows: Rows, key: int) -> dict[str, LabelsByWell]:
    names = label_columns(heading, [key])
    names = {at: n for at, n in names.items() if n.lower() not in ("row", "col", "column")}
    plates: dict[str, LabelsByWell] = {}
    for cells in rows:
        labels = {name: cells[at] for at, name in names.items() if cells[at]}
        place = parse_well(cells[key])
        if place and labels and not is_comment(cells):
            plate = label_value(labels, "plate").casefold()
            if plates.setdefault(plate, {}).setdefault(well_name(*place), labels) != labels:
                raise UserError(
                    f"well {cells[key]} has two rows with different labels. Remove one, or add a "
                    "column called plate."
                )
    return plates


def _well_headings(rows: Rows) -> set[int]:
    """The columns that have "well" near their top, and a well in them."""
    top = rows[:_HEADING_ROWS]
    named = {at for row in top for at, cell in enumerate(row) if "well" in cell.lower()}
    return {at for at in named if any(parse_well(cells[at]) for cells in rows)}


def _with_wells(rows: Rows) -> Rows:
    """The rows with a column "well" added, if the map gives each well as a row and a column."""
    for heading in rows[:_HEADING_ROWS]:
        names = [cell.lower().removesuffix("umn") for cell in heading]
        if {"row", "col"} <= set(names) and not any("well" in name for name in names):
            row, column = names.index("row"), names.index("col")
            wells = ("well" if each == heading else each[row] + each[column] for each in rows)
            return [[*each, well] for each, well in zip(rows, wells, strict=True)]
    return rows
