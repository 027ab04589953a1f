"""How often the verdict is "generalises", without a signal and with one."""

import numpy as np
import pandas as pd

from ramanplate.engine.models.svm import Svm
from ramanplate.engine.validation.permutation import SvmScorer
from ramanplate.engine.validation.splits import Fold
from support.studies import DESIGNS, simulated, verdict_of

WITHOUT, WITH, EFFECTS = 200, 50, (0.3, 0.6, 1.0)


def by_shuffling_spectra(intensity, labels):
    """The usual test, of the same held-out score: whether p <= 0.05 in 99 shuffles."""
    classes, plates = (pd.factorize(np.array(labels[name]))[0] for name in ("strain", "plate"))
    folds = [Fold(np.flatnonzero(plates != p), np.flatnonzero(plates == p)) for p in set(plates)]
    score, rng, as_good = SvmScorer(Svm(), intensity, folds), np.random.default_rng(0), 0
    observed = score(classes)
    for _ in range(99):
        as_good += score(rng.permutation(classes)) >= observed
        if as_good == 5:
            return False
    return observed > 0


def by_verdict(intensity, labels):
    return verdict_of(intensity, labels).code == "generalises"


def measure():
    for number, (name, design) in enumerate(DESIGNS.items()):
        rates = [
            np.mean([test(*simulated(design, (number, seed), effect)) for seed in range(studies)])
            for test, studies, effect in (
                (by_verdict, WITHOUT, 0),
                (by_shuffling_spectra, WITHOUT, 0),
                *((by_verdict, WITH, effect) for effect in EFFECTS),
            )
        ]
        yield f"| {name} | " + " | ".join(f"{rate:.1%}" for rate in rates) + " |"
