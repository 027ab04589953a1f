import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.optimize import curve_fit

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.responses import sentences
from ramanplate.engine.responses.charts import response_charts
from ramanplate.engine.responses.curves import course_of
from ramanplate.engine.responses.effect import effect_of
from ramanplate.engine.responses.section import methods_text
from ramanplate.engine.roles import Roles
from support.doses import DESIGNS, compared, series, simulated, unit_means


def test_one_culture_a_plate_gives_paired_t_tests_with_holms_correction():
    found = compared(*simulated(DESIGNS["several wells from one culture"], 0, 12), fit="groups")
    means = unit_means(found).pivot(index="batch", columns="group", values="value")
    raw = sorted(each.p for each in found.differences)
    for each in found.differences:
        test = stats.ttest_rel(means[each.group], means[each.against])
        assert (each.p, each.low, each.high) == pytest.approx(
            (test.pvalue, *test.confidence_interval())
        )
        holm = max((6 - at) * p for at, p in enumerate(raw) if p <= each.p)
        assert each.corrected == pytest.approx(min(holm, 1))


def test_a_batch_of_one_kind_counts_once_as_in_welchs_test():
    design = [(plate, plate % 3 == 0, 1, 3) for plate in range(9) for _ in range(1 + plate % 2)]
    found = compared(*simulated(design, 0, 60))
    means = unit_means(found).groupby(["group", "batch"])["value"].mean()
    test = stats.ttest_ind(means["True"], means["False"], equal_var=False)
    assert (found.differences[0].p, found.differences[0].degrees) == pytest.approx(
        (test.pvalue, test.df)
    )


def test_a_slope_equals_that_of_statsmodels_with_the_batch_as_a_factor():
    found = compared(*simulated(DESIGNS["several cultures"], 1, 12), fit="line")
    means = unit_means(found).astype({"group": float})
    model = smf.ols("value ~ group + C(batch)", means)
    fits = model.fit(), model.fit(cov_type="HC2", use_t=True)
    assert found.slope.size == pytest.approx(fits[0].params["group"])
    assert found.slope.p == pytest.approx(max(fit.pvalues["group"] for fit in fits))
    assert found.curve.parameters["slope"] == pytest.approx(found.slope.size)
    assert sentences.lead(found) == "band rises with dose."


def test_a_difference_between_plates_is_not_taken_for_one_between_groups():
    x, batch = np.array([0, 0, 0, 1] * 2 + [0, 1, 1, 1] * 2), np.repeat(range(4), 4)
    y = 100 * (batch > 1) + np.random.default_rng(0).normal(size=16)
    found = effect_of(pd.DataFrame({"x": x, "y": y, "batch": batch, "sample": range(16)}))
    assert -3 < found.low < 0 < found.high < 3


def test_a_four_parameter_curve_equals_scipys_and_is_chosen_only_where_it_bends():
    def logistic(x, start, end, halfway, hill):
        return start + (end - start) * x**hill / (x**hill + halfway**hill)

    x, rng = np.tile([0, 0.1, 0.3, 1, 3, 10, 30, 100], 3), np.random.default_rng(0)
    y = logistic(x, 5e-4, 1e-4, 2, 1.3) + rng.normal(0, 1e-5, len(x))
    units = pd.DataFrame({"x": x, "y": y, "batch": 0, "sample": range(len(x))})
    found = course_of(units, "auto")
    expected, spread = curve_fit(logistic, x, y, (5e-4, 1e-4, 2, 1))
    names = ("start", "end", "halfway", "hill")
    assert [found.parameters[name] for name in names] == pytest.approx(expected, rel=1e-3)
    reach = stats.t.ppf(0.975, 20) * np.sqrt(np.diag(spread))
    assert found.high[0] - found.y[0] == pytest.approx(reach[0], rel=1e-2)
    assert np.log(found.halfway[2] / found.halfway[0]) == pytest.approx(
        reach[2] / expected[2], 1e-2
    )
    shifted = units.assign(batch=np.repeat(range(3), 8), y=y + np.repeat([0, 1, 2], 8))
    assert course_of(shifted, "auto").halfway[0] == pytest.approx(expected[2], rel=1e-3)
    straight = units.assign(y=x + rng.normal(size=len(x)))
    assert course_of(straight, "auto").halfway is None
    with pytest.raises(UserError, match="choose a line"):
        course_of(units[units["x"] < 2], "curve")


def test_one_plate_with_one_culture_of_each_is_not_tested_and_a_control_is_the_reference():
    intensity, labels = simulated(series((0, 3, 9), 1, wells=4), 0, 60)
    found = compared(intensity, labels, against="3")
    assert [(each.group, each.against, each.p) for each in found.differences] == [
        ("0", "3", None),
        ("9", "3", None),
    ]
    assert "too few replicates" in sentences.lead(found)
    assert sentences.is_found(compared(intensity, labels, Roles(target="dose", unit="well")))
    with pytest.raises(UserError, match='No kept spectrum is of "4"'):
        compared(intensity, labels, against="4")


def test_many_groups_are_compared_with_the_first_and_that_is_said():
    study = simulated(series(range(9), 3, sites=2), 0)
    found = compared(*study, fit="groups")
    assert [each.against for each in found.differences] == ["0"] * 8
    assert "each is compared only with 0" in sentences.headline(found)
    assert "compared only" not in sentences.headline(compared(*study, against="3"))


def test_amounts_of_different_substances_are_groups():
    intensity, labels = simulated(series((0, 1, 2), 3), 0)
    names = {"0": "1 mM NaCl", "1": "2 mM NaCl", "2": "3 mM KCl"}
    labels["dose"] = [names[each] for each in labels["dose"]]
    assert len(compared(intensity, labels).differences) == 3
    with pytest.raises(UserError, match="cannot be converted"):
        compared(intensity, labels, fit="line")


@pytest.mark.parametrize("plates", [2, 3])
def test_a_test_on_two_plates_says_how_little_it_rests_on(plates):
    found = compared(*simulated(series((0, 10), plates), 0, 12))
    assert ("only two replicates" in sentences.headline(found)) == (plates == 2)


@pytest.mark.parametrize("gain", [2, 100])
def test_a_plate_on_another_scale_is_named(gain):
    intensity, labels = simulated(series((5, 10), 3), 0, 12)
    intensity[np.array(labels["plate"]) == labels["plate"][0]] *= gain
    said = sentences.headline(compared(intensity, labels))
    assert ("times as large in one plate" in said) == (gain == 100)


def test_one_plate_of_one_culture_each_describes_no_test():
    found = compared(*simulated(series((0, 10), 1), 0, 12))
    assert "too few for an interval" in response_charts(found, {}, {})[1].caption
    assert "t tests" not in methods_text(found)[0]
