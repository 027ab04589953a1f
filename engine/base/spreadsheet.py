"""Text to and from spreadsheets, where it must never be run as a formula."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from . import written
from .errors import UserError
from .files import file_type, replacing

_FORMULA = re.compile(r"'*[-+=@].", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")

TABLE_TYPES = ("csv", "tsv", "xlsx")


def guarded(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """The text without the apostrophe that `guarded` would have added."""
    return text[1:] if guarded(text[1:]) == text else text


def as_cells(row: Sequence[object]) -> list[object]:
    """A row ready for CSV: text guarded, and NaN (the one value unequal to itself) left empty."""
    return [guarded(v) if isinstance(v, str) else "" if v != v else v for v in row]


def copied_cells(text: str) -> list[list[str]]:
    """The rows of a block that was copied from a spreadsheet."""
    rows = [
        [cell.strip() for cell in row] or [""] for row in csv.reader(io.StringIO(text), "excel-tab")
    ]
    if not any(any(row) for row in rows):
        raise UserError("There is nothing to paste. Copy cells from a spreadsheet first.")
    return [[unguarded(cell) for cell in row] for row in rows]


def _write_workbook(rows: Iterable[Sequence[object]], file: BinaryIO) -> None:
    """Text cells are typed as text, so they need no guard."""
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for down, row in enumerate(map(_flat, rows)):
            if len(row) > sheet.xls_colmax or down >= sheet.xls_rowmax:
                raise UserError("That is more columns or rows than Excel has. Export it as CSV.")
            for across, value in enumerate(row):
                if isinstance(value, Real) and not isinstance(value, bool):
                    if math.isfinite(value):
                        sheet.write_number(down, across, value)
                elif value not in (None, ""):
                    sheet.write_string(down, across, str(value))


def _write_text(rows: Iterable[Sequence[object]], file: BinaryIO, dialect: str) -> None:
    """orjson spells an array's numbers as exactly as Python does, and twenty times as fast."""
    text, between = codecs.getwriter("utf-8")(file), csv.get_dialect(dialect).delimiter.encode()
    whole, start = csv.writer(text, dialect), csv.writer(text, dialect, lineterminator="")
    for row in rows:
        if len(row) > 2 and isinstance(row[-1], np.ndarray):
            start.writerow(as_cells([*row[:-1], ""]))
            numbers = orjson.dumps(np.ascontiguousarray(row[-1]), option=orjson.OPT_SERIALIZE_NUMPY)
            file.write(numbers[1:-1].replace(b"null", b"").replace(b",", between) + b"\r\n")
        else:
            whole.writerow(as_cells(_flat(row)))


def _flat(row: Sequence[object]) -> Sequence[object]:
    return [*row[:-1], *row[-1].tolist()] if len(row) and isinstance(row[-1], np.ndarray) else row


def write_rows(rows: Iterable[Sequence[object]], path: Path, note: str = "") -> None:
    """Write a workbook or UTF-8 text, by the extension. A missing number is an empty cell.

    A row may end in an array, which gives a cell for each of its numbers.
    The file is recorded as an export, with `note`: see `written.remember`.
    """
    kind = file_type(path, TABLE_TYPES)
    with replacing(path) as file:
        if kind == "xlsx":
            _write_workbook(rows, file)
        else:
            dialect = "excel-tab" if kind == "tsv" else "excel"
            _write_text(rows, file, dialect)
    written.remember(path, note)
