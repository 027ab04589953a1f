"""Which spectra set the study's range, and which are too short to have a say in it."""

from collections.abc import Sequence

import numpy as np

from ..data.spectra import Spectra, is_measured
from .regions import FINGERPRINT_END
from .step import Range

# "A few" is a tenth of the spectra, or three. More than that may be a replicate or an instrument,
# and their loss counts double.
_FEW_SHARE, _FEW_SPECTRA = 0.1, 3
# Axes differ by a little at their ends. No spectrum is left out to gain this share there.
_SLACK = 0.02
# Up to half of the spectra are left out where they would leave less than this share of the range.
_TOO_LITTLE = 0.25
_PROBES = 2000


def long_enough(parts: Sequence[Spectra], wanted: Range) -> list[Spectra]:
    """The parts that stay. The study's range is what all of these cover of the wanted range.

    Leaving spectra out must gain a larger share of the range than it costs of the spectra.
    """
    if len(parts) == 1:
        return list(parts)
    low = max(wanted.low, min(part.shift[0] for part in parts))
    high = min(wanted.high, max(part.shift[-1] for part in parts))
    probes = np.linspace(low, high, _PROBES)
    probes = probes[wanted.holds(probes)]
    covers = np.array([is_measured(part.shift, probes) for part in parts])
    sizes = np.array([len(part) for part in parts])
    support, total = sizes @ covers, sizes.sum()
    # A part goes as soon as the range takes in the best-supported place that it lacks.
    best_lacked = np.array([support[~row].max(initial=0) for row in covers])
    # Each choice keeps the places that at least so many spectra cover, from all down to a majority.
    choices = np.union1d(support[support > total / 2], [total])[::-1]
    lost = np.array([sizes[best_lacked >= least].sum() for least in choices])
    choices, lost = choices[lost < total / 2], lost[lost < total / 2]
    kept = support >= choices[:, None]
    # Most bands lie in the fingerprint, so no length of axis above it makes up for losing it.
    shares = np.minimum(_shares(kept), _shares(kept[:, probes < FINGERPRINT_END]))
    cost = np.where(lost <= max(_FEW_SHARE * total, _FEW_SPECTRA), lost, 2 * lost)
    best = (shares * (total - cost)).argmax()
    if shares[best] < _TOO_LITTLE:
        best = (shares * (total - lost)).argmax()
    stretches = np.diff(kept.astype(int), prepend=0).clip(0).sum(axis=1)
    as_good = kept.sum(axis=1) >= (1 - _SLACK) * kept[best].sum()
    least = choices[np.argmax(as_good & (stretches <= stretches[best]))]
    return [part for part, lacked in zip(parts, best_lacked, strict=True) if lacked < least]


def _shares(kept: np.ndarray) -> np.ndarray:
    """How many places each choice keeps, as a share of what the last and widest one keeps."""
    widths = kept.sum(axis=1)
    return widths / widths[-1] if widths[-1] else np.ones(len(kept))
