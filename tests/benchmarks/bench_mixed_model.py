"""The mixed model at the size of the yeast paper, beside one statsmodels fit a wavenumber."""

import numpy as np

from ramanplate.engine.correction.lmm import MixedModel
from support.references import statsmodels_lmm
from timing import compared, seconds


def measure():
    rng = np.random.default_rng(0)
    batches = np.arange(248) % 3
    values = rng.normal(size=(248, 1400)) + rng.normal(0, 0.5, (3, 1400))[batches]
    statsmodels_lmm(values[:, :1], batches)
    theirs, expected = seconds(lambda: statsmodels_lmm(values, batches), 1)
    ours, result = seconds(lambda: MixedModel(values, batches).transform(values, batches), 10)
    yield compared("fit and transform, 248 x 1,400", ours, "statsmodels", theirs)
    yield f"largest difference: {(np.abs(result - expected) / values.std(axis=0)).max():.1e} SD"
