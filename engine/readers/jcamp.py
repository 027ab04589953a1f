"""JCAMP-DX: blocks of `##LABEL=value` records, each with a table of numbers."""

import re
from collections.abc import Iterator

import numpy as np

from ..base.errors import UserError
from ..base.wording import listing
from . import jcamp_numbers
from .assembly import assemble, infrared, with_names
from .binary import foreign, head
from .reading import Reading, Source

# Values by their labels, which are in capitals and without the spaces and dashes that may vary.
_Block = dict[str, str]

_TABLES = ("XYDATA", "XYPOINTS")
_PEAK_TABLES = ("PEAKTABLE", "PEAKASSIGNMENTS")
_SETTING_NAMES = {"SPECTROMETERDATASYSTEM": "Instrument", "$LASERWAVELENGTH": "Laser"}


def recognises(source: Source) -> bool:
    """Whether the file starts with the records of JCAMP-DX."""
    start = head(source)
    has_title = "##title" in start and re.search(r"(^|[\r\n])\s*##title\s*=", start) is not None
    # RRUFF's text files have such records too, above an ordinary table.
    return has_title and (start.startswith("##title") or "##jcamp" in start)


def read(source: Source) -> list[Reading]:
    """A reading for each block, or page of NTUPLES, that is a Raman spectrum.

    Other blocks are named in a note. If there are only such, the file is refused.
    """
    with foreign("JCAMP-DX file"):
        blocks, is_closed = _blocks(source.text)
        blocks = [block for block in blocks if _data_type(block) != "link"]
        spectra = [block for block in blocks if _is_raman(block) and _table(block)]
        if not spectra:
            raise _refusal(blocks)
        readings = [_reading(block) for block in spectra]
    notes = [] if is_closed else ["it lacks its last ##END, and may be cut short"]
    if others := [block for block in blocks if not (_is_raman(block) and _table(block))]:
        names = listing(f"{block['TITLE']} ({_data_type(block) or 'no type'})" for block in others)
        notes.append(f"these blocks are no Raman spectra, and were skipped: {names}")
    readings[0] = readings[0].with_notes(*notes)
    return with_names(readings, [block.get("PAGE", block["TITLE"]) for block in spectra])


def _records(text: str) -> Iterator[tuple[str, str]]:
    """Each label with its value, which runs over lines up to the next label."""
    lines = (line.partition("$$")[0].strip() for line in text.splitlines())
    for record in ("\n" + "\n".join(lines)).split("\n##")[1:]:
        label, _, value = record.partition("=")
        yield re.sub(r"[\s/_-]", "", label).upper(), value.strip()


def _blocks(text: str) -> tuple[list[_Block], bool]:
    """The blocks in order, with one for each page of NTUPLES, and whether the text ends in END."""
    blocks: list[_Block] = []
    block: _Block = {}
    has_pages, label = False, ""
    for label, value in _records(text):
        if label == "TITLE":
            block, has_pages = {}, False
            blocks.append(block)
        elif label == "END":
            block = {}
        elif label in _TABLES and _table(block):
            raise ValueError("a block has two tables")
        if label == "DATATABLE":
            if not has_pages:
                blocks.pop()  # Its pages take the place of the block itself.
            blocks.append(_page(block, value))
            has_pages = True
        else:
            block[label] = value
    return blocks, label == "END"


def _page(block: _Block, table: str) -> _Block:
    """A page of NTUPLES as an ordinary block. Its records list a value for each variable."""
    heading, _, numbers = table.partition("\n")
    symbols = [symbol.strip() for symbol in block["SYMBOL"].split(",")]
    x, y = re.findall("[A-Z]", heading.partition(",")[0].upper())[:2]

    def listed(label: str, symbol: str) -> str:
        values = dict(zip(symbols, block.get(label, "").split(","), strict=False))
        return values.get(symbol, "").strip()

    kind = "PEAKTABLE" if "PEAK" in heading.upper() else "XYDATA"
    return block | {
        kind: f"{heading}\n{numbers}",
        "XUNITS": listed("UNITS", x),
        "YUNITS": listed("UNITS", y),
        "XFACTOR": listed("FACTOR", x),
        "YFACTOR": listed("FACTOR", y),
        "FIRSTX": listed("FIRST", x),
        "LASTX": listed("LAST", x),
        "NPOINTS": block.get("NPOINTS") or listed("VARDIM", x),
    }


def _data_type(block: _Block) -> str:
    return " ".join(block.get("DATATYPE", "").lower().split())


def _table(block: _Block) -> str:
    """The block's table of a spectrum, or "" if it has none. Peaks are no spectrum."""
    if "peak" in _data_type(block):
        return ""
    return next((block[label] for label in _TABLES if label in block), "")


def _is_raman(block: _Block) -> bool:
    """Whether a block says Raman in its type or its units, or has no type.

    Programs for infrared keep their own type for a Raman spectrum, and change only its units.
    """
    words = f"{_data_type(block)} {block.get('XUNITS')} {block.get('YUNITS')}".lower()
    return "raman" in words or not _data_type(block)


def _refusal(blocks: list[_Block]) -> Exception:
    """Why none of these blocks is a Raman spectrum."""
    for block in blocks:
        kind = _data_type(block)
        if not _table(block) and ("peak" in kind or any(map(block.get, _PEAK_TABLES))):
            return UserError("it holds no spectra, but a table of peaks. Export the spectrum.")
        if _is_raman(block):
            continue
        if re.search(r"infra.?red|\b(ft.?|n)?ir\b", kind):
            return infrared(f"its data type is {kind}")
        unit = block.get("XUNITS", "").lower()
        axis = f", with an axis in {unit[:40]}" if unit else ""
        return UserError(f"it holds no Raman spectrum, but: {kind[:80]}{axis}.")
    return ValueError("it has no table of values")


def _number(block: _Block, label: str, default: float | None = None) -> float:
    words = block.get(label, "").split()
    if words:
        return float(words[0].rstrip(",;").replace(",", "."))
    if default is None:
        raise ValueError(f"it has no ##{label}")
    return default


def _reading(block: _Block) -> Reading:
    form, _, table = _table(block).partition("\n")
    if "++" in form:
        x, y, notes = _evenly_spaced(block, table)
    else:
        (x, y), notes = _pairs(block, table), []
    settings = {
        _SETTING_NAMES.get(label, label.lower()): value
        for label, value in block.items()
        if label not in (*_TABLES, *_PEAK_TABLES)
    }
    day = block.get("LONGDATE") or block.get("DATE", "")
    clock = settings.pop("time", "")
    settings["date"] = day if ":" in day else f"{day} {clock}".strip()
    unit = re.sub("nanomet(er|re)s?", "nm", block.get("XUNITS", "").lower())
    y = y * _number(block, "YFACTOR", 1)
    return assemble(x, y, settings, unit, block.get("YUNITS", "")).with_notes(*notes)


def _spellings(table: str) -> list[str]:
    """The table as the standard reads it, where commas part numbers, and with decimal commas.

    The count of points tells which is meant.
    """
    if "," not in table or "." in table:
        return [table]
    return [table, re.sub(r"(?<=\d),(?=\d)", ".", table)]


def _pairs(block: _Block, table: str) -> tuple[np.ndarray, np.ndarray]:
    fault = "it has not as many points as ##NPOINTS says"
    for spelling in _spellings(table):
        try:
            x, y = jcamp_numbers.pairs(spelling)
        except ValueError as error:
            fault = str(error)
            continue
        if "NPOINTS" not in block and len(set(x.tolist())) < 0.9 * len(x):
            continue  # Decimals that were taken for x keep repeating.
        if len(x) == _number(block, "NPOINTS", len(x)):
            return x * _number(block, "XFACTOR", 1), y
    raise ValueError(fault)


def _evenly_spaced(block: _Block, table: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """x, y and notes. The axis is in the header, and each line's first number is a check on it."""
    leading_x, y = _lines_of_y(table, int(_number(block, "NPOINTS")))
    x, step = np.linspace(_number(block, "FIRSTX"), _number(block, "LASTX"), len(y), retstep=True)
    factor = _number(block, "XFACTOR", 1)
    stated = np.array(list(leading_x.values())) * factor
    error = np.abs(stated - x[list(leading_x)])
    # They may be rounded to whole multiples of the factor, and be off by a point.
    tolerance = 1.5 * abs(step) + abs(factor)
    if len(stated) == len(y) and max(error[0], error[-1]) < tolerance:
        is_rounded = all(value.is_integer() for value in leading_x.values())
        is_uneven = error.max() > max(abs(step) / 10, abs(factor) if is_rounded else 0)
        return (stated if is_uneven else x), y, []
    if error.max() > tolerance:
        note = (
            f"the x that starts a line is up to {error.max():.3g} from the axis in its header, "
            "which was used. Check a known band's position"
        )
        return x, y, [note]
    return x, y, []


def _lines_of_y(table: str, points: int) -> tuple[dict[int, float], np.ndarray]:
    """Read a table of (X++(Y..Y)) in whichever way gives this many points.

    The count is needed because 1E2 can be one plain number or two compressed ones.
    """
    is_compressed = re.search("[@%A-DF-Za-df-s]", table) is not None
    fault = "it has not as many points as ##NPOINTS says"
    for spelling in _spellings(table):
        for compressed in (True,) if is_compressed else (False, True):
            try:
                leading_x, y = jcamp_numbers.lines_of_y(spelling, compressed)
            except ValueError as error:
                fault = str(error)
                continue
            if len(y) == points:
                return leading_x, y
    raise ValueError(fault)
