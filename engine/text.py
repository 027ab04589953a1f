"""Bytes into text."""

from charset_normalizer import from_bytes

from ramanplate.engine.errors import UserError

# A table of numbers has too few letters to tell one old code page from another.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise UserError("it is not a text file. Export it as CSV or text in UTF-8.")
    return str(match)
