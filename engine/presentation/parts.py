"""The pieces that a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..base.wording import versions_text
from .chart import Chart

_MOST_ROWS = 200


@dataclass(frozen=True)
class Part:
    """kind: title, heading, verdict, warning, text, bullet, table or figure."""

    kind: str
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    chart: Chart | None = None


STALE = Part(
    "warning",
    "Out of date: the spectra, labels, recipe or decisions have changed since this analysis.",
)


def table(frame: pd.DataFrame) -> Part:
    return Part("table", rows=[list(frame), *frame.astype(str).fillna("").to_numpy().tolist()])


def left_out_parts(named: pd.DataFrame) -> list[Part]:
    """`named` is a `left_out_table`."""
    if not len(named):
        return []
    more = f"And {len(named) - _MOST_ROWS:,} more. `ramanplate export` marks every one."
    parts = [Part("heading", "The spectra that were left out"), table(named[:_MOST_ROWS])]
    return [*parts, Part("text", more)] if len(named) > _MOST_ROWS else parts


def methods(text: str, references: list[str], versions: dict[str, str], time: str) -> list[Part]:
    return [
        Part("heading", "Methods"),
        Part("text", text),
        *(Part("bullet", f"[{n}] {each}") for n, each in enumerate(references, 1)),
        Part("text", f"Versions: {versions_text(versions)}. Run on {time[:10]}."),
    ]
