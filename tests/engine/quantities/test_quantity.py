import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.progress import Progress
from ramanplate.engine.quantities.pls import Pls
from ramanplate.engine.quantities.quantity import quantify
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.permutation import permutation_test
from ramanplate.engine.validation.study import make_study
from support.spectra import cells, contents_of, peak

SETTINGS = Settings(roles=Roles(target="dose"), recipe=load_recipe("none"), permutations=39)


def doses(effect=40, spelling="{}"):
    rng = np.random.default_rng(0)
    dose, plates = rng.uniform(0, 9, 24).round(2).repeat(3), np.repeat(list("abc"), 24)
    intensity = cells(72, rng) + effect * dose[:, None] * peak(1125)
    labels = {"dose": [spelling.format(each) for each in dose], "plate": plates.tolist()}
    return intensity, labels, dose


@pytest.mark.parametrize("spelling", ["{}", "{} mM"])
def test_held_out_numbers_equal_a_plain_scikit_learn_script(spelling):
    intensity, labels, dose = doses(spelling=spelling)
    found = quantify(contents_of(intensity, labels), SETTINGS, Pls(components=6), Progress())
    pls, folds = PLSRegression(6, scale=False), LeaveOneGroupOut()
    expected = cross_val_predict(pls, intensity, dose, groups=labels["plate"], cv=folds)
    assert found.predicted == pytest.approx(expected)
    assert found.r_squared == pytest.approx(r2_score(dose, expected))


def test_spectra_with_no_number_are_named_and_words_or_one_plate_are_refused():
    intensity, labels, _ = doses()
    labels["dose"][:2] = "", "n/a"
    found = quantify(contents_of(intensity, labels), SETTINGS, Pls(), Progress())
    assert found.left_out == {0: "with no dose", 1: "with no dose"}
    for change, cause in (
        ({"dose": labels["plate"]}, "not hold numbers"),
        ({"plate": ["a"] * 72}, "only one batch"),
    ):
        with pytest.raises(UserError, match=cause):
            quantify(contents_of(intensity, labels | change), SETTINGS, Pls(), Progress())


@pytest.mark.parametrize(("effect", "is_found"), [(40, True), (0, False)])
def test_a_number_can_be_tested_against_chance(effect, is_found):
    study = make_study(contents_of(*doses(effect)[:2]), SETTINGS, Progress(), numeric=True)
    assert (permutation_test(study, Pls(), Progress()).p <= 0.05) == is_found
