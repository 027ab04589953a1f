"""Simulated studies of an amount, in which plates, cultures and wells all differ."""

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, GroupKFold

from ramanplate.engine.measures.definitions import Band, Measures
from ramanplate.engine.measures.values import measured
from ramanplate.engine.progress import Progress
from ramanplate.engine.quantities.auto import Auto
from ramanplate.engine.quantities.quantity import quantify
from ramanplate.engine.responses.comparing import compare_measures
from ramanplate.engine.responses.result import Asked
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from support.spectra import CENTRES, cells, contents_of, peak
from support.studies import PLAIN

SHIFT = np.linspace(450, 1750, 261)
BAND = Band(name="band", low=1135, high=1205)


def series(doses, plates, cultures=1, wells=1, sites=4):
    """A row for each culture: plate, dose, wells, and sites in each well."""
    return [(p, d, wells, sites) for p in range(plates) for d in doses for _ in range(cultures)]


DESIGNS = {
    "one well a dose": series((0, 1, 2, 4, 8), 4),
    "several wells from one culture": series((0, 2, 5, 9), 3, wells=3, sites=2),
    "several cultures": series((0, 3, 9), 3, cultures=3),
    "one dose a batch": [(plate, plate % 4 * 3, 2, 3) for plate in range(12)],
    "a mix of these": [
        *series((0, 3, 9), 3),
        *[(plate, plate % 3 * 4, 1, 2 + plate) for plate in range(3, 9)],
    ],
}


def simulated(design, seed, effect=0.0, plate_effect=0.03):
    """Every band varies by plate, culture and well. That at 1170 also gains `effect` a dose."""
    rng, rows, labels = np.random.default_rng(seed), [], []
    plates = rng.normal(0, plate_effect, (1 + max(row[0] for row in design), len(CENTRES) + 1))
    places = [list(rng.permutation(96)) for _ in plates]
    for number, (plate, dose, wells, sites) in enumerate(design):
        culture = rng.normal(plates[plate], 0.03)
        for _ in range(wells):
            *others, own = np.exp(rng.normal(culture, 0.015))
            height = 600 * own * rng.lognormal(0, 0.04, (sites, 1)) + effect * dose
            rows.append(cells(sites, rng, np.array(others), shift=SHIFT))
            rows[-1] += height * peak(1170, 18, SHIFT)
            row, column = divmod(places[plate].pop(), 12)
            well = f"{'ABCDEFGH'[row]}{column + 1}"
            labels += [(str(dose), f"p{plate}", f"c{number}", well)] * sites
    table = pd.DataFrame(labels, columns=["dose", "plate", "culture", "well"])
    return np.vstack(rows), table.to_dict("list")


def settings(**more):
    return Settings(**{"roles": Roles(target="dose"), "recipe": PLAIN, "permutations": 99} | more)


def quantified(intensity, labels, regressor=None, **more):
    contents = contents_of(intensity, labels, SHIFT)
    return quantify(contents, settings(**more), regressor or Auto(), Progress())


def compared(intensity, labels, roles=None, **asked):
    contents, measures = contents_of(intensity, labels, SHIFT), Measures(items=(BAND,))
    values, chosen = (
        measured(contents, measures, Progress()),
        settings(roles=roles or Roles(target="dose")),
    )
    return compare_measures(
        contents, chosen, measures, ["band"], values, Asked(**asked), Progress()
    )[0]


def unit_means(response):
    means = response.table().groupby("unit")
    return means.agg({"value": "mean", "group": "first", "batch": "first"})


def derivative(shift, intensity):
    """The input of the usual PLS: the first derivative of bins of 3 cm⁻¹."""
    bins = pd.DataFrame(intensity.T).groupby((shift - shift[0]) // 3).mean().to_numpy().T
    return savgol_filter(bins, 9, 2, deriv=1)


def searched_pls(inputs, amounts, batches, jobs=None):
    """scikit-learn's own search for 1 to 20 components, on folds of whole batches."""
    folds = GroupKFold(min(5, len(set(batches))))
    sizes, loss = {"n_components": range(1, 21)}, "neg_mean_squared_error"
    search = GridSearchCV(PLSRegression(scale=False), sizes, cv=folds, scoring=loss, n_jobs=jobs)
    return search.fit(inputs, amounts, groups=batches)
