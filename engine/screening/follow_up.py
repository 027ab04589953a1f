"""Before and after a screen: its likely control, and the plates that confirm its hits."""

import numpy as np
import pandas as pd

from ..acquisition.coverage import measured_plates
from ..acquisition.layouts import FEWEST_REPLICATES, new_plate, shuffled, with_replicates
from ..data.labels import column, distinct, find_label
from ..data.plan import CONTROL, Design, Method, Well
from ..data.plate import plate_type
from ..project.contents import Contents
from .result import Screen

_CONTROL_NAMES = (
    "wt",
    "wild type",
    "wild-type",
    "wildtype",
    "control",
    "ctrl",
    "dmso",
    "vehicle",
    "untreated",
)
_CONTROL_WELLS, _POSITIVE_WELLS, _WITHOUT_HITS = 8, 3, 10
_MOST = 384 - _CONTROL_WELLS - _POSITIVE_WELLS - 1


def likely_control(labels: pd.DataFrame, target: str | None) -> str | None:
    """The value that is marked as a control, or is named as one, or else is far the commonest."""
    values = column(labels, target)
    if marked := distinct(values[column(labels, CONTROL) == "yes"]):
        return marked[0]
    names, sizes = distinct(values), values[values != ""].value_counts()
    if named := next(filter(None, (find_label(names, each) for each in _CONTROL_NAMES)), None):
        return named
    return sizes.index[0] if len(sizes) and sizes.iloc[0] >= 3 * sizes.median() else None


def to_confirm(screen: Screen) -> list[str]:
    """The hits or, where there are none, the first of the ranking."""
    strains = [e for e in screen.hits or screen.strains if e.value != screen.question.positive]
    return [each.value for each in strains[: _MOST if screen.hits else _WITHOUT_HITS]]


def with_confirmation(contents: Contents, screen: Screen) -> tuple[Design, str]:
    """The project's design with three new plates of `to_confirm`, and the name of the first.

    Each has controls and a blank, and a random layout of its own.
    """
    label, asked, rng = screen.settings.roles.target or "", screen.question, np.random.default_rng()
    values = [*to_confirm(screen), *filter(None, [asked.positive] * _POSITIVE_WELLS)]
    wells = [Well(labels={label: value}) for value in values]
    wells += [Well(role=CONTROL, labels={label: asked.against})] * _CONTROL_WELLS
    taken = measured_plates(contents)
    plate = new_plate(contents.design, plate_type(96 if len(wells) < 96 else 384), taken)
    filled = plate.wells | dict(zip(plate.kind.wells, wells, strict=False))
    plate = shuffled(plate.model_copy(update={"wells": filled}), rng)
    design = contents.design if contents.design.plates else Design(method=Method(adaptive=True))
    design = with_replicates(design.with_plate(plate), plate, FEWEST_REPLICATES, taken, rng)
    return design, plate.name
