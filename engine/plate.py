"""Plate types and well names."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from string import ascii_uppercase

_WELL = re.compile(r"([A-Z])[ _-]?0*([1-9][0-9]?)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class PlateType:
    rows: int
    columns: int


PLATE_TYPES = [
    PlateType(**entry)
    for entry in tomllib.loads(
        files("ramanplate.resources").joinpath("plates.toml").read_text("utf-8")
    )["plates"]
]


def parse_well(text: str) -> tuple[int, int] | None:
    """Row and column, from 0, of a well in any spelling (A1, a01, A-1), or None."""
    match = _WELL.fullmatch(text)
    return (ascii_uppercase.index(match[1].upper()), int(match[2]) - 1) if match else None


def row_name(row: int) -> str:
    return ascii_uppercase[row]


def well_name(row: int, column: int) -> str:
    return f"{row_name(row)}{column + 1}"


def smallest_plate(wells: list[tuple[int, int]]) -> PlateType:
    """The smallest standard plate that has all these wells, else one that just holds them."""
    rows, columns = (max(places) + 1 for places in zip(*wells, strict=True))
    fitting = (plate for plate in PLATE_TYPES if plate.rows >= rows and plate.columns >= columns)
    return next(fitting, PlateType(rows, columns))
