"""Telling the files that RamanPlate wrote from the user's data."""

import re
from dataclasses import dataclass

from ..base import written
from ..base.errors import UserError
from ..data.labels import EXCLUDED
from .reading import Source

PNG = b"\x89PNG"
# A report's folder is known by its names and first lines, so also on another computer or in a zip.
TABLES_FOLDER = "RamanPlate tables"
TEXT_MARK = "From a RamanPlate report"
_REPORT_TABLE = re.compile(r"(figure \d+|labels|(raw|processed) spectra)( \(simulated\))?\.csv")
# How each kind of document starts, and what its maker leaves in it.
_DOCUMENTS = {
    b"%PDF": re.compile(rb"Matplotlib v|ReportLab"),
    PNG: re.compile(rb"Software\x00(Matplotlib|RamanPlate)"),
    b"<?xml": re.compile(rb"<dc:title>Matplotlib v"),
    b"<!doctype html>": re.compile(rb"RamanPlate report</title>"),
}
_RECIPE = re.compile(rb"^(\[\[(recipe\.)?steps\]\]|steps\s*=)", re.MULTILINE)
_BENCH_SHEET = "plate,well,role"
# Neighbours in a heading that give a table away where there is no record of it: it was written
# elsewhere or by release 0.1.0, or has been through a spreadsheet.
_HEADINGS = (
    "excluded,predicted",
    "vote,check,agree",
    "decision,reason,class hidden",
    "excluded,by hand",
    "spectra of,raw",
    "when,target,verdict",
    "material,matched,RMS",
    "band,found at,residual",
    "range,strength,chosen in folds",
    "model,cross-entropy,accuracy",
    "model,correction,scheme",
    "scheme,true,predicted",
    "labels,pooled_mcc",
    "class,other class",
    "shift,class,batch,unit,noise",
    "SD [^,]*,difference",
    "pca_lasso smoothed",
    "model,of,lambda",
    "held out,class,log_odds",
    "model,by,size",
    "file,spectra(,.*)?,read as",
    _BENCH_SHEET,
)
_OUR_HEADING = f"(^|,)({'|'.join(_HEADINGS)})(,|$)"
_SHIFTS = r"(,-?\d[^,]*){8}"
_MOST_HEADING_BYTES = 1 << 16


@dataclass(frozen=True)
class OwnFile:
    """A file that RamanPlate wrote.

    note: what `written.remember` was told of it, or None where there is no record.
    importable: it holds spectra, or is a bench sheet, which serves as a plate map.
    has_additions: it has more sheets than one, or columns after the last Raman shift.
    of_report: it is a table or a text of a report's folder, and may have been edited since.
    """

    note: str | None = None
    importable: bool = False
    has_additions: bool = False
    of_report: bool = False


def recognise(source: Source) -> OwnFile | None:
    """What is known of a table, figure, report or recipe that RamanPlate wrote. Else None."""
    if _is_report_table(source) or source.data.startswith(TEXT_MARK.encode()):
        return OwnFile(of_report=True)
    for start, mark in _DOCUMENTS.items():
        if source.data.startswith(start):
            return OwnFile() if mark.search(source.data) else None
    if source.path.suffix.lower() == ".toml":
        return OwnFile() if _RECIPE.search(source.data) else None
    note, heading = written.recall(source.digest), _heading(source)
    has_shifts = re.search(_SHIFTS, heading) is not None
    pattern = f"(^|,){EXCLUDED}{_SHIFTS}" if has_shifts else _OUR_HEADING
    if note is None and not re.search(pattern, heading):
        return None
    holds_spectra = has_shifts if note is None else bool(note)
    has_more_columns = has_shifts and not re.search(r",-?[\d.]+,*$", heading)
    has_additions = has_more_columns or (source.is_workbook and len(source.tables) > 1)
    return OwnFile(note, holds_spectra or heading.startswith(_BENCH_SHEET), has_additions)


def is_known_as_own(source: Source) -> bool:
    """Whether its name or its digest shows that RamanPlate wrote it, whatever its heading."""
    return _is_report_table(source) or written.recall(source.digest) is not None


def _is_report_table(source: Source) -> bool:
    path = source.path
    return bool(_REPORT_TABLE.fullmatch(path.name)) and path.parent.name == TABLES_FOLDER


def _heading(source: Source) -> str:
    """The first line without quotes, and with commas for whichever separator it has."""
    if source.is_workbook:
        try:
            rows = (cells for table in source.tables[:1] for _, cells in table)
            line = ",".join(next(rows, []))
        except UserError:
            return ""
    else:
        first = source.data[:_MOST_HEADING_BYTES].partition(b"\n")[0]
        line = first.decode("utf-8-sig", "replace")
    return re.sub("[;\t|]", ",", line.strip().replace('"', ""))
