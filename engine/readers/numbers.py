"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re
import struct
from collections.abc import Iterable

import numpy as np
import orjson
from fastnumbers import try_array

from ..base.errors import UserError

_SPACES = " \u00a0\u202f\u2009'’"
_MISSING = {"", "-", "--", "na", "n/a", "nan", "-nan", "null", "none", "inf", "+inf", "-inf"}
_MISSING |= {"infinity", "-infinity", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}{_SPACES}]\d{{3}})+|\d+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    ".": str.maketrans("−", "-", "," + _SPACES),
    ",": str.maketrans("−,", "-.", "." + _SPACES),
}


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    cell = cell.strip()
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or has a word for no value such as "NaN" or "#N/A"."""
    return cell.strip().lower() in _MISSING


def decimal_mark(rows: Iterable[list[str]], separator: str, hint: str | None = None) -> str | None:
    """The decimal mark that these cells show, else the hint. "1,234" shows neither."""
    doubtful = None
    for cells in rows:
        if not re.search("[.,]", "".join(cells)):
            continue
        for cell in map(str.strip, cells):
            marks = [mark for mark, number in _NUMBER.items() if number.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            # Semicolons come from places where a point groups thousands.
            if marks and ("," in cell or ("." in cell and separator == ";")):
                doubtful = doubtful or cell
    if doubtful and not hint:
        raise UserError(
            f'"{doubtful}" could have decimals or a thousands separator, and no other number '
            "tells which. Save the file without thousands separators, or with one more decimal."
        )
    return hint


def number_in(cell: str, mark: str | None) -> float | None:
    """The cell's value, NaN if it is missing, or None if it is no number with this decimal mark."""
    cell, mark = cell.strip(), mark or "."
    if _NUMBER[mark].fullmatch(cell):
        return float(cell.translate(_PLAIN[mark]))
    return np.nan if is_missing(cell) else None


def plain_numbers(cells: list[str], mark: str | None) -> np.ndarray:
    """Convert many cells quickly, with NaN for any that is not plain and needs `number_in`."""
    if mark == ",":
        cells = "\0".join(cells).replace(".", "x").replace(",", ".").split("\0")
    return try_array(cells, on_fail=np.nan)


def unsplit_numbers(lines: bytes, separator: str, mark: str) -> np.ndarray | None:
    """(rows, columns) from lines of one width with only plain numbers. None for anything else.

    With commas between them they are JSON, which is read three times as fast as cells are made.
    """
    if mark == separator:
        return None
    in_numbers = f"0123456789eE+-{mark} ".replace(separator, "").encode()
    # Without its numbers, each line must be the same row of separators.
    rest = lines.translate(None, in_numbers)
    first = rest.partition(b"\n")[0].rstrip(b"\r")
    row = first + (b"\r\n" if b"\r" in rest else b"\n")
    if first.strip(separator.encode()) or rest != row * rest.count(b"\n") + first:
        return None
    as_json = lines.translate(bytes.maketrans(f"{mark}{separator}\n".encode(), b".,,"))
    try:
        values = orjson.loads(b"[%b]" % as_json)
    except orjson.JSONDecodeError:
        return None
    # struct converts a list twice as fast as numpy does.
    packed = struct.pack(f"{len(values)}d", *values)
    return np.frombuffer(packed).reshape(-1, len(first) + 1).copy() if values else None


def numbers_in(cells: list[str], separator: str) -> np.ndarray:
    """The cells as numbers, for guessing a layout: a word is NaN, and a doubtful mark passes."""
    mark = decimal_mark([cells], separator, ".")
    return np.array([number_in(cell, mark) for cell in cells], float)


def is_like(values: np.ndarray, neighbours: np.ndarray) -> bool:
    """Whether nearly each value is within a factor of two of its neighbour."""
    larger = np.fmax(np.abs(values), np.abs(neighbours))
    return bool((np.abs(values - neighbours) <= larger / 2).mean() > 0.9)


def are_whole(values: np.ndarray) -> bool:
    """Whether all the values are whole numbers. NaN is not one."""
    return bool((values == values.round()).all())


def are_classes(values: np.ndarray, neighbours: np.ndarray) -> bool:
    """Whether these are whole numbers that differ, beside intensities of quite another kind."""
    if len(values) < 2 or not are_whole(values) or not np.ptp(values):
        return False
    are_small = np.abs(values).max() < 0.1 * np.median(np.abs(neighbours))
    return bool(are_small or not (are_whole(neighbours) or is_like(values, neighbours)))


def to_numbers(cells: list[str], mark: str | None, line: int) -> np.ndarray:
    """The cells of one line, with NaN where missing. Raises UserError for a word among them."""
    values = plain_numbers(cells, mark)
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        if (value := number_in(cells[at], mark)) is None:
            raise no_number(cells[at], mark, line)
        values[at] = value
    return values


def no_number(cell: str, mark: str | None, line: int) -> UserError:
    """The error for a cell on this line that should be a number with this decimal mark."""
    fault = f'has no "{mark or "."}" as its decimal mark' if is_number(cell) else "is not a number"
    return UserError(
        f'"{cell.strip()[:40]}" on line {line} {fault}. Correct it, or leave the cell empty.'
    )
