"""Bytes into text."""

from bs4 import UnicodeDammit

from ramanplate.engine.errors import UserError


def decode(data: bytes) -> str:
    """By the byte order mark, else as UTF-8, else as Western Windows text.

    A table of numbers has too few letters for any guess from statistics to be right.
    """
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise UserError("it is not a text file. Export it as CSV or text in UTF-8.")
    return text


def printable(name: str) -> str:
    """File names can hold bytes that are no text, which HDF5 and JSON cannot store."""
    return name.encode(errors="replace").decode()
