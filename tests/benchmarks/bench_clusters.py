"""The time of a search for clusters, and how often it suggests the true number."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from ramanplate.engine.clustering.clusters import find_clusters
from ramanplate.engine.clustering.result import Asked
from ramanplate.engine.exploring.images import image_of
from ramanplate.engine.metadata.places import Map
from ramanplate.engine.processing import process
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from support.populations import clustered, simulated
from support.spectra import CENTRES, cells, contents_of
from timing import compared, seconds

STUDIES = 100
CASES = {
    "One population": {},
    "One, skewed and long-tailed": {"spread": 0.5},
    "One, in 9 wells that differ strongly": {"wells": 3, "sites": 60, "well_effect": 0.15},
    "One, in 96 wells that differ strongly": {"wells": 32, "sites": 9, "well_effect": 0.15},
    "Two, at 70 and 30%": {"shares": [[0.7, 0.3]] * 3},
    "Two, at 90 and 10%": {"shares": [[0.9, 0.1]] * 3},
    "Two, half as far apart": {"shares": [[0.7, 0.3]] * 3, "apart": 0.2},
    "Two, at 20, 50 and 80% by plate": {"shares": [[0.8, 0.2], [0.5, 0.5], [0.2, 0.8]]},
    "Two, one on a single plate": {"shares": [[1, 0], [0.6, 0.4], [1, 0]]},
    "Two, beside a long-tailed spread": {"shares": [[0.7, 0.3]] * 3, "spread": 0.5},
    "Three": {"shares": [[0.5, 0.3, 0.2]] * 3},
}


def outcome(seed, case):
    intensity, labels, kinds = simulated(seed, **case)
    found = clustered(intensity, labels)
    agreement = adjusted_rand_score(np.array(kinds)[list(found.ids)], found.cluster_of)
    return found.suggested == max(kinds) + 1, agreement


def large(blended=False):
    import ramanspy

    rng, shift = np.random.default_rng(0), np.linspace(400, 1800, 1024)
    amounts = (
        rng.dirichlet([0.5] * 4, 40_000) if blended else np.eye(4)[rng.integers(4, size=40_000)]
    )
    heights = amounts @ rng.lognormal(0, 0.3, (4, len(CENTRES)))
    contents = contents_of(cells(40_000, rng, heights, shift=shift), {"map": ["a"] * 40_000}, shift)
    settings, asked = Settings(roles=Roles()), Asked(number=4 if blended else None)
    processed = process(contents, contents.recipe, settings.roles, Progress())
    image = ramanspy.SpectralImage(
        processed.spectra.intensity.reshape(200, 200, -1), processed.spectra.shift
    )
    ours = seconds(lambda: find_clusters(contents, settings, processed, asked, Progress()))[0]
    theirs = seconds(lambda: ramanspy.analysis.cluster.KMeans(n_clusters=4).apply(image))[0]
    return compared(
        f"40,000 x 1,024, {'blended' if blended else 'apart'}", ours, "ramanspy's k-means", theirs
    )


def recolouring():
    from ramanplate.gui.exploring.map_colours import Source, coloured

    y, x = np.divmod(np.arange(40_000), 200)
    made, image = seconds(lambda: image_of("", Map(pd.DataFrame({"x": x, "y": y}))))
    values = pd.Series(np.random.default_rng(0).normal(size=40_000))
    painted = seconds(lambda: image.painted(coloured(values, Source(lambda: values))[0]))[0]
    return f"a map of 40,000 is laid out in {made:.2f} s, and coloured in {1000 * painted:.0f} ms"


def measure():
    yield large()
    yield large(blended=True)
    yield recolouring()
    for name, case in CASES.items():
        right, agreement = np.mean([outcome(1000 + n, case) for n in range(STUDIES)], axis=0)
        yield f"| {name} | {right:.0%} | {agreement:.2f} |"
