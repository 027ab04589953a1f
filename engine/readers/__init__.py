"""Readers: one module for each family of files, and the table that picks among them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..base.errors import UserError
from . import (
    archives,
    enlighten,
    jcamp,
    labspec,
    matlab,
    numpy_files,
    opus,
    sif,
    spa,
    spc,
    spe,
    tables,
    truematch,
    unreadable,
    wdf,
    wip,
)
from .reading import Reading, Source


@dataclass(frozen=True)
class Reader:
    """A format. `recognises` looks quickly at a file, and `read` returns its spectra."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Reading]]


def _starts(*signatures: bytes, unless: tuple[str, ...] = ()) -> Callable[[Source], bool]:
    """Recognises these first bytes, unless the name's ending is that of a sister format."""
    return lambda source: (
        source.data.startswith(signatures) and source.path.suffix.lower() not in unless
    )


def _refuse_archive(source: Source) -> list[Reading]:
    """An import opens archives with `archives.members`, so only one inside another gets here."""
    raise UserError("it is a zip, tar or gzip archive. Unpack it, and import the folder.")


# The first that recognises a file reads it. Signatures come before endings, and text is last.
READERS = [
    Reader("Renishaw WDF", _starts(b"WDF1"), wdf.read),
    Reader("Bruker OPUS", _starts(b"\x0a\x0a\xfe\xfe"), opus.read),
    Reader("Horiba L6S", _starts(b"LabSpec6\0", unless=(".l6m", ".l6v", ".l6i")), labspec.read_l6s),
    Reader("WITec project", _starts(*wip.SIGNATURES), wip.read),
    Reader("Andor SIF", _starts(b"Andor Technology Multi-Channel File"), sif.read),
    Reader("Thermo SPA", _starts(b"Spectral Data File", unless=(".spg", ".map")), spa.read),
    Reader("MATLAB", _starts(b"MATLAB 5", b"MATLAB 7"), matlab.read),
    Reader("NumPy", numpy_files.recognises, numpy_files.read),
    Reader("Excel", lambda source: source.is_workbook, tables.read),
    Reader("archive", archives.is_archive, _refuse_archive),
    Reader("Princeton SPE", spe.recognises, spe.read),
    Reader("SPC", spc.recognises, spc.read),
    Reader("Horiba XML", labspec.recognises_xml, labspec.read_xml),
    Reader("unreadable", unreadable.recognises, unreadable.refuse),
    Reader("JCAMP-DX", jcamp.recognises, jcamp.read),
    Reader("WITec", truematch.recognises, truematch.read),
    Reader("ENLIGHTEN", enlighten.recognises_json, enlighten.read_json),
    Reader("ENLIGHTEN", enlighten.recognises_rows, enlighten.read_rows),
    Reader("text", lambda source: True, tables.read),
]


def is_table(source: Source) -> bool:
    """Whether the file is read as a plain table, of text or in a workbook."""
    try:
        return _reader_for(source).read is tables.read
    except UserError:  # Some readers can only look at text.
        return False


def _reader_for(source: Source) -> Reader:
    return next(reader for reader in READERS if reader.recognises(source))


def read(source: Source) -> list[Reading]:
    """A file's spectra, each reading with its `kind` set. Raises UserError with the cause."""
    reader = _reader_for(source)
    return [replace(each, kind=each.kind or reader.name) for each in reader.read(source)]
