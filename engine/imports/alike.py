"""Files that differ from an earlier one only in their intensities and settings.

Working out a table's layout takes five times as long as reading its numbers, so such a file keeps
the layout that was found. Any other difference, or any doubt, sends it to the readers.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..readers.axis import counts_up, is_regular
from ..readers.numbers import are_whole, decimal_mark, unsplit_numbers
from ..readers.own_files import is_known_as_own
from ..readers.reading import Source
from .one_file import ScannedFile
from .top_lines import TopLines

# The readers look harder at a first column that starts near zero, since its top may be a heading.
_LEAST_START = 10
# Intensities rise in at least this share of their steps, and fall in as many. An axis does not.
_EACH_WAY = 0.2


@dataclass(frozen=True, eq=False)
class Example:
    """A table of plain numbers with one spectrum in its last column, and how it was read.

    others: (points, columns - 1), which hold its axis.
    start: the first row of those, as it is written. It turns most other files away quickly.
    """

    file: ScannedFile
    top: TopLines
    separator: str
    others: np.ndarray
    start: bytes

    @classmethod
    def of(cls, source: Source, file: ScannedFile) -> "Example | None":
        """None unless it is such a table, and its numbers are its last lines."""
        if file.spectra != 1 or not file.is_table or file.own or source.is_workbook:
            return None
        (reading,), separator = file.readings, source.tables[0].separator
        above = source.data.rstrip().count(b"\n") + 1 - len(reading.axis)
        *lines, body = source.data.split(b"\n", max(above, 0))
        numbers = _numbers(body, separator)
        if numbers is None or not np.array_equal(numbers[:, -1:].T, reading.intensity):
            return None
        first, others = numbers[:, 0], numbers[:, :-1]
        start = body.partition(b"\n")[0].rpartition(separator.encode())[0]
        is_plain = (
            (reading.axis == others.T).all(axis=1).any()
            and is_regular(first)
            and (abs(first[0]) >= _LEAST_START or counts_up(first))
            # Several columns of whole numbers may be numbers that fell in two at their commas.
            and not (others.shape[1] > 1 and are_whole(others))
            and _is_no_axis(numbers[:, -1])
        )
        if not is_plain:
            return None
        return cls(file, TopLines.of(source, reading, lines), separator, others, start)

    def read(self, source: Source) -> ScannedFile | None:
        """What the readers would make of this file, or None if it is not like the example."""
        *lines, body = source.data.split(b"\n", len(self.top.lines))
        if source.path.suffix != self.file.path.suffix or len(lines) < len(self.top.lines):
            return None
        if not (body.startswith(self.start) and (reading := self.top.reading_under(lines))):
            return None
        numbers = _numbers(body, self.separator)
        if numbers is None or not np.array_equal(numbers[:, :-1], self.others):
            return None
        if not _is_no_axis(intensity := numbers[:, -1].copy()) or is_known_as_own(source):
            return None
        reading = replace(reading, intensity=intensity[None])
        return replace(self.file, path=source.path, digest=source.digest, readings=[reading])


def _numbers(lines: bytes, separator: str) -> np.ndarray | None:
    """None unless they are plain, and the first line leaves no doubt of their decimal mark."""
    lines = lines.rstrip(b"\r\n")
    first = lines[: lines.find(b"\n")].decode("ascii", "replace").split(separator)
    mark = decimal_mark([first], separator, hint=".")
    # Between semicolons a point may group thousands, so there the mark must not rest on the hint.
    is_guess = separator == ";" and mark != decimal_mark([first], separator, hint=",")
    return unsplit_numbers(lines, separator, mark) if mark and not is_guess else None


def _is_no_axis(values: np.ndarray) -> bool:
    rises, falls = values[1:] > values[:-1], values[1:] < values[:-1]
    return bool(min(map(np.count_nonzero, (rises, falls))) > _EACH_WAY * len(values))
