import numpy as np
import pandas as pd
import pytest
from neuroCombat import neuroCombat

from ramanplate.engine.correction import CORRECTIONS
from ramanplate.engine.correction.balance import reason_to_decline
from support.references import statsmodels_lmm


def batched(sizes, points=40, seed=0):
    """With batch effects that run from none at the first point to large at the last."""
    rng = np.random.default_rng(seed)
    batches = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    shifts = rng.normal(0, 1, (len(sizes), points)) * np.linspace(0, 1.7, points) ** 2
    spreads = rng.lognormal(0, 0.3, (len(sizes), points))
    return 5 + shifts[batches] + spreads[batches] * rng.normal(size=(len(batches), points)), batches


def corrected(name, intensity, batches):
    return CORRECTIONS[name](intensity, batches).transform(intensity, batches)


@pytest.mark.parametrize("sizes", [(30, 30, 30), (6, 50, 17, 9), (12, 20)])
def test_the_mixed_model_equals_statsmodels(sizes):
    intensity, batches = batched(sizes)
    difference = corrected("lmm", intensity, batches) - statsmodels_lmm(intensity, batches)
    assert (np.abs(difference) / intensity.std(axis=0)).max() < 0.01


@pytest.mark.parametrize("sizes", [(30, 30, 30), (6, 50, 17, 9)])
def test_combat_equals_neurocombat(sizes):
    intensity, batches = batched(sizes, 200)
    expected = neuroCombat(intensity.T, pd.DataFrame({"batch": batches}), "batch")["data"].T
    difference = corrected("combat", intensity, batches) - expected
    # neuroCombat stops iterating at a relative change of 1e-4.
    assert (np.abs(difference) / intensity.std(axis=0)).max() < 1e-4


@pytest.mark.parametrize("name", CORRECTIONS)
def test_tiny_values_are_corrected_alike_and_constant_points_pass_through(name):
    intensity, batches = batched((10, 12, 9))
    intensity[:, 3] = 0.1
    result = corrected(name, intensity, batches)
    assert np.allclose(corrected(name, 1e-6 * intensity, batches), 1e-6 * result, rtol=1e-5, atol=0)
    assert np.allclose(result[:, 3], 0.1, rtol=1e-12)


@pytest.mark.parametrize("name", CORRECTIONS)
@pytest.mark.parametrize("sizes", [(60, 60, 60, 60, 60), (60, 60)])
def test_a_new_batch_is_mapped_onto_the_training_batches_by_itself(name, sizes):
    intensity, batches = batched(sizes)
    intensity, new = intensity[:, 30:], batches == 0
    fitted = CORRECTIONS[name](intensity[~new], batches[~new])
    alone = fitted.transform(intensity[new], batches[new])
    assert np.array_equal(fitted.transform(intensity, batches)[new], alone)
    centre = intensity[~new].mean(axis=0)
    assert (
        np.abs(alone.mean(axis=0) - centre).mean()
        < 0.1 * np.abs(intensity[new].mean(0) - centre).mean()
    )


def design(*batches):
    """A string for each batch and a letter for each spectrum. Its case tells two units apart."""
    units = np.array(list("".join(batches)))
    names = np.repeat([f"p{number}" for number in range(len(batches))], list(map(len, batches)))
    return names, np.char.lower(units), units


@pytest.mark.parametrize(
    ("batches", "reason"),
    [
        (("aaaaabbbbb", "aaaaaaabbb"), None),
        (("aaaaabbbbb", "aaaaaaaabb"), "80% of the spectra in batch p1 but 50% in batch p0"),
        (("aaaaAbbbbb", "aaaaabbbbB"), "of the units"),
        (("aaabbb", "aabb"), "Batch p1 has 4 spectra"),
        (("aaabbb",), "only one batch"),
    ],
)
def test_corrections_decline_where_they_would_remove_biology(batches, reason):
    said = reason_to_decline(*design(*batches))
    assert said is None if reason is None else reason in said
