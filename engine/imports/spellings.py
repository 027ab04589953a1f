"""The ways in which people spell one plate or one value."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable

from ..data.plate import PLATE_WORDS

_PLATE = rf"(?:{PLATE_WORDS}|pl|p)(?:[ _]no)?[ _#:.-]*"
# A plate that is named within a longer text, as in "Layout of plate 2" or "p2_strain".
PLATE_IN_TEXT = re.compile(
    rf"(?<![^\W_])(?:{_PLATE}\d+(?![ -]*well)|plate[ _#:.-]+[a-z])"
    r"(?![^\W_])",
    re.IGNORECASE,
)
_PLATE_PREFIX = re.compile(rf"^(?:{_PLATE}(?=\d)|plate[ _#:.-]+)")
_NUMBER = re.compile(r"([-+]?)0*(\d+)(?:[.,](\d*?)0*)?")


def plate_key(text: str) -> tuple[str, ...]:
    """A key for a plate's name that is equal for "Plate 1", "plate_01", "P1", "1" and "1.0"."""
    plain = unicodedata.normalize("NFKC", text).casefold().removesuffix(".0")
    words = re.findall(r"\d+|[^\W\d_]+", _PLATE_PREFIX.sub("", plain))
    return tuple(word.lstrip("0") or "0" for word in words) or (text,)


def is_numbered(plate: str) -> bool:
    """Whether a plate is named by a number, as "p1" and "2" are and "monday" is not."""
    return plate.isdecimal() or PLATE_IN_TEXT.search(plate) is not None


def number_key(text: str) -> Hashable:
    """A key that is equal for "7", "007" and "7.0", which a spreadsheet mixes up."""
    number = _NUMBER.fullmatch(text)
    return number.groups("") if number else text.casefold()


def find_plate(text: str, plates: Collection[str]) -> str | None:
    """The one of `plates`, which are in lower case, that `text` is a spelling of."""
    if text.casefold() in plates:
        return text.casefold()
    key = plate_key(text)
    alike = [plate for plate in plates if plate_key(plate) == key]
    if not alike:  # Such as the folder "2026-05-12_plate1".
        named = ((plate, PLATE_IN_TEXT.search(plate)) for plate in plates)
        alike = [plate for plate, found in named if found and plate_key(found[0]) == key]
    return alike[0] if len(alike) == 1 else None


def paired(
    values: Iterable[str], cells: Iterable[str], loose_key: Callable[[str], Hashable]
) -> dict[str, str]:
    """For each of a label's values, the table's cell that means it, if one does.

    The same text comes first, then the same in another letter case. A looser spelling counts only
    where it leaves no doubt on either side.
    """
    values, cells = set(values) - {""}, set(cells) - {""}
    pairs = {value: value for value in values & cells}
    by_case = _grouped(cells, str.casefold)
    for value in values - cells:
        if len(alike := by_case.get(value.casefold(), [])) == 1:
            pairs[value] = alike[0]
    free_cells = _grouped(cells - set(pairs.values()), loose_key)
    for key, free_values in _grouped(values - pairs.keys(), loose_key).items():
        if len(free_values) == len(free_cells.get(key, [])) == 1:
            pairs[free_values[0]] = free_cells[key][0]
    return pairs


def _grouped(texts: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return groups
