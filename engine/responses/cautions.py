"""What a reader of a compared measure must be told beside the answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.wording import count
from ..measures.definitions import Band, Component, Measures
from ..measures.values import Measured
from ..validation.nuisances import caveats
from ..validation.rivals import rivals
from ..validation.study import Study
from .result import Effect, Response

# Batches whose values differ by this factor are on different scales.
_OTHER_SCALE = 10


def design_cautions(study: Study) -> list[str]:
    """What else goes with the groups, and so could explain a difference."""
    roles = study.settings.roles
    if len(study.batches) < 2:
        return ["all the spectra are of one batch, so this says nothing of another day"]
    found = [
        f"{rival.name} goes with {roles.target} from one {roles.batch} to the next, and could "
        "explain the result"
        for rival in rivals(study, 1)
    ]
    return found + caveats(study, "the result")


def measure_cautions(study: Study, measures: Measures, measured: Measured) -> list[str]:
    """What makes the measure itself unsteady, and how many were tried before it."""
    measure, target, found = measures.items[-1], study.settings.roles.target, []
    if isinstance(measure, Band) and measure.figure in ("area", "height"):
        found.append(
            f"a band's {measure.figure} also follows focus, laser power and how much sample there "
            "is, which a ratio of two bands does not"
        )
    if isinstance(measure, Component) and measure.figure == "amount":
        found.append(
            "a component's amount also follows focus, laser power and how much sample there is, "
            "which its share does not"
        )
    doubtful = measured.doubtful.filter(measures.names).reindex(study.spectra.ids).any(axis=1)
    if doubtful.any():
        found.append(
            f"the formula divides by less than zero in {count(doubtful.sum())}, so that band is "
            "hardly there and the ratio is unstable"
        )
    earlier = {
        (each.measures, each.settings.topic, each.settings.roles)
        for each in Response.all_in(study.contents)
        if each.settings.roles.target == target
    }
    if tries := len(earlier - {(measures, study.settings.topic, study.settings.roles)}):
        found.append(
            f"{count(tries, 'other comparison')} by {target} came before this one, and the best of "
            "several tries flatters"
        )
    return found


def scale_cautions(study: Study, name: str, values: np.ndarray) -> list[str]:
    """If every group that spans batches has far larger values in one, as with two instruments."""
    sizes = pd.Series(np.abs(values)).groupby([study.class_of, study.batch_of]).median().dropna()
    groups = sizes.groupby(level=0)
    factor = (groups.max() / groups.min())[groups.size() > 1].min()
    if not _OTHER_SCALE <= factor < np.inf:
        return []
    return [
        f"{name} is over {int(factor):,} times as large in one {study.settings.roles.batch} as in "
        "another, so the larger decides the result; use a ratio of two bands, or filter to one"
    ]


def replicate_cautions(effects: Sequence[Effect]) -> list[str]:
    """If a test leaves samples out, or has the scatter of only two replicates to go by."""
    found = []
    if unused := max(effect.unused for effect in effects):
        which = "the test leaves out" if len(effects) == 1 else "a test leaves out up to"
        found.append(
            f"{which} {count(unused, 'sample')} with too little to be compared with, such as one "
            "that dropped out early"
        )
    if any(effect.degrees is not None and effect.degrees < 1.5 for effect in effects):
        found.append(
            "the scatter is judged from only two replicates, so a real effect is easily missed, "
            "and two that agree by luck look certain"
        )
    return found
