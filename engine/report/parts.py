"""The pieces that a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ramanplate.engine.report.chart import Chart
from ramanplate.engine.wording import versions_text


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


def methods(text: str, references: list[str], versions: dict[str, str], time: str) -> list[Part]:
    return [
        Part("heading", "Methods"),
        Part("text", text),
        *(Part("bullet", f"[{n}] {each}") for n, each in enumerate(references, 1)),
        Part("text", f"Versions: {versions_text(versions)}. Run on {time[:10]}."),
    ]
