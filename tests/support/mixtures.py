"""Mixtures of made-up substances, whose true spectra and amounts are known."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ramanplate.engine.measures.values import cleaned, measure
from ramanplate.engine.processing import process
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.unmixing.components import find_components
from ramanplate.engine.unmixing.result import Asked
from ramanplate.engine.validation.analysis import Settings
from support.spectra import SHIFT, contents_of, peak


def mixed(amounts, rng, shift=SHIFT):
    """Intensities on a glow of their own each, and the pure spectra."""
    pure = np.array(
        [
            sum(rng.uniform(0.3, 1) * peak(at, rng.uniform(12, 50), shift) for at in centres)
            for centres in rng.uniform(420, 1780, (amounts.shape[1], 12))
        ]
    )
    glow = rng.uniform(1000, 3000, (len(amounts), 1)) * np.exp(-shift / 2000)
    return 1000 * amounts @ pure + glow + rng.normal(0, 10, glow.shape), pure


def unmixed(contents, number, method="NMF"):
    """The result, and the amounts by id."""
    roles = Roles().resolved(contents.sample_labels)
    processed = process(contents, contents.recipe, roles, Progress())
    parts, asked = (
        cleaned(contents, contents.recipe, roles, Progress()),
        Asked(number=number, method=method),
    )
    found = find_components(contents, Settings(roles=roles), processed, parts, asked, Progress())
    return found, measure(parts, found.measures, Progress()).table


def paired(truth, found):
    """The correlation of each true row with the found row that is paired with it."""
    alike = np.corrcoef(truth, found)[: len(truth), len(truth) :]
    return alike[linear_sum_assignment(alike, maximize=True)]


def agreement(seed, number, method, evenness=1.0):
    """The worst correlation of a component's spectrum with the truth, and of its amounts."""
    rng = np.random.default_rng(seed)
    amounts = rng.dirichlet([evenness] * number, 300)
    intensity, pure = mixed(amounts, rng)
    found, table = unmixed(contents_of(intensity), number, method)
    truth = [np.interp(found.shift, SHIFT, each) for each in pure]
    return paired(truth, found.components).min(), paired(amounts.T, table.to_numpy().T).min()
