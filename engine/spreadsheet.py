"""Text to and from spreadsheets, where it must never be run as a formula."""

import csv
import io
import re
from collections.abc import Sequence

from ramanplate.engine.errors import UserError

_FORMULA = re.compile(r"'*[-+=@].", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text else text


def as_cells(row: Sequence[object]) -> list[object]:
    """Text guarded, and NaN (the one value unequal to itself) as an empty cell."""
    return [guarded(v) if isinstance(v, str) else "" if v != v else v for v in row]


def copied_cells(text: str) -> list[list[str]]:
    """The rows of a block that was copied from a spreadsheet."""
    rows = [
        [cell.strip() for cell in row] or [""] for row in csv.reader(io.StringIO(text), "excel-tab")
    ]
    if not any(any(row) for row in rows):
        raise UserError("There is nothing to paste. Copy cells from a spreadsheet first.")
    return [[unguarded(cell) for cell in row] for row in rows]
