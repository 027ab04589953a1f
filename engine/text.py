"""Bytes into text."""

from charset_normalizer import from_bytes

from ramanplate.engine.errors import UserError

# Bytes say for sure only that they are one of these. The older code pages all look alike.
SURE_ENCODINGS = ("utf_8", "utf_16")
# In the order in which they are offered, each with the scripts that it is for.
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac_roman": "Old Macintosh",
}


def encoding_of(data: bytes) -> str:
    """The first of these that fits the bytes. Only a byte order mark makes it UTF-16.

    A table of numbers has too few letters for a guess from statistics, so those are switched off.
    """
    candidates = [*SURE_ENCODINGS, "cp1252", "latin_1"]
    found = from_bytes(
        data, 1, 1, threshold=100, cp_isolation=candidates, preemptive_behaviour=False
    )
    return found[0].encoding


def decode(data: bytes) -> str:
    text = data.decode(encoding_of(data)).removeprefix("\ufeff")
    if "\0" in text:
        raise UserError("it is not a text file. Export it as CSV or text in UTF-8.")
    return text


def printable(name: str) -> str:
    """File names can hold bytes that are no text, which HDF5 and JSON cannot store."""
    return name.encode(errors="replace").decode()
