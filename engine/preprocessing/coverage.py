"""Which spectra set the study's range, and which are too short to have a say in it."""

from collections.abc import Sequence

import numpy as np

from ramanplate.engine.preprocessing.step import Range
from ramanplate.engine.spectra import Spectra, is_measured

# "A few" is a tenth of the spectra, or three.
_FEW_SHARE, _FEW_SPECTRA = 0.1, 3
# No spectrum is left out to gain this share of the range. Axes differ by a little at their ends.
_SLACK = 0.02
# More than a few, but under half, are left out where they would leave less than this of the range.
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
    covers = np.array([is_measured(part.shift, probes[wanted.holds(probes)]) for part in parts])
    sizes = np.array([len(part) for part in parts])
    support, total = sizes @ covers, sizes.sum()
    # A part goes as soon as the range takes in the best-supported place that it lacks.
    best_lacked = np.array([support[~row].max(initial=0) for row in covers])
    # Each choice keeps the places that at least so many spectra cover, from all down to a majority.
    choices = np.union1d(support[support > total / 2], [total])[::-1]
    widths = np.array([(support >= least).sum() for least in choices])
    lost = np.array([sizes[best_lacked >= least].sum() for least in choices])
    worth = widths * (total - lost)
    minority = lost < total / 2
    best = np.where(minority & (lost <= max(_FEW_SHARE * total, _FEW_SPECTRA)), worth, 0).argmax()
    if widths[best] < _TOO_LITTLE * widths[minority].max():
        best = np.where(minority, worth, 0).argmax()
    least = choices[np.argmax(widths >= (1 - _SLACK) * widths[best])]
    return [part for part, lacked in zip(parts, best_lacked, strict=True) if lacked < least]
