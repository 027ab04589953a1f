"""Saying so where a file's labels may have been read in the wrong code page."""

from collections.abc import Iterable
from contextlib import suppress

from ..base.errors import UserError
from ..base.text import ENCODINGS, SURE_ENCODINGS
from ..readers.reading import Source


def doubtful_encoding(source: Source) -> str:
    """The encoding that was guessed for a text file, or "" if its bytes leave no doubt."""
    with suppress(UserError):
        return "" if source.is_workbook or source.encoding in SURE_ENCODINGS else source.encoding
    return ""


def encoding_note(encoding: str) -> str:
    """A note, to follow a file's name, that names the encoding and how to change it."""
    script = f" ({ENCODINGS[encoding]})" if encoding in ENCODINGS else ""
    return (
        f"its labels were read in the encoding {encoding}{script}. If they look wrong, choose "
        "another under Encoding, or with --encoding"
    )


def beyond_ascii(words: Iterable[str]) -> list[str]:
    """The distinct words that a wrong encoding would garble."""
    return [word for word in dict.fromkeys(words) if not word.isascii()]
