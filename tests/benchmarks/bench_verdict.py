"""The verdict and the whole grid at the yeast paper's size: 248 x 1,400, 9 strains, 3 plates."""

import contextlib
import io

import numpy as np

from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
from support.references import plain_grid
from support.spectra import cells, contents_of
from support.studies import PLAIN
from timing import compared, seconds


def measure():
    rng, shift, rows = np.random.default_rng(0), 400.0 + np.arange(1400), np.arange(248)
    classes, batches = rows % 9, rows // 9 % 3
    heights = rng.lognormal(0, 0.03, (9, 10))[classes] * rng.lognormal(0, 0.1, (3, 10))[batches]
    intensity = cells(248, rng, heights * rng.lognormal(0, 0.03, (27, 10))[rows % 27], shift=shift)
    labels = {"strain": classes.astype(str).tolist(), "plate": batches.astype(str).tolist()}
    contents = contents_of(intensity, labels, shift)

    def run(**settings):
        settings = Settings(roles=Roles(target="strain"), recipe=PLAIN, **settings)
        return list(audit(contents, settings, Progress()))[-1]

    ours, analysis = seconds(lambda: run(models=("svm",), corrections=("none",)), 2)
    yield f"verdict, {len(analysis.verdict.test.null)} permutations: {ours:.2g} s"
    ours, analysis = seconds(lambda: run(as_published=True), 1)
    with contextlib.redirect_stdout(io.StringIO()):
        theirs, expected = seconds(lambda: plain_grid(intensity, classes, batches), 1)
    yield compared("Figure 8's grid, with the verdict", ours, "a plain script, without", theirs)
    found = [c for c in analysis.cells if c.model == "svm" and c.scheme != "shuffled"]
    apart = max(abs(c.pooled_mcc - expected[c.model, c.correction, c.scheme]) for c in found)
    yield f"largest difference in the SVM's MCC on the same folds: {apart:.2g}"
