"""How well components follow the truth: on simulated mixtures, and on the real sugars."""

import numpy as np

from support.mixtures import agreement, paired, unmixed
from support.spectra import DATA, imported

STUDIES = 20
SUGARS = ["sucrose", "fructose", "maltose", "glucose"]


def measure():
    for method in ("NMF", "VCA"):
        for number, evenness in ((3, 0.3), (5, 0.3), (3, 1), (5, 1), (3, 5)):
            worst = [agreement(100 + n, number, method, evenness) for n in range(STUDIES)]
            (spectra, amounts), least = np.median(worst, axis=0), np.min(worst, axis=0).round(2)
            yield f"{method}, {number} at {evenness}: {spectra:.3f}, {amounts:.3f}; least {least}"
        for path in sorted(DATA.glob("sugars/*.csv")):
            contents = imported([path])[1]
            known = contents.sample_labels[SUGARS].astype(float).to_numpy().T
            for number in (4, 5):
                found = unmixed(contents, number, method)[1].to_numpy().T
                yield f"{method}, {number} in {path.name}: {paired(known, found).round(3)}"
