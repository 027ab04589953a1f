"""The description of a table: what each of its columns and lines is."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...base.errors import UserError
from ..choices import Corrections, Kind, Role
from ..headers import Header

HOW_TO_SAY = "Choose its layout under Cells, or with --layout rows, columns, pairs or long."


class NoSpectra(UserError):
    """A table that holds something else, as opposed to spectra that cannot be read."""


@dataclass(frozen=True)
class Part:
    """A column or a line. `why` is the reason for skipping it, or for a role that is a guess.

    name: a label's name, a column's heading, or the start of a line.
    shift: the point of the axis that a column stands for, where each row is a spectrum.
    axis: the column that has this column's axis, where each row is a point.
    is_sparse: a label that is written only on the first row of each spectrum.
    """

    role: Role
    name: str = ""
    why: str = ""
    shift: float | None = None
    axis: int | None = None
    is_sparse: bool = False


@dataclass(frozen=True, eq=False)
class Layout:
    """Lines `first` to `last` hold the numbers. Columns count from 0, and lines from 1.

    columns: every column that has anything on those lines.
    lines: every line that has anything, but for the plain rows of numbers.
    cells: those of the lines that are labels. unit: the table's words for its axis.
    axis: where each row is a point, and the axis came from another file.
    titles: by line, what names the block of rows below it: one text, or one for each column.
    """

    kind: Kind
    first: int
    last: int
    columns: dict[int, Part]
    lines: dict[int, Part]
    header: Header
    unit: str = ""
    cells: dict[int, list[str]] = field(default_factory=dict)
    axis: np.ndarray | None = None
    titles: dict[int, list[str]] = field(default_factory=dict)

    def columns_with(self, *roles: Role) -> list[int]:
        """The numbers of the columns that have any of these roles, from left to right."""
        return columns_with(self.columns, *roles)

    def role_of(self, line: int, column: int) -> Role | None:
        """The role of one cell, or None for a cell that is empty by this description."""
        across, down = self.lines.get(line), self.columns.get(column)
        if across is None or across.role == Role.SPECTRA:
            return down.role if down and self.first <= line <= self.last else None
        if across.role == Role.HEADING or len(self.titles.get(line, ())) == 1:
            return across.role
        if across.role == Role.SKIPPED or (down and down.role == Role.SKIPPED):
            return Role.SKIPPED
        return across.role if down and down.role == Role.SPECTRA else Role.HEADING

    def corrected(self, corrections: Corrections) -> "Layout":
        """A copy with the roles that the user gave to its columns and lines."""

        def changed(parts: dict[int, Part], roles: dict[int, Role]) -> dict[int, Part]:
            why = {Role.SKIPPED: "you skipped it"}
            return parts | {
                at: replace(parts.get(at, Part(role)), role=role, why=why.get(role, ""))
                for at, role in roles.items()
            }

        columns = {at: role for at, role in corrections.columns.items() if at in self.columns}
        unit, chosen = self.unit, [at for at, role in columns.items() if role == Role.AXIS]
        if chosen and self.kind != "pairs":  # It takes the place of the axis that was proposed.
            columns = dict.fromkeys(self.columns_with(Role.AXIS), Role.SKIPPED) | columns
            unit = self.columns[chosen[-1]].name
        lines = {
            at: role
            for at, role in corrections.lines.items()
            if at in self.lines or self.first <= at <= self.last
        }
        new_columns, new_lines = changed(self.columns, columns), changed(self.lines, lines)
        return replace(self, unit=unit, columns=new_columns, lines=new_lines)


def columns_with(columns: dict[int, Part], *roles: Role) -> list[int]:
    """The numbers of the columns that have any of these roles, from left to right."""
    return sorted(at for at, part in columns.items() if part.role in roles)


def skipped_line(cells: list[str], why: str = "") -> Part:
    """The part for a line that is skipped, named by its first 30 characters."""
    return Part(Role.SKIPPED, " ".join(" ".join(cells[:20]).split())[:30], why)
