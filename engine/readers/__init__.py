"""Readers: one module for each family of files, and the table that picks among them."""

from collections.abc import Callable
from dataclasses import dataclass

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers import two_columns, wide_table
from ramanplate.engine.readers.reading import Reading, Source


@dataclass(frozen=True)
class Reader:
    """`recognises` takes a quick look at the content. `read` gives one `Reading` for each axis."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Reading]]


# The first that recognises a file reads it. Binary and vendors' formats belong above the general
# ones, because looking at a binary file as text ends the search.
READERS = (
    Reader("table", wide_table.recognises, wide_table.read),
    Reader("two columns", two_columns.recognises, two_columns.read),
)


def pick_reader(source: Source) -> Reader:
    for reader in READERS:
        if reader.recognises(source):
            return reader
    raise UserError(
        "no spectra were found in it. Expected two columns (Raman shift and intensity), or a "
        "table with a row for each spectrum under a heading of label names and Raman shifts."
    )
