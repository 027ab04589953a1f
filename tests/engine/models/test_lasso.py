import json

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from ramanplate.engine.models import MODELS
from ramanplate.engine.models.lasso_path import Path
from ramanplate.engine.models.model import Lesson
from ramanplate.engine.models.target import Classes
from ramanplate.engine.models.tuning import Groups, tune
from ramanplate.engine.progress import Progress
from support.glmnet import CASES, STORED, generated, overlap
from support.spectra import audited, contents_of, study


def fit(name, values, classes):
    return MODELS[name].fit(Lesson.ungrouped(values, Classes(classes)))


@pytest.mark.parametrize("name", CASES)
def test_lambda_support_and_deviance_are_those_of_cv_glmnet(name):
    expected = json.loads(STORED.read_text())[name]
    found = tune(*generated(*CASES[name]), Progress())
    assert found.lambdas[found.chosen] == pytest.approx(expected["lambda"], rel=1e-6)
    assert overlap(found.solutions[found.chosen][0], expected["support"]) >= 0.9
    assert found.deviance[:30] == pytest.approx(expected["deviance"][:30], abs=0.005)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("awkward", [False, True])
def test_every_solution_on_the_path_is_optimal(name, awkward):
    values, classes, _ = generated(*CASES[name])
    if awkward:  # Tiny, with a constant point, an exact copy, and a point that separates a class.
        values = 1e-9 * np.column_stack([values, 0 * classes + 0.1, values[:, 5], classes == 1])
    path, truth = Path(values, classes), np.eye(classes.max() + 1)[classes]
    varies = np.ptp(values, axis=0) > 0
    standard = (values - values.mean(axis=0))[:, varies] / values.std(axis=0)[varies]
    for penalty in path.lambdas():
        if path.ended:
            break
        weights, intercepts = path.solve(penalty)
        assert not weights[~varies].any()
        residual = softmax(values @ weights + intercepts, axis=1) - truth
        own = slice(1, None) if truth.shape[1] == 2 else slice(None)
        slopes = (standard.T @ residual / len(values) / penalty)[:, own]
        signs = np.sign(weights[varies, own])
        assert np.abs(slopes).max() < 1.002
        assert np.abs((slopes + signs) * signs).max() < 0.002
        assert np.abs(residual.mean(axis=0)).max() < 0.002 * penalty
    assert weights.any()


@pytest.mark.parametrize("classes", [2, 4])
def test_pca_lda_and_the_svm_score_as_scikit_learn_does(classes):
    values, labels, _ = generated(120, 60, classes)
    known, new = (values[:80], labels[:80]), values[80:]
    plain = make_pipeline(PCA(0.9), LinearDiscriminantAnalysis()).fit(*known)
    assert fit("pca_lda", *known).scores(new) == pytest.approx(plain.predict_proba(new))
    svc, ours = SVC(C=100, class_weight="balanced").fit(*known), fit("svm", *known)
    assert (ours.predict(new) == svc.predict(new)).all()
    if classes > 2:
        assert ours.scores(new) == pytest.approx(svc.decision_function(new), abs=1e-3)


def test_pca_lasso_is_the_lasso_on_components_mapped_back():
    values, labels, _ = generated(150, 30, 2)
    pca = PCA().fit(values)
    expected = fit("lasso", pca.transform(values), labels).scores(pca.transform(values + 1))
    assert fit("pca_lasso", values, labels).scores(values + 1) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", ["lasso", "pca_lda", "pca_lasso", "svm"])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_separable_classes_constant_points_and_a_class_of_three(name, noise):
    classes = np.repeat([4, 7, 9], [12, 12, 3])
    values = np.random.default_rng(0).normal(0, noise, (27, 20)) + np.eye(20)[classes]
    values[:, :3] = 5
    fitted = fit(name, values, classes)
    assert (fitted.predict(values) == classes).all()
    assert np.isfinite(fitted.scores(values)).all()
    assert np.isfinite(fit(name, np.ones((27, 20)), classes).scores(values)).all()


def test_tuning_keeps_batches_whole_if_there_are_three_and_else_units():
    rows = np.arange(120)
    classes, units = rows // 5 % 2, rows // 5
    for batches, whole, folds in ((rows // 40, rows // 40, 3), (rows // 60, units, 10)):
        found = Groups(batches, units).folds(classes, 0)
        assert len(set(zip(whole, found, strict=True))) == len(set(whole))
        assert len(set(found)) == folds


def test_the_three_models_join_the_audit():
    names = ("lasso", "pca_lda", "pca_lasso")
    analysis = audited(contents_of(*study(classes=2, plates=4, plate_effect=0.02)), models=names)
    assert min(analysis.cell("held_out", name).pooled_mcc for name in names) > 0.9
