"""The lines above a table's numbers, in which a vendor's files differ by their time or name."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from ..readers.headers import Header, header_of, setting_name, with_settings
from ..readers.reading import Reading, Source

# A line that is the same in any encoding, and that cannot run on into the next.
_SIMPLE = re.compile(rb"[\t !#-~]*\r?")
_DIGITS = re.compile(rb"\d+")
# So many lines right above the numbers may head their columns.
_OVER_COLUMNS = 2
# The readers judge a table by its lower half and by this many last lines.
_LAST_LINES = 200


@dataclass(frozen=True, eq=False)
class Heading:
    """One file's `lines`, and its one spectrum. `header` is None unless they hold its settings."""

    lines: list[bytes]
    reading: Reading
    header: Header | None

    @classmethod
    def of(cls, source: Source, reading: Reading, lines: list[bytes]) -> "Heading":
        """The heading of a file that the readers have read."""
        table = source.tables[0]
        rows = list(takewhile(lambda row: row[0] <= len(lines), table.top()))
        header = header_of(rows, table.separator)
        is_far_above = len(reading.axis) > max(len(lines), _LAST_LINES)
        has_settings = header.vendor and _with_header(reading, header).facts == reading.facts
        return cls(lines, reading, header if is_far_above and has_settings else None)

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
        may_head_columns = number > len(self.lines) - _OVER_COLUMNS
        if may_head_columns and _DIGITS.split(old) != _DIGITS.split(new):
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
