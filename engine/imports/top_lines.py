"""The lines above a table's numbers, in which a vendor's files differ by their time or name."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from ..readers.cells import LAST_LINES
from ..readers.headers import Header, header_of, setting_name, with_settings
from ..readers.reading import Reading, Source
from ..readers.tables.names import is_remark

# A line that is the same in any encoding, and that cannot run on into the next.
_SIMPLE = re.compile(rb"[\t !#-~]*\r?")
_DIGITS = re.compile(rb"\d+")
# So many lines right above the numbers, apart from blank ones and remarks, may head their columns.
_OVER_COLUMNS = 2


@dataclass(frozen=True, eq=False)
class TopLines:
    """One file's `lines`, and its one spectrum. `header` is None unless they hold its settings.

    heads_from: the number of the first line that may head the columns.
    """

    lines: list[bytes]
    reading: Reading
    header: Header | None
    heads_from: int

    @classmethod
    def of(cls, source: Source, reading: Reading, lines: list[bytes]) -> "TopLines":
        """Those of a file that the readers have read."""
        table = source.tables[0]
        rows = list(takewhile(lambda row: row[0] <= len(lines), table.top()))
        header = header_of(rows, table.separator)
        heads = [line for line, cells in rows if not is_remark(cells, table.separator)]
        # The readers judge a table by its lower half and its last lines, so these play no part.
        is_far_above = len(reading.axis) > max(len(lines), LAST_LINES)
        has_settings = header.vendor and _with_header(reading, header).facts == reading.facts
        heads_from = min(heads[-_OVER_COLUMNS:], default=1)
        return cls(lines, reading, header if is_far_above and has_settings else None, heads_from)

    def reading_under(self, lines: list[bytes]) -> Reading | None:
        """The spectrum as it would be read under these lines. None if more than settings differ."""
        if lines == self.lines:
            return self.reading
        if (known := self.header) is None:
            return None
        rows = dict(known.lines)
        for number, (old, new) in enumerate(zip(self.lines, lines, strict=True), 1):
            if old != new:
                if not self._is_same_setting(number, old, new, known.separator):
                    return None
                if rows.get(number) != _cells(old, known.separator):
                    return None
                rows[number] = _cells(new, known.separator)
        header = header_of(list(rows.items()), known.separator)
        is_same_kind = (header.vendor, header.unit) == (known.vendor, known.unit)
        return _with_header(self.reading, header) if is_same_kind else None

    def _is_same_setting(self, number: int, old: bytes, new: bytes, separator: str) -> bool:
        if not (_SIMPLE.fullmatch(old) and _SIMPLE.fullmatch(new)):
            return False
        if number >= self.heads_from and _DIGITS.split(old) != _DIGITS.split(new):
            return False
        name = setting_name(old.decode())
        return (
            name[:1].isalpha()
            and name == setting_name(new.decode())
            and old.count(separator.encode()) == new.count(separator.encode())
        )


def _cells(line: bytes, separator: str) -> list[str]:
    return [cell.lstrip(" ") for cell in line.decode().removesuffix("\r").split(separator)]


def _with_header(reading: Reading, header: Header) -> Reading:
    return with_settings(replace(reading, facts={}, laser_nm=None), header.settings([None]))
