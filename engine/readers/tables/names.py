"""What a heading says of its column."""

import re
from functools import lru_cache

# The heading of a column that is the position or the time of each spectrum, and our name for it.
PLACES = {"x": "x_um", "y": "y_um", "z": "z_um", "time": "time_s"}
# Best first. B&W Tek has both of the first two, and its "Wavenumber" is not a shift.
# A sample may be called "night shift", "depth 5cm" or "785 nm".
_AXES = [
    re.compile(each, re.IGNORECASE)
    for each in (
        r"(^\W*|(raman|rel|relative|stokes|\bx)[\W_]*)shift(?!ed)|shift[\W_]*cm",
        r"wave[ _.]?n|#wave\b|cm[ ^(]*[-−⁻._]?[1¹](?!\d)|/ ?cm|^\W*cm\W*$|^\W*wn(?![a-z])",
        r"wave[ _.]?l|(?<![a-z\d])(?<!\d[ _])(?-i:nm|NM)(?![a-z])|nanomet",
        r"pixel|axis|^x\b",
    )
]
PIXEL_RANK, UNNAMED = len(_AXES) - 1, len(_AXES)
_IDS = re.compile(r"(.*[ _])?(id|index|sample|spectrum|name|no|nr|row)", re.I)
_ROW_NUMBERS = re.compile(r"|unnamed: 0|index|\.\.\.1", re.I)
_VALUES = {"intensity", "intensities", "value", "values", "count", "counts", "signal", "response"}
_CONDITIONS = {"dose", "conc", "concentration", "time", "day", "temp", "temperature", "ph"}
_CONDITIONS |= {"class", "label", "group", "plate", "batch", "rep", "replicate", "power"}
_REMARK = re.compile(r"[#%/ ]*(comments?|notes?|remarks?|description|title|sample) *[:=] *\S", re.I)


def is_remark(cells: list[str], separator: str) -> bool:
    """Whether a line is free text, as "Note: wavelength checked" is, and so heads no column."""
    texts = [" ".join(cells)] if separator == " " else cells
    found = _REMARK.match(texts[0])
    if not found or sum(len(_REMARK.findall(each)) for each in texts) > 1:
        return False
    # A comment may run on over a comma. Beside a title or a sample, cells name their columns.
    return found[1].lower() not in ("title", "sample") or not "".join(texts[1:]).strip()


@lru_cache(maxsize=256)
def axis_rank(heading: str) -> int:
    """Lower for a heading that names a better kind of axis, and UNNAMED for one that names none."""
    return next((rank for rank, name in enumerate(_AXES) if name.search(heading)), UNNAMED)


def names_axis(heading: str) -> bool:
    """Whether it names a shift or a wavelength."""
    return axis_rank(heading) < PIXEL_RANK


def names_samples(heading: str) -> bool:
    """Whether it heads a column of ids, which may count up as an axis does."""
    return _IDS.fullmatch(heading) is not None


def names_row_numbers(heading: str) -> bool:
    """Whether it is what pandas and R leave over the numbers of their rows."""
    return _ROW_NUMBERS.fullmatch(heading) is not None


def names_condition(heading: str) -> bool:
    """Whether it is a word for what a sample is or was given, such as "dose"."""
    return bool(words_of(heading) & _CONDITIONS)


def names_values(heading: str) -> bool:
    """Whether it is a word for intensities, such as "counts", rather than a sample's name."""
    return bool(words_of(heading) & _VALUES) and not names_condition(heading)


@lru_cache(maxsize=1024)
def words_of(name: str) -> frozenset[str]:
    """Its words and numbers in lower case. "rowMeans" has two, and "S.E.M." has one."""
    name = re.sub(r"(?<=\b[^\W\d_])\.(?=[^\W\d_]\b)", "", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return frozenset(re.findall(r"\d+|[^\W\d_]+", name.lower()))
