"""R's cv.glmnet as a reference. Run this file to make fixtures/glmnet.json again.

It needs R with glmnet (Debian: r-cran-glmnet). The tests need only the fixtures.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from support import FIXTURES
from support.spectra import DATA, imported, processed

STORED = FIXTURES / "glmnet.json"
# Spectra, points and classes.
CASES = {"tall": (400, 60, 2), "wide": (90, 300, 2), "three": (150, 200, 3), "five": (300, 40, 5)}
_SCRIPT = """
suppressMessages(library(glmnet)); a <- commandArgs(TRUE); n <- as.integer(a[2])
d <- matrix(readBin(a[1], "double", file.size(a[1]) / 8), nrow = n, byrow = TRUE)
y <- factor(d[, 1]); family <- if (nlevels(y) == 2) "binomial" else "multinomial"
x <- d[, -(1:2)]; folds <- d[, 2] + 1
t <- system.time(fit <- cv.glmnet(x, y, family = family, foldid = folds, thresh = as.numeric(a[3])))
w <- coef(fit, s = "lambda.1se"); if (is.list(w)) w <- Reduce(`+`, lapply(w, abs))
for (v in list(t[["elapsed"]], fit$lambda.1se, which(w[-1] != 0) - 1, fit$cvm))
  cat(format(v, digits = 8), "\\n")
"""


def generated(spectra, points, classes, seed=0):
    """Values in which neighbours correlate and each class has a few bands; classes; ten folds."""
    rng, at = np.random.default_rng(seed), np.arange(points)
    bands = np.exp(
        -0.5 * ((at - rng.uniform(0, points, (40, 1))) / rng.uniform(1, 5, (40, 1))) ** 2
    )
    labels = rng.permutation(spectra) % classes
    kinds = rng.normal(0, 1.2, (classes, 40)) * (rng.random((classes, 40)) < 0.2)
    amounts = rng.normal(5, 1, (spectra, 40)) + kinds[labels]
    values = amounts @ bands + rng.normal(0, 0.5, (spectra, points))
    return values, labels, np.arange(spectra) % 10


def mouse_colon():
    """Normal tissue against the rest, as imported, with the mice dealt into ten folds."""
    spectra = processed(imported([DATA / "mouse_colon"])[1], "none").spectra
    mice = np.unique(spectra.labels["mouse"], return_inverse=True)[1]
    return spectra.intensity, (spectra.labels["annotation"] == "Normal").to_numpy(int), mice % 10


def cv_glmnet(values, classes, folds, threshold=1e-7):
    """glmnet's default threshold stops short of the optimum where points are nearly copies."""
    with tempfile.TemporaryDirectory() as folder:
        path, script = Path(folder, "data"), Path(folder, "fit.R")
        np.column_stack([classes, folds, values]).tofile(path)
        script.write_text(_SCRIPT)
        command = ["Rscript", script, path, str(len(values)), str(threshold)]
        lines = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    seconds, chosen, support, deviance = ([*map(float, x.split())] for x in lines.splitlines())
    found = {"lambda": chosen[0], "support": [*map(int, support)], "deviance": deviance}
    return seconds[0], found


def overlap(weights, support):
    ours = set(np.flatnonzero(weights.any(axis=1)).tolist())
    return len(ours & set(support)) / len(ours | set(support))


if __name__ == "__main__":
    found = {name: cv_glmnet(*generated(*size))[1] for name, size in CASES.items()}
    STORED.write_text(json.dumps(found) + "\n")
