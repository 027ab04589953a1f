"""Plate types and well names."""

import re
from string import ascii_uppercase
from typing import Self

import numpy as np
from pydantic import model_validator

from ..base.bundled import bundled
from ..base.errors import UserError
from ..declared import Declared, changed, setting

_WELL = re.compile(r"([A-Z])[ _-]?0*([1-9][0-9]?)", re.IGNORECASE | re.ASCII)

# The word for a plate in several languages, as alternatives of a regular expression.
PLATE_WORDS = "platte|plaque|placa|piastra|plaat|plate"


class PlateType(Declared):
    """The geometry of a plate: a grid of round wells, with lengths in mm."""

    rows: int = setting(8, "Rows", "Lettered from A", 1, 26)
    columns: int = setting(12, "Columns", "Numbered from 1", 1, 99)
    pitch_mm: float = setting(9, "Pitch", "From one well's centre to the next", 0.1, 200, "mm")
    diameter_mm: float = setting(6.4, "Diameter", "Of a well or spot", 0.05, 200, "mm")

    @model_validator(mode="after")
    def _wells_apart(self) -> Self:
        if self.diameter_mm > self.pitch_mm and self.rows * self.columns > 1:
            raise ValueError("wells cannot be wider than their pitch")
        return self

    @property
    def wells(self) -> list[str]:
        """The names of all its wells, row by row: A1, A2 and so on."""
        return [
            well_name(row, column) for row in range(self.rows) for column in range(self.columns)
        ]

    def centre_um(self, well: str) -> np.ndarray:
        """A well's (x, y) in µm from the centre of A1: x along its row, y down its column."""
        return 1000 * self.pitch_mm * np.array(self._place(well)[::-1], float)

    def parse(self, text: str) -> list[str]:
        """The wells of a list such as "A1:B3,C5"."""
        wells = []
        for block in text.split(","):
            rows, columns = zip(*map(self._place, block.split(":")), strict=True)
            for row in range(min(rows), max(rows) + 1):
                wells += [well_name(row, at) for at in range(min(columns), max(columns) + 1)]
        return list(dict.fromkeys(wells))

    def _place(self, well: str) -> tuple[int, int]:
        place = parse_well(well.strip())
        if place is None or place[0] >= self.rows or place[1] >= self.columns:
            raise UserError(f'"{well}" is no well of this plate, which has A1 to {self.wells[-1]}.')
        return place


PLATE_TYPES = [PlateType(**entry) for entry in bundled("plates")["plates"]]


def plate_type(wells: int) -> PlateType:
    """The standard plate with this many wells, such as 96."""
    return next(kind for kind in PLATE_TYPES if kind.rows * kind.columns == wells)


def parse_well(text: str) -> tuple[int, int] | None:
    """Row and column, from 0, of a well in any spelling (A1, a01, A-1), or None."""
    match = _WELL.fullmatch(text)
    return (ascii_uppercase.index(match[1].upper()), int(match[2]) - 1) if match else None


def row_name(row: int) -> str:
    """The letter of a row that is counted from 0."""
    return ascii_uppercase[row]


def well_name(row: int, column: int) -> str:
    """The name, such as "A1", of the well at a row and a column that are counted from 0."""
    return f"{row_name(row)}{column + 1}"


def smallest_plate(wells: list[tuple[int, int]]) -> PlateType:
    """The smallest standard plate that has all these wells, else one that just holds them."""
    rows, columns = (max(places) + 1 for places in zip(*wells, strict=True))
    fitting = (plate for plate in PLATE_TYPES if plate.rows >= rows and plate.columns >= columns)
    return next(fitting, changed(PLATE_TYPES[-1], rows=rows, columns=columns))
