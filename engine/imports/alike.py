"""Files that differ from the one before them only in their intensities, as an instrument's do.

Working out a table's layout takes five times as long as reading its numbers, so such a file keeps
the layout that was found. Any other difference, or any doubt, sends it to the readers.
"""

from dataclasses import dataclass, replace

import numpy as np
from fastnumbers import try_array

from ..base import written
from ..readers.axis import is_regular
from ..readers.reading import Source
from .one_file import ScannedFile

_IN_NUMBERS = b"0123456789.eE+-"
_COMMAS_TO_SPACES = bytes.maketrans(b",", b" ")
# The readers look harder at an axis that starts near zero, since it may only number the rows.
_LEAST_START = 10


@dataclass(frozen=True, eq=False)
class Example:
    """A file of two plain columns, and what the readers made of it.

    heading: all above its numbers. gaps: all between them. shifts: the cells of its axis.
    """

    file: ScannedFile
    heading: bytes
    gaps: bytes
    shifts: list[bytes]

    @classmethod
    def of(cls, source: Source, file: ScannedFile) -> "Example | None":
        """None unless its spectrum is simply its last lines, with the axis first."""
        if file.spectra != 1 or not file.is_table or file.own:
            return None
        (reading,) = file.readings
        body = b"".join(source.data.splitlines(keepends=True)[-len(reading.axis) :])
        heading, shifts = source.data.removesuffix(body), _cells(body)[::2]
        example = cls(file, heading, body.translate(None, _IN_NUMBERS), shifts)
        is_plain = (
            np.array_equal(try_array(shifts, on_fail=np.nan), reading.axis)
            and abs(reading.axis[0]) >= _LEAST_START
            and is_regular(reading.axis)
        )
        values = example._intensity(source) if is_plain else None
        return example if values is not None and (values == reading.intensity).all() else None

    def read(self, source: Source) -> ScannedFile | None:
        """What the readers would make of this file, or None if it is not like the example."""
        path, own = source.path, self.file.path
        if path.suffix != own.suffix or path.parts[:-1] != own.parts[:-1]:
            return None
        if (values := self._intensity(source)) is None or written.recall(source.digest) is not None:
            return None
        reading = replace(self.file.readings[0], intensity=values[None])
        return replace(self.file, path=path, digest=source.digest, readings=[reading])

    def _intensity(self, source: Source) -> np.ndarray | None:
        body = source.data[len(self.heading) :]
        if not source.data.startswith(self.heading):
            return None
        if body.translate(None, _IN_NUMBERS) != self.gaps:
            return None
        cells = _cells(body)
        if len(cells) != 2 * len(self.shifts) or cells[::2] != self.shifts:
            return None
        values = try_array(cells[1::2], on_fail=np.nan)
        # A column that mostly runs one way could be taken for the axis.
        rising = np.count_nonzero(values[1:] > values[:-1]) / len(values)
        return values if 0.2 < rising < 0.8 and np.isfinite(values).all() else None


def _cells(lines: bytes) -> list[bytes]:
    return lines.translate(_COMMAS_TO_SPACES).split()
