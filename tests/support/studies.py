"""Small simulated studies of several designs, in which plates, cultures and wells all differ."""

import numpy as np
import pandas as pd

from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
from support.spectra import contents_of

POINTS = 40
PLAIN = Recipe(name="plain", steps=())


def crossed(classes, plates, cultures=1, wells=1, sites=4):
    """A row for each culture: plate, class, wells, and sites in each well."""
    return [(p, c, wells, sites) for p in plates for c in range(classes) for _ in range(cultures)]


DESIGNS = {
    "one well a class": crossed(4, range(4)),
    "several wells from one culture": crossed(4, range(3), wells=3, sites=2),
    "several cultures": crossed(2, range(3), cultures=3),
    "one class a batch": [(plate, plate % 2, 2, 3) for plate in range(10)],
    "a mix of these": [
        *crossed(2, [0], cultures=2),
        *crossed(2, [1], wells=3, sites=2),
        *crossed(2, [2]),
        *[(plate, plate % 2, 1, 5) for plate in range(3, 7)],
    ],
    "unequal sizes": [
        (plate, kind, 1, sites)
        for plate in range(3)
        for kind, sites in ((0, 9), (0, 5), (0, 2), (1, 2 + 3 * plate), (2, 3))
    ],
}


def simulated(design, seed, effect=0.0):
    """Plates and cultures vary with SD 1, wells 0.5, spectra 1, and classes with `effect`."""
    rng, rows, labels = np.random.default_rng(seed), [], []
    plates, kinds = rng.normal(size=(10, POINTS)), effect * rng.normal(size=(4, POINTS))
    places = [list(rng.permutation(24)) for _ in plates]
    for number, (plate, kind, wells, sites) in enumerate(design):
        culture = plates[plate] + kinds[kind] + rng.normal(size=POINTS)
        for _ in range(wells):
            rows.append(rng.normal(rng.normal(culture, 0.5), 1, (sites, POINTS)))
            well = f"A{places[plate].pop() + 1}"
            labels += [(f"s{kind}", f"p{plate}", f"c{number}", well)] * sites
    table = pd.DataFrame(labels, columns=["strain", "plate", "culture", "well"])
    return np.vstack(rows), table.to_dict("list")


def verdict_of(intensity, labels, permutations=99):
    """By the audit itself."""
    settings = Settings(
        roles=Roles(target="strain"),
        recipe=PLAIN,
        models=("svm",),
        corrections=("none",),
        permutations=permutations,
    )
    contents = contents_of(intensity, labels, 600.0 + np.arange(POINTS))
    return list(audit(contents, settings, Progress()))[-1].verdict
