"""Adaptive runs against fixed ones, on the simulator: their time, their score and their errors."""

import sys

import numpy as np
from loky import get_reusable_executor

from support.measured_studies import outcome

# By brightness. Thirty studies tell a loss only to within 0.025, which is too coarse at full light.
STUDIES = {1: 300, 0.2: 30, 0.03: 30}
# By the light of the dimmest class.
WITHOUT_A_DIFFERENCE = {0.5: 60, 0.1: 150}


def both(studies, **case):
    pool = get_reusable_executor(
        2,
        env={
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "PYTHONPATH": sys.path[0] + "/..",
        },
    )
    runs = [[pool.submit(outcome, n, a, **case) for n in range(studies)] for a in (False, True)]
    return np.array([[each.result() for each in own] for own in runs])


def measure():
    for brightness, studies in STUDIES.items():
        fixed, adaptive = both(studies, brightness=brightness)
        (hours, score, _), (less, other, _) = fixed.mean(axis=0), adaptive.mean(axis=0)
        error = (fixed - adaptive)[:, 1].std(ddof=1) / np.sqrt(studies)
        yield (
            f"brightness {brightness:.0%}: {hours:.2f} h fixed, {less:.2f} h adaptive, "
            f"1/{hours / less:.1f}; MCC by well {score:.3f} and {other:.3f}, ± {error:.3f}"
        )
    for dimmest, studies in WITHOUT_A_DIFFERENCE.items():
        rates = both(studies, permutations=199, spread=0, dimmest=dimmest)[:, :, 2].mean(axis=1)
        yield f"classes at 100% to {dimmest:.0%} of the light: generalises {rates.round(2)}"
