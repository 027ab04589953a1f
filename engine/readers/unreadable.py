"""Formats that we know but cannot read, each with what to do instead."""

from dataclasses import dataclass

from ..base.errors import UserError
from .binary import head, is_binary
from .reading import Reading, Source


@dataclass(frozen=True)
class _Format:
    """endings: of a binary file's name, with spaces between. starts: its first bytes."""

    name: str
    remedy: str
    endings: str = ""
    starts: tuple[bytes, ...] = ()


_NO_SPECTRA = "It holds no spectra: export their numbers as text from the instrument's program."
_UNPACK = "Unpack it, and import the folder."
_FORMATS = (
    _Format("a Renishaw WiRE 2 or 3 file", "In WiRE, save it as WDF, SPC or text.", ".wxd"),
    _Format(
        "a Horiba LabSpec 4 or 5 file",
        "In LabSpec, save it as text or SPC.",
        ".ngs .ngc .ngv .tsf .tvf .l5s",
        (b"NGSNextGen", b"\x0aNGSNextGen"),
    ),
    _Format("a Horiba LabSpec 6 map", "In LabSpec, save it as XML or as text.", ".l6m"),
    _Format("a Horiba LabSpec 6 picture", _NO_SPECTRA, ".l6v .l6i"),
    _Format(
        "a Thermo OMNIC group, series or map",
        "In OMNIC, split it and save the spectra as SPA or CSV.",
        ".spg .srs .map .mapx",
        (b"Spectral Exte File",),
    ),
    _Format(
        "a PerkinElmer file", "In Spectrum, export it as CSV or JCAMP-DX.", ".sp .fsm", (b"PEPE",)
    ),
    _Format("a JASCO file", "In Spectra Manager, export it as text or JCAMP-DX.", ".jws .jwa .jwb"),
    _Format(
        "an R data file",
        "In R, save the spectra with write.csv.",
        ".rds .rda .rdata",
        (b"RDX2\n", b"RDX3\n"),
    ),
    _Format(
        "an Origin project",
        "In Origin, export the worksheet as CSV.",
        ".opj .opju .ogw .ogwu",
        (b"CPYA ", b"CPYUA "),
    ),
    _Format("an Igor Pro file", "In Igor, save the waves as delimited text.", ".ibw .pxp"),
    _Format(
        "a Parquet or Feather table",
        "Save it as CSV, as with pandas's to_csv.",
        ".parquet .feather",
        (b"PAR1\x15", b"ARROW1\0"),
    ),
    _Format(
        "a Python pickle",
        "Loading one is not safe. Save the arrays with numpy.savez, or as CSV.",
        ".pkl .pickle .joblib",
    ),
    _Format("a MATLAB file of version 4", "In MATLAB, save it with save(name, '-v7').", ".mat"),
    _Format("an HDF5 file", "Save its spectra as CSV or NumPy arrays.", "", (b"\x89HDF\r\n",)),
    _Format("a database", "Export its spectra as CSV.", "", (b"SQLite format 3\0",)),
    _Format("a workbook of Numbers or binary Excel", "Save it as XLSX or CSV.", ".numbers .xlsb"),
    _Format("a 7-Zip archive", _UNPACK, ".7z", (b"7z\xbc\xaf\x27\x1c",)),
    _Format("a RAR archive", _UNPACK, ".rar", (b"Rar!\x1a\x07",)),
    _Format("a bzip2, xz or Zstandard archive", _UNPACK, ".bz2 .xz .zst", (b"\xfd7zXZ\0",)),
    _Format(
        "a picture",
        _NO_SPECTRA,
        ".png .jpg .jpeg .tif .tiff .bmp .gif .webp .heic .emf .wmf",
        (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a"),
    ),
    _Format("a PDF document", _NO_SPECTRA, "", (b"%PDF-",)),
    _Format("a Word document", _NO_SPECTRA, ".doc .docx .odt", (b"{\\rtf",)),
    _Format("a PowerPoint presentation", _NO_SPECTRA, ".ppt .pptx .odp"),
)


def recognises(source: Source) -> bool:
    """Whether the file is of a format that is known but cannot be read."""
    return _format(source) is not None


def refuse(source: Source) -> list[Reading]:
    """Always raises UserError, with the format's name and how to export it."""
    found = _format(source)
    assert found is not None
    raise UserError(f"it is {found.name}, which cannot be read. {found.remedy}")


def format_by_ending(source: Source) -> _Format | None:
    """The unreadable format that the file's extension stands for, or None."""
    ending = source.path.suffix.lower()
    return next((each for each in _FORMATS if ending in each.endings.split()), None)


def _format(source: Source) -> _Format | None:
    if is_binary(source) and (found := format_by_ending(source)):
        return found
    if head(source).startswith(("<?xml", "<!doctype", "<html", "<svg")):
        return _Format("XML or HTML, and not LabSpec's XML", "Export the spectra as CSV or text.")
    return next((each for each in _FORMATS if source.data.startswith(each.starts)), None)
