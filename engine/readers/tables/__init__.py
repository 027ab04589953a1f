"""Tables of text or of a workbook."""

from dataclasses import replace

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers import columns, wide_table
from ramanplate.engine.readers.cells import Cells
from ramanplate.engine.readers.headers import with_header
from ramanplate.engine.readers.reading import Reading, Source


def read(source: Source) -> list[Reading]:
    """Text, or every sheet of a workbook that holds spectra, in rows or in columns."""
    readings: list[Reading] = []
    for table in source.tables:
        before = sum(len(each.intensity) for each in readings)
        readings += [
            r if r.places is None else replace(r, places=before + r.places)
            for r in _read_table(table)
        ]
    if not readings:
        raise UserError(
            "no spectra were found in it. Expected columns of Raman shift and intensity, or a row "
            "for each spectrum under a heading of label names and Raman shifts."
        )
    return readings


def _read_table(table: Cells) -> list[Reading]:
    layout = next((each for each in (wide_table, columns) if each.recognises(table)), None)
    return [with_header(reading, table) for reading in layout.read(table)] if layout else []


def read_text(text: str) -> list[Reading]:
    """The spectra of a table that is part of some other format. None if it holds none."""
    return _read_table(Cells(text))
