"""Saying what a layout skips, so that every cell of a table is either used or named."""

from itertools import groupby

from ...base.wording import listing
from ..choices import Role
from .layout import Layout, Part


def skipped_parts(layout: Layout) -> list[str]:
    """What is skipped and why, such as 'columns 4 "Mean", 5 "SD" (a summary of other spectra)'."""
    said = []
    for noun, parts, first in (("column", layout.columns, 1), ("line", layout.lines, 0)):
        skipped = [(at + first, part) for at, part in parts.items() if part.role == Role.SKIPPED]
        skipped.sort(key=lambda each: (each[1].why, each[0]))
        for why, same in groupby(skipped, lambda each: each[1].why):
            names = [_named(number, part) for number, part in same]
            text = f"{noun}{'s' if len(names) > 1 else ''} {listing(names, 6)}"
            said.append(f"{text} ({why})" if why else text)
    return said


def guesses(layout: Layout) -> list[str]:
    """A note for each column whose role is a guess, because the table does not state it."""
    return [
        f"column {at + 1}: {part.why}"
        for at, part in sorted(layout.columns.items())
        if part.why and part.role != Role.SKIPPED
    ]


def _named(number: int, part: Part) -> str:
    return f'{number} "{part.name[:30]}"' if part.name else str(number)
