"""Samples that are measured again and again, with the gaps that real studies have."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from ramanplate.engine.presentation.colours import Theme
from ramanplate.engine.responses import sentences
from ramanplate.engine.responses.charts import response_charts
from ramanplate.engine.responses.curves import course_of
from ramanplate.engine.responses.effect import effect_of
from ramanplate.engine.responses.section import methods_text
from ramanplate.engine.roles import Roles
from support.doses import SHIFT, compared, series, simulated, unit_means
from support.spectra import CENTRES, cells, peak


def test_samples_that_were_measured_at_every_time_are_their_own_blocks():
    intensity, labels = simulated(series((0, 1), 1, cultures=5), 0, 30)
    labels["culture"] = [f"c{int(name[1:]) % 5}" for name in labels["culture"]]
    found = compared(intensity, labels)
    means = unit_means(found).groupby("group")["value"].agg(list)
    assert found.differences[0].p == pytest.approx(stats.ttest_rel(means["1"], means["0"]).pvalue)
    assert "of one batch" in sentences.headline(found)


def time_course(plates, **roles):
    """Three wells a plate, each measured at four times."""
    intensity, labels = simulated(series((0, 1, 2, 3), plates, cultures=3), 0, 30)
    labels["well"] = [f"A{int(name[1:]) % 3 + 1}" for name in labels.pop("culture")]
    return compared(intensity, labels, Roles(target="dose", **roles), fit="line")


def test_a_well_that_is_followed_over_time_counts_once():
    found = time_course(1, unit="well")
    means = unit_means(found).astype({"group": float}).sort_values("group", kind="stable")
    slopes = np.polyfit(range(4), means["value"].to_numpy().reshape(4, 3), 1)[0]
    test = stats.ttest_1samp(slopes, 0)
    assert (found.slope.p, found.slope.low, found.slope.high) == pytest.approx(
        (test.pvalue, *test.confidence_interval())
    )
    assert "as 12 means of 3 independent samples in 1 batch" in sentences.basis(found)
    assert "its own least-squares slope" in methods_text(found)[0]
    assert "once for each" not in " ".join(found.notes)


def test_with_no_unit_the_followed_wells_of_a_plate_are_one_sample():
    assert "too few replicates" in sentences.lead(time_course(1))
    assert time_course(3).slope.degrees == 2


def walks(rng, rounds, slope=0):
    """Samples of one batch that wander, each for so many rounds."""
    rows = [
        (x, y + slope * x, 0, sample)
        for sample, size in enumerate(rounds)
        for x, y in enumerate(rng.normal(size=size).cumsum())
    ]
    return pd.DataFrame(rows, columns=["x", "y", "batch", "sample"])


def compared_heights(rows, **asked):
    """Each row has a dose, a plate, a culture, a well and the height of the band."""
    table = pd.DataFrame(rows * 2, columns=["dose", "plate", "culture", "well", "height"])
    rng = np.random.default_rng(0)
    intensity = cells(1, rng, np.ones(len(CENTRES)), shift=SHIFT)
    intensity = intensity + np.outer(table.pop("height"), peak(1170, 18, SHIFT))
    labels = table.astype(str).loc[:, (table != "").any()].to_dict("list")
    return compared(intensity + rng.normal(0, 0.3, intensity.shape), labels, **asked)


@pytest.mark.parametrize("rounds", [(12, 12, 12), (12, 4, 4), (12, 12, 12, 1, 1, 1, 1)])
def test_samples_that_only_wander_show_a_trend_no_more_often_than_chance(rng, rounds):
    assert np.mean([effect_of(walks(rng, rounds)).p < 0.05 for _ in range(100)]) < 0.1


def test_the_line_and_its_band_are_those_of_the_tested_slope(rng):
    units = walks(rng, (12, 8, 7, 5))
    slope, line = effect_of(units), course_of(units, "line")
    own = [stats.linregress(each["x"], each["y"]).slope for _, each in units.groupby("sample")]
    assert slope.p == pytest.approx(stats.ttest_1samp(own, 0).pvalue)
    assert line.parameters["slope"] == pytest.approx(slope.size)
    # Far from the middle, the band is as wide as the slope's interval makes it.
    width = (11 - units["x"].mean()) * (slope.high - slope.low)
    assert line.high[-1] - line.low[-1] == pytest.approx(width, rel=0.1)


def test_a_sample_that_drops_out_early_is_left_out_and_that_is_said():
    rows = [(t, "p", f"c{c}", f"A{c}", 600 + (9 + c) * t) for c in (1, 2, 3) for t in range(12)]
    early = [(0, "p", "c4", "A4", 620), (1, "p", "c4", "A4", 560), (0, "p", "c5", "A5", 600)]
    whole, found = (compared_heights(each, fit="line") for each in (rows, rows + early))
    assert found.slope.size == pytest.approx(whole.slope.size, rel=0.02)
    assert (found.slope.degrees, found.slope.unused) == (2, 2)
    assert "leaves out 2 samples" in sentences.headline(found)
    assert "leaves out" not in sentences.headline(whole)


def test_one_missing_well_does_not_make_the_rounds_independent(rng):
    units = walks(rng, (6, 6, 6))
    rows = [
        (x, f"p{sample}", "", "A1", 600 + 10 * y) for x, y, _, sample in units.itertuples(False)
    ]
    rows[-1] = (5, "p2", "", "", 600)
    assert compared_heights(rows, fit="line").slope.degrees == 2


def test_a_group_beside_paired_ones_is_compared_within_its_plate(rng):
    rows = []
    for plate, level, paired, mutants in (("p1", 400, 8, 2), ("p2", 700, 2, 7)):
        for c in range(1, paired + 1):
            own = level + rng.normal(0, 10)
            rows.append(("before", plate, f"c{c}", f"A{c}", own))
            rows.append(("after", plate, f"c{c}", f"A{c}", own + rng.normal(50, 2)))
        for c in range(1, mutants + 1):
            rows.append(("mutant", plate, f"m{c}", f"B{c}", level + rng.normal(0, 10)))
    found = compared_heights(rows)
    paired, lower, same = found.differences
    means = unit_means(found).groupby("group")["value"].agg(list)
    assert paired.p == pytest.approx(stats.ttest_rel(means["before"], means["after"]).pvalue)
    assert (lower.group, lower.against, same.against) == ("mutant", "after", "before")
    assert lower.low < paired.size < lower.high < 0
    assert same.low < 0 < same.high
    assert "within their plate" in sentences.how_tested(found)
    assert "its own difference" in sentences.how_tested(found)


def test_one_culture_name_used_twice_does_not_cost_the_test(rng):
    x = np.repeat(range(5), 4)
    units = pd.DataFrame({"x": x, "y": x + rng.normal(size=20), "batch": 0, "sample": range(20)})
    units.loc[19, "sample"] = 0
    found = effect_of(units)
    assert (found.degrees, found.unused) == (pytest.approx(16), 1)
    assert found.size == pytest.approx(stats.linregress(x[1:-1], units["y"][1:-1]).slope)


def test_one_followed_sample_gives_a_curve_with_no_band_and_no_interval(rng):
    heights = [600 + 300 * t**3 / (t**3 + 125) + rng.normal(0, 3) for t in range(12)]
    found = compared_heights([(t, "p", "c", "A1", each) for t, each in enumerate(heights)])
    assert found.curve.halfway == (pytest.approx(5, rel=0.1), None, None)
    assert "one sample gives no interval" in sentences.headline(found)
    assert sentences.effect_texts(found).loc[0, "EC50 from"] == ""
    (chart,), figure = response_charts(found, {}, {}), Figure()
    chart.draw(figure, Theme())
    assert "no band" in chart.caption and not found.curve.low
    assert figure.axes[0].lines[0].get_ydata().tolist() == list(found.curve.y)
