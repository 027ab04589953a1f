import numpy as np
import pytest

from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.quality.published import Elbow, LowMean
from support import SHIFT, cells, contents_of, peak, processed


@pytest.fixture
def rng():
    return np.random.default_rng(2)


def flags(intensity, recipe="standard"):
    return processed(contents_of(intensity), recipe).flags.tolist()


def test_each_default_rule_finds_its_own_fault(rng):
    faults = {
        "dim": cells(1, rng, heights=0),
        "saturated": (cells(1, rng) + 4000 * peak(1450, 60)).clip(max=5000),
        "outlier": cells(1, rng) + 2500 * peak(1600, 30),
        "invalid": np.full((1, len(SHIFT)), 7.0),
    }
    assert flags(np.vstack([cells(20, rng), *faults.values()])) == [""] * 20 + list(faults)


def test_weak_but_visible_bands_are_kept_among_strong_ones(rng):
    assert set(flags(np.vstack([cells(20, rng), cells(2, rng, heights=0.06)]))) == {""}


def test_pure_noise_scores_about_one(rng):
    scores = processed(contents_of(cells(200, rng, heights=0))).scores["dim"]
    assert scores.median() == pytest.approx(1, abs=0.15)
    assert scores.max() < 2


def test_clipping_outside_the_range_does_not_count(rng):
    assert set(flags((cells(5, rng) + 9000 * peak(300, 40)).clip(max=6000))) == {""}


def test_a_second_kind_of_sample_is_not_a_set_of_outliers(rng):
    other = cells(4, rng, heights=np.tile([2, 0.2], 5))
    assert set(flags(np.vstack([cells(40, rng), other]))) == {""}


def test_the_elbow_and_all_beyond_it_go_and_small_groups_are_left_alone():
    wave = np.sin(SHIFT)
    recipe = Recipe(name="elbow", steps=(Elbow(),))
    # The median is 0, so distances go as 0, 1, 1.2, 2, 2.2, 20, 30: furthest off the chord is 2.2.
    intensity = SHIFT + np.outer([0, 1, -1.2, 2, -2.2, 20, -30], wave)
    assert flags(intensity, recipe) == [""] * 4 + ["outlier"] * 3
    assert flags(intensity[-2:], recipe) == ["", ""]


def test_the_published_dim_rule_looks_at_mean_counts():
    intensity = np.sin(SHIFT) + np.array([[990], [1010]])
    assert flags(intensity, Recipe(name="dim", steps=(LowMean(),))) == ["dim", ""]


def test_the_users_word_wins_except_where_there_are_no_values(rng):
    intensity = np.vstack([cells(2, rng), cells(1, rng, heights=0), np.nan * SHIFT])
    contents = Decide.now(np.array([0]), False).apply(contents_of(intensity))
    contents = Decide.now(np.array([2, 3]), True).apply(contents)
    assert processed(contents).excluded(contents.decisions).tolist() == [
        "rejected",
        "",
        "",
        "invalid",
    ]
