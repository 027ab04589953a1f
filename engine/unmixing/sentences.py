"""A search for components in plain words."""

import numpy as np
import pandas as pd

from ..base.wording import count, listing
from ..data.spectra import spans
from ..validation.sentences import opening
from .result import Unmixing

# The correlation at which a component counts as found again.
RECURS = 0.9
# Of an amount's variance: with more than this between batches, it follows the batch.
_MOSTLY = 0.5
_BANDS = 4


def is_sound(found: Unmixing) -> bool:
    """Whether every component is needed and found again, and none follows the batch."""
    is_needed = found.supported == len(found.names)
    return is_needed and min(found.recurrence) >= RECURS and max(found.batch_shares) <= _MOSTLY


def lead(found: Unmixing) -> str:
    """The answer in one sentence."""
    number, again = len(found.names), sum(each >= RECURS for each in found.recurrence)
    if found.supported < number:
        return f"{number} components are more than these spectra can show."
    which = {number: "each is", 0: "none is", 1: "only one is"}.get(again, f"only {again} are")
    return (
        f"{number} components explain {found.explained:.1%} of the signal, and {which} found "
        "again in both halves of the data."
    )


def headline(found: Unmixing) -> str:
    """What is left unexplained, and the components that are not to be trusted."""
    said = opening(found.simulated, found.settings)
    said += f"Of the {1 - found.explained:.1%} that is left, noise accounts for about "
    said += f"{min(found.noise, 1 - found.explained):.1%}."
    batch, names, cautions = found.settings.roles.batch or "batch", np.array(found.names), []
    if found.supported < len(names):
        cautions.append(f"they differ in only {count(found.supported, 'way')} beyond their noise")
    if len(unsteady := names[np.array(found.recurrence) < RECURS]):
        cautions.append(
            f"{listing(unsteady, 10)} came out otherwise in half of the data, so try another number"
        )
    if len(following := names[np.array(found.batch_shares) > _MOSTLY]):
        cautions.append(
            f"{listing(following, 10)} mostly {'follows' if len(following) == 1 else 'follow'} the "
            f"{batch}, and may be no more than a difference between those"
        )
    return f"{said} Caution: {'; '.join(cautions)}." if cautions else said


def basis(found: Unmixing) -> str:
    """Which spectra were unmixed."""
    return f"It used {found.kept:,} of {count(found.spectra)}, over {spans(found.shift)}."


def how_tested(found: Unmixing) -> str:
    """What a component is, and the next step."""
    return (
        "A component is a spectrum that the others seem to be mixed from. It need not be one "
        "substance: things that always come together make one component. The search was repeated "
        f"on each half of the {'batches' if found.batches > 1 else 'spectra'}, and a component is "
        f"found again if both give it with a correlation of {RECURS} or more. The amounts are "
        'measures, so a map can show them, and "Measure a band" compares them between groups.'
    )


def component_table(found: Unmixing) -> pd.DataFrame:
    """A row for each component."""
    columns = {
        "component": found.names,
        "share (%)": np.round(100 * np.array(found.shares), 1),
        "found again (r)": np.round(found.recurrence, 2),
        "between batches (%)": np.round(100 * np.array(found.batch_shares)),
        "tallest bands (cm⁻¹)": [_tallest(found.shift, each) for each in found.components],
    }
    return pd.DataFrame(columns)


def _tallest(shift: tuple[float, ...], component: tuple[float, ...]) -> str:
    from scipy.signal import find_peaks

    places, about = find_peaks(component, prominence=0)
    tallest = places[np.argsort(-about["prominences"])[:_BANDS]]
    return ", ".join(f"{shift[at]:.0f}" for at in tallest)
