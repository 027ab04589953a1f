"""Keeping users' text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re
from collections.abc import Sequence

_FORMULA = re.compile(r"'*[-+=@].", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text else text


def as_cells(row: Sequence[object]) -> list[object]:
    """Text guarded, and NaN (the one value unequal to itself) as an empty cell."""
    return [guarded(v) if isinstance(v, str) else "" if v != v else v for v in row]
