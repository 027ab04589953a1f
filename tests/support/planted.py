"""Faults planted in spectra, and how many of them the defaults find.

The generator differs from the demo's simulator in its bands, line shapes, background and noise.
"""

import numpy as np

from ramanplate.engine.preprocessing.despike import despiked_alone
from support.spectra import SHIFT, cells, contents_of, processed

FAULTS = {"empty": "dim", "contaminated": "outlier", "saturated": "saturated"}


def faulty_wells(seed, wells=12, sites=25):
    """One random instrument and sample. Each well has two spectra of each fault."""
    rng = np.random.default_rng(seed)
    shift = np.linspace(
        rng.uniform(200, 380), rng.uniform(1850, 3200), rng.choice([700, 1024, 2048])
    )

    def lines(count, narrowest, widest):
        centres, widths = (
            rng.uniform(450, 1750, (count, 1)),
            rng.uniform(narrowest, widest, (count, 1)),
        )
        return rng.uniform(0.2, 1, (count, 1)) / (1 + (2 * (shift - centres) / widths) ** 2)

    bands, strength = lines(14, 10, 45), rng.uniform(400, 3000)
    slope = np.polynomial.Chebyshev([3, -1, *rng.normal(0, 0.15, 2)], shift[[0, -1]])(shift)
    truth = np.tile(["clean"] * (sites - 6) + [*FAULTS] * 2, wells)
    rows = []
    for at, kind in enumerate(truth):
        if at % sites == 0:
            own = rng.lognormal(0, 0.15, len(bands))
        amount = strength * rng.lognormal(0, 0.3)
        light = amount * (own * rng.lognormal(0, 0.06, len(bands))) @ bands * (kind != "empty")
        if kind == "contaminated":
            foreign = lines(4, 8, 30).sum(axis=0)
            light += rng.uniform(0.8, 3) * light.max() * foreign / foreign.max()
        counts = rng.poisson(light + strength * slope * rng.lognormal(0, 0.2)) + rng.normal(
            500, 5, len(shift)
        )
        if kind == "saturated":
            counts = np.minimum(
                counts, np.quantile(counts[(shift > 400) & (shift < 1800)], rng.uniform(0.7, 0.98))
            )
        rows.append(counts)
    wells = {"culture": [str(at // sites) for at in range(len(truth))]}
    return np.array(rows), wells, shift, truth


def rule_rates(seeds, well_size=25):
    """The share of each kind that is flagged, with the right reason if it is a fault."""
    hits = {kind: [] for kind in ("clean", *FAULTS)}
    for seed in seeds:
        intensity, wells, shift, truth = faulty_wells(seed)
        if well_size < 25:  # Dealt out, so that the faults of a well are shared among its parts.
            parts = -(-25 // well_size)
            wells = {"culture": [f"{at // 25} {at % 25 % parts}" for at in range(len(truth))]}
        for kind, flag in zip(
            truth, processed(contents_of(intensity, wells, shift)).flags, strict=True
        ):
            hits[kind].append(flag == FAULTS[kind] if kind in FAULTS else flag != "")
    return {kind: float(np.mean(found)) for kind, found in hits.items()}


def faint_rates(seeds, strength=0.02):
    """The shares of faint samples and of empty sites that are flagged dim, beside usual samples."""
    hits = {"faint": [], "empty": []}
    for seed in seeds:
        rng = np.random.default_rng(seed)
        pattern = rng.normal(0, 4, len(SHIFT))  # The detector's own, in every spectrum.
        intensity = np.vstack([cells(40, rng, heights) for heights in (1, strength, 0)]) + pattern
        dim = processed(contents_of(intensity)).flags == "dim"
        hits["faint"] += dim[40:80].tolist()
        hits["empty"] += dim[80:].tolist()
    return {kind: float(np.mean(found)) for kind, found in hits.items()}


def spike_rates(values, rng, trials=400):
    """For one real spectrum by itself: the largest change to its five tallest bands, as a share of
    their height, and the share of planted spikes that lose 85% of theirs. A tenth are at the ends.
    """
    from scipy.signal import find_peaks, medfilt

    cleaned = despiked_alone(values[None])[0]
    # Through a median, because some of these detectors have hot pixels taller than their bands.
    found, about = find_peaks(medfilt(values, 5), prominence=0, width=2)
    tallest = np.argsort(-about["prominences"])[:5]
    tops = found[tallest, None] + np.arange(-1, 2)
    change = (np.abs(cleaned - values)[tops].max(axis=1) / about["prominences"][tallest]).max()
    spiked, masks = np.tile(cleaned, (trials, 1)), np.zeros((trials, len(values)), bool)
    heights = rng.uniform(0.1, 1, trials) * np.ptp(values)
    for at, width in enumerate(rng.integers(1, 3, trials)):
        start = {0: 0, 1: len(values) - width}.get(at % 20, rng.integers(len(values) - width))
        masks[at, start : start + width] = True
        spiked[at, masks[at]] += heights[at] * rng.uniform(0.5, 1, width)
    left = (np.abs(despiked_alone(spiked) - cleaned) * masks).max(axis=1)
    return float(change), float((left < 0.15 * heights).mean())
