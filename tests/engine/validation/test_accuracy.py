import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from ramanplate.engine.validation.accuracy import held_out_accuracy, interval
from support.spectra import audited, contents_of, study


def test_the_share_is_that_of_the_held_out_calls():
    analysis = audited(contents_of(*study(signal=0.05)))
    found, calls = held_out_accuracy(analysis), analysis.cell("held_out").predicted
    assert found.share == np.mean(np.array(calls) == analysis.class_of)
    assert found.low < found.share < found.high
    assert found.guessing == pytest.approx(1 / 3)


def test_a_perfect_score_is_only_as_sure_as_its_number_of_samples():
    units = np.arange(6).repeat(50)
    expected = proportion_confint(6, 6, method="beta")
    assert interval(np.ones(300, bool), units // 2, units) == pytest.approx(expected)


@pytest.mark.parametrize(("batches", "units"), [(3, 2), (3, 12), (6, 4), (30, 1)])
@pytest.mark.parametrize("usual", [0.0, 2.0])
def test_the_interval_holds_the_truth_where_batches_and_samples_vary(batches, units, usual):
    rng, unit_of = np.random.default_rng(0), np.arange(batches * units).repeat(15)
    truth = np.mean(usual + rng.normal(0, np.sqrt(3), 10**6) > 0)

    def holds():
        luck = (
            rng.normal(size=batches)[unit_of // units] + rng.normal(size=batches * units)[unit_of]
        )
        right = usual + luck + rng.normal(size=len(unit_of)) > 0
        low, high = interval(right, unit_of // units, unit_of)
        return low <= truth <= high

    assert np.mean([holds() for _ in range(500)]) >= 0.93
