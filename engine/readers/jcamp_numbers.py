"""The tables of numbers in JCAMP-DX, plain or compressed.

The forms are those of McDonald and Wilks, Applied Spectroscopy 42:151 (1988). In a compressed
table a letter stands for a number's sign and first digit, and says what the number is: a value
(SQZ), the difference from the last value (DIF), or how often the last item occurs (DUP).
"""

import math
import re

import numpy as np

from ..base.limits import check_points


def _first_digits(positive: str, negative: str) -> dict[str, str]:
    digits = {letter: str(digit) for digit, letter in enumerate(positive)}
    return digits | {letter: f"-{digit}" for digit, letter in enumerate(negative, 1)}


_VALUE = _first_digits("@ABCDEFGHI", "abcdefghi")
_DIFFERENCE = _first_digits("%JKLMNOPQR", "jklmnopqr")
_REPEAT = {letter: str(digit) for digit, letter in enumerate("STUVWXYZs", 1)}
# Any other character is an item too, which then fails as a number.
_PLAIN_ITEM = re.compile(r"[-+]?[\d.]+(?:[Ee][-+]?\d+)?|[^\s,;]")
# Here E is a digit, unless it stands between decimals and a sign.
_COMPRESSED_ITEM = re.compile(r"[-+]?\d*\.\d+[Ee][-+]\d+|[-+@%A-Za-s\d.][\d.]*|[^\s,;]")


def pairs(table: str) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a table in the form (XY..XY)."""
    x, y = np.array([_number(item) for item in _PLAIN_ITEM.findall(table)]).reshape(-1, 2).T
    return x, y


def lines_of_y(table: str, compressed: bool) -> tuple[dict[int, float], np.ndarray]:
    """A table in the form (X++(Y..Y)): the x that leads each line by its place in y, and all y."""
    pattern = _COMPRESSED_ITEM if compressed else _PLAIN_ITEM
    lines = [items for items in map(pattern.findall, table.splitlines()) if len(items) > 1]
    leading_x: dict[int, float] = {}
    y: list[float] = []
    repeats_last = False
    for number, (x, *items) in enumerate(lines, 1):
        values, ends_in_difference = _line(items)
        if repeats_last:
            # After a difference, the next line repeats the last value as a check. Some programs
            # end the table with a 0 in its place.
            is_closing_zero = number == len(lines) and values == [0]
            if not (is_closing_zero or math.isclose(values[0], y[-1], abs_tol=1e-6)):
                raise ValueError(f"the line that starts with {x} fails its check")
            leading_x[len(y) - 1] = _number(x)
            y += values[1:]
        else:
            leading_x[len(y)] = _number(x)
            y += values
        check_points(len(y))
        repeats_last = ends_in_difference
    return leading_x, np.array(y)


def _line(items: list[str]) -> tuple[list[float], bool]:
    """The values of one line, and whether the last was given as a difference."""
    values: list[float] = []
    difference = None
    for item in items:
        letter, digits = item[0], item[1:]
        if letter not in _REPEAT and letter not in _DIFFERENCE:
            values.append(_number(item))
            difference = None
        elif not values:
            raise ValueError(f'a line starts with "{item}", which is no value')
        elif letter in _DIFFERENCE:
            difference = float(_DIFFERENCE[letter] + digits)
            values.append(values[-1] + difference)
        else:
            times = int(_REPEAT[letter] + digits)
            check_points(len(values) + times - 1)
            for _ in range(times - 1):
                values.append(values[-1] + (difference or 0))
    return values, difference is not None


def _number(item: str) -> float:
    if item == "?":
        return math.nan
    return float(_VALUE.get(item[0], item[0]) + item[1:])
