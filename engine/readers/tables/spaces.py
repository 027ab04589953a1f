"""Spaces between cells, which cannot show where a name ends or that a cell is empty."""

import re

import numpy as np

from ...base.errors import UserError
from ..cells import Cells
from .body import Body

_REMEDY = "Save it with tabs or commas between its cells."
# A word that goes on with the name before it: a unit, or the second half of a usual heading.
_GOES_ON = re.compile(
    r"[(\[/].*|.*[)\]]|in|(rel\.|1/)?cm\S*|nm|a\.?u\.?|shift|number|subtracted", re.IGNORECASE
)
_OPENS = re.compile(r"raman|rel\.|/|in", re.IGNORECASE)


def names_in(words: list[str], text: str, columns: int) -> list[str] | None:
    """A line's words grouped into a name for each column, or None if no grouping fits."""
    if words[0] in ("#", "%", "//", ";"):
        words, text = words[1:], text.lstrip("#%/; ")
    joined = words[:1]
    for word in words[1:]:
        if _GOES_ON.fullmatch(word) or _OPENS.fullmatch(joined[-1].rpartition(" ")[2]):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    apart = re.split(r"\s*\t\s*|\s{2,}|\s*[,;]\s*", text.replace('"', "").strip())
    return next((each for each in (apart, joined, words) if len(each) == columns), None)


def unclear_heading(line: int, columns: int) -> UserError:
    """The error for a heading whose words cannot be shared out among the columns."""
    return UserError(
        f"it has {columns} columns, and the spaces on line {line} do not show which words head "
        f"which. {_REMEDY}"
    )


def refuse_gaps(table: Cells, body: Body) -> None:
    """Raise UserError if a row has an empty cell inside it, which would move later cells left."""
    lacking = np.isnan(body.numbers).sum(axis=1)
    for row in np.flatnonzero(np.diff(lacking) > 0)[:20]:
        full, short = (table.text(int(line)) for line in body.lines[row : row + 2])
        above, own = (list(re.finditer(r"\S+", text)) for text in (full, short))
        if len(own) >= len(above):
            continue
        over, last = above[len(own) - 1], own[-1]
        is_in_line = over.start() == last.start() or over.end() == last.end()
        gaps = [re.split(r"\S+", text)[: len(own)] for text in (full, short)]
        if not is_in_line and gaps[0] != gaps[1]:
            raise UserError(
                f"line {body.lines[row + 1]} has empty cells, and spaces do not show which "
                f"they are. {_REMEDY}"
            )
