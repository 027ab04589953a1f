"""Bytes into text."""

from charset_normalizer import from_bytes

from .errors import UserError

# Bytes say for sure only that they are one of these. The older code pages all look alike.
SURE_ENCODINGS = ("utf_8", "utf_16", "utf_32")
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


def encoding_of(data: bytes, chosen: str | None = None) -> str:
    """The name of the encoding to read these bytes in. Raises UserError for what is not text.

    That is UTF-8, or UTF-16 or 32 by its byte order mark, else the `chosen` one or Western text. A
    table of numbers has too few letters for a guess from statistics, so none is made.
    """
    others = [chosen] if chosen else ["cp1252", "latin_1"]
    found = from_bytes(
        data,
        steps=1,
        chunk_size=0,
        cp_isolation=[*SURE_ENCODINGS, *others],
        preemptive_behaviour=False,
    ).best()
    if found is None and b"\0" not in data:
        raise UserError(f"it is not text in the encoding {chosen}. Choose another.")
    if found is None or (b"\0" in data and "\0" in str(found)):
        raise UserError("it is not a text file. Export it as CSV or text in UTF-8.")
    return found.encoding


def decode(data: bytes) -> str:
    """The bytes as text in the encoding that `encoding_of` finds, without a byte order mark."""
    return data.decode(encoding_of(data)).removeprefix("\ufeff")


def printable(name: str) -> str:
    """A file's name with "?" for any bytes that are no text, which HDF5 and JSON cannot store."""
    return name.encode(errors="replace").decode()
