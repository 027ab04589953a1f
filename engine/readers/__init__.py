"""Readers: one module for each family of files, and the table that picks among them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ramanplate.engine.readers import binary, journals, structured, tables
from ramanplate.engine.readers.reading import Reading, Source


@dataclass(frozen=True)
class Reader:
    """`recognises` takes a quick look at the content. `read` gives one `Reading` for each axis."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Reading]]


def _starts(*marks: bytes) -> Callable[[Source], bool]:
    return lambda source: source.data.startswith(marks)


# The first that recognises a file reads it. Looking at a binary file as text ends the search.
READERS = (
    Reader("journal", journals.recognises, journals.read),
    Reader("Renishaw WDF", _starts(b"WDF1"), binary.read_wdf),
    Reader("Bruker OPUS", _starts(b"\x0a\x0a\xfe\xfe"), binary.read_opus),
    Reader("WITec MAT", _starts(b"MATLAB"), binary.read_witec_mat),
    Reader("SPC", lambda source: source.path.suffix.lower() == ".spc", binary.read_spc),
    Reader("Excel", lambda source: source.is_workbook, tables.read),
    Reader("JCAMP-DX", lambda source: source.opens_with("##title"), structured.read_jcamp),
    Reader("WITec", lambda source: source.opens_with("[witec_true"), structured.read_truematch),
    Reader("ENLIGHTEN", lambda source: source.opens_with("{"), structured.read_enlighten_json),
    Reader("text", lambda source: True, tables.read),
)


def read(source: Source) -> list[Reading]:
    reader = next(reader for reader in READERS if reader.recognises(source))
    return [replace(each, kind=each.kind or reader.name) for each in reader.read(source)]
