"""The first rows and columns of a table, with the role of each cell, for the user to check."""

from dataclasses import dataclass
from itertools import islice

from ...base.errors import UserError
from ..choices import Kind, Role, Shape
from ..reading import Source
from . import describe
from .body import BodyCache
from .layout import Layout

_ROWS, _LAST_ROWS, _COLUMNS, _LAST_COLUMNS = 200, 5, 40, 5


@dataclass(frozen=True)
class Grid:
    """A preview of one sheet.

    cells, roles: a list for each of `lines`, with an entry for each of `columns`.
    kind: None, with a `problem`, if no layout could be proposed.
    first: the first line of numbers.
    """

    sheet: str
    shape: Shape
    lines: list[int]
    columns: list[int]
    cells: list[list[str]]
    roles: list[list[Role | None]]
    kind: Kind | None
    first: int
    problem: str

    def choices_for(self, line: int) -> tuple[list[Role], list[Role]]:
        """The roles that the user may give to the column, and to the line, of a cell on `line`."""
        if self.kind is None:
            return [], []
        if self.kind == "rows":
            for_line = [Role.SPECTRA, Role.SKIPPED] if line >= self.first else []
            return [Role.SPECTRA, Role.LABEL, Role.SKIPPED], for_line
        for_line = [Role.SPECTRA if line >= self.first else Role.LABEL, Role.SKIPPED]
        return [Role.AXIS, Role.SPECTRA, Role.LABEL, Role.SKIPPED], for_line


def grids_of(source: Source) -> list[Grid]:
    """A preview of each sheet, those with spectra first. Raises UserError for what is no table."""
    grids = []
    for table in source.tables:
        layouts, problem = list[Layout](), ""
        try:
            layouts = describe(BodyCache(table, source.progress), source)
        except UserError as error:
            problem = str(error)
        width = table.shape[0]
        first_rows = islice(table, min(_ROWS, 1_000_000 // max(width, 1) + 1))
        rows = dict(first_rows) | dict(sorted(islice(table.bottom(), _LAST_ROWS)))
        width = max(map(len, rows.values()), default=0)
        columns = [at for at in range(width) if at < _COLUMNS or at >= width - _LAST_COLUMNS]
        cells = [[row[at][:60] if at < len(row) else "" for at in columns] for row in rows.values()]
        roles = [
            [
                _role(layouts, line, at) if text.strip() else None
                for at, text in zip(columns, texts, strict=True)
            ]
            for line, texts in zip(rows, cells, strict=True)
        ]
        kind, first = (layouts[0].kind, layouts[0].first) if layouts else (None, 0)
        grid = Grid(table.name, table.shape, [*rows], columns, cells, roles, kind, first, problem)
        grids.append(grid)
    return sorted(grids, key=lambda grid: grid.kind is None)


def _role(layouts: list[Layout], line: int, column: int) -> Role | None:
    return next(filter(None, (layout.role_of(line, column) for layout in layouts)), None)
