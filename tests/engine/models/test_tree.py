"""One tree of the forest, beside scikit-learn's."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from ramanplate.engine.models.forest import Forest
from ramanplate.engine.models.model import Lesson
from ramanplate.engine.models.target import Classes
from ramanplate.engine.models.tree import grow, ranked


@settings(deadline=None)
@given(st.integers(0, 10_000), st.integers(4, 200), st.integers(2, 12))
def test_a_tree_is_scikit_learns_node_for_node(seed, spectra, kinds):
    rng = np.random.default_rng(seed)
    values, classes = rng.normal(size=(spectra, 30)), np.arange(spectra) % kinds
    draws = np.bincount(rng.integers(spectra, size=spectra), minlength=spectra)
    theirs = DecisionTreeClassifier(max_features=5, random_state=seed)
    theirs = theirs.fit(values, classes, sample_weight=draws).tree_
    own_seed = int(np.random.RandomState(seed).randint(2**31 - 1))
    ours, cuts = grow(ranked(values, classes), draws, 5, own_seed), theirs.children_left >= 0
    assert ours.children.tolist() == np.c_[theirs.children_left, theirs.children_right].tolist()
    assert list(ours.points[cuts]) == list(theirs.feature[cuts])
    assert list(ours.thresholds[cuts]) == list(theirs.threshold[cuts])


def test_a_tree_looks_past_constant_points_and_never_cuts_between_equal_values():
    values, classes = np.zeros((8, 100)), np.array([0, 0, 0, 1, 1, 1, 1, 1])
    values[4:, 61] = 1
    tree = grow(ranked(values, classes), np.ones(8, int), 2, 7)
    assert (tree.points[0], tree.thresholds[0]) == (61, 0.5)
    assert tree.counts.tolist() == [[3, 5], [3, 1], [0, 4]]


def test_spectra_that_are_all_alike_give_even_odds_and_no_important_point():
    fitted = Forest(trees=200).fit(Lesson.ungrouped(np.ones((20, 9)), Classes(np.arange(20) % 2)))
    assert np.allclose(fitted.scores(np.ones((1, 9))), 0.5, atol=0.05)
    assert not fitted.importances.any()
