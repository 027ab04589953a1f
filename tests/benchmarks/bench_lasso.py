"""The Lasso's cross-validation over the whole path, beside R's cv.glmnet with the same folds."""

import shutil
from functools import partial

import numpy as np

from ramanplate.engine.models.tuning import tune
from ramanplate.engine.progress import Progress
from ramanplate.hardware.simulator.macrophage_study import SHIFT, simulate
from support.glmnet import cv_glmnet, generated, mouse_colon, overlap
from support.spectra import DATA, contents_of, processed
from timing import compared, seconds


def macrophages():
    """Control against LPS, by the paper's recipe."""
    cells = [c for c in simulate(0, 188) if c.condition in ("control", "LPS")][:4500]
    spectra = processed(contents_of([c.counts for c in cells], shift=SHIFT), "single-cell").spectra
    classes = np.array([cell.condition == "LPS" for cell in cells], int)
    return spectra.intensity[:, :640], classes, np.arange(4500) % 10


def measure():
    if not shutil.which("Rscript"):
        yield "skipped: it needs R with glmnet"
        return
    cases = {"mouse_colon": mouse_colon()} if DATA.is_dir() else {}
    cases |= {"9 classes, 248 x 1,400": generated(248, 1400, 9)}
    cases |= {"noisy bands, 4,500 x 640": generated(4500, 640, 2)}
    cases |= {"simulated macrophages, 4,500 x 640": macrophages()}
    for name, case in cases.items():
        ours, found = seconds(partial(tune, *case, Progress(), whole_path=True), 1)
        theirs, expected = cv_glmnet(*case)
        yield compared(name, ours, "cv.glmnet", theirs) + (
            f"; lambda {found.lambdas[found.chosen]:.5g} and {expected['lambda']:.5g}; "
            f"support overlap {overlap(found.solutions[found.chosen][0], expected['support']):.2f}"
        )
