"""The quicker forms that models take in a large study."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ramanplate.engine.base.parallel import threads
from ramanplate.engine.models import MODELS
from ramanplate.engine.models.forest import Forest
from ramanplate.engine.models.linear import Lasso, PcaLasso
from ramanplate.engine.models.model import Lesson
from ramanplate.engine.models.svm import RidgeKernels, Svm
from ramanplate.engine.models.target import Classes
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.saved.model import load_model, save_model
from ramanplate.engine.saved.predicting import predict
from ramanplate.engine.saved.training import train
from ramanplate.engine.validation.analysis import Settings
from support.spectra import audited, contents_of, study
from support.studies import verdict_of

INTENSITY, LABELS = study(signal=0.06)
CLASSES = np.array(LABELS["strain"])


def summed(rows, width):
    return np.column_stack(
        [rows[:, at : at + width].sum(1) for at in range(0, rows.shape[1], width)]
    )


def test_studies_of_the_papers_sizes_get_the_papers_methods():
    assert MODELS["rf"].suited(248, 1400, 9) == Forest(trees=300)
    assert MODELS["lasso"].suited(248, 1400, 9) == MODELS["lasso"].suited(4500, 640, 2) == Lasso()
    assert MODELS["rf"].suited(7200, 2048, 8).quick
    assert MODELS["pca_lasso"].suited(7200, 2048, 8) == PcaLasso(quick=True)


def test_the_quick_forest_is_scikit_learns_extra_trees_on_bins():
    ours = Forest(trees=30, quick=True).fit(Lesson.ungrouped(INTENSITY[::2], Classes(CLASSES[::2])))
    bins = summed(INTENSITY, ours.width) * ours.scale
    plain = ExtraTreesClassifier(30, class_weight="balanced", random_state=0)
    plain.fit(bins[::2], CLASSES[::2])
    assert ours.width > 1
    assert np.allclose(ours.scores(INTENSITY), plain.predict_proba(bins))
    assert (len(ours.importances), ours.importances.sum()) == (INTENSITY.shape[1], pytest.approx(1))


@pytest.mark.parametrize("kind", [Lasso, PcaLasso])
def test_a_quick_lasso_has_weights_on_points_that_give_its_answers_on_bins(kind, monkeypatch):
    intensity, labels = study(signal=0.3)
    target = Classes(np.array(labels["strain"]))
    quick = kind(quick=True).fit(Lesson.ungrouped(intensity, target))
    bins = summed(intensity, -(-intensity.shape[1] // 256))
    monkeypatch.setattr("ramanplate.engine.models.linear.FOLDS", 5)
    exact = kind().fit(Lesson.ungrouped(bins, target))
    assert quick.variables > 0
    assert np.allclose(quick.scores(intensity), exact.scores(bins), atol=1e-6)


def test_results_say_that_they_took_a_quicker_model_and_a_saved_one_keeps_its_bins(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("ramanplate.engine.models.model.processes", threads)
    contents = contents_of(*study(sites=60))
    analysis = audited(contents, models=("svm", "rf"), permutations=9)
    assert "extremely randomised" in analysis.model_texts["rf"]
    assert any("The study is large, so Forest is" in note for note in analysis.notes)
    assert not any("large" in note for note in audited(contents_of(*study())).notes)

    model = train(contents, Settings(roles=Roles(target="strain"), models=("rf",)), Progress())
    save_model(model, tmp_path / "m.h5")
    assert any("The study is large" in note for note in model.about.notes)
    loaded, fresh = (
        predict(m, contents, Progress()) for m in (load_model(tmp_path / "m.h5"), model)
    )
    assert loaded.scores.equals(fresh.scores)
    assert (loaded.predicted == contents.labels["strain"]).mean() > 0.95


def many_classes(signal, seed=0):
    rng = np.random.default_rng(seed)
    classes, plates = np.arange(180) % 30, np.arange(180) // 60
    values = rng.normal(size=(180, 40)) + signal * rng.normal(size=(30, 40))[classes]
    return values, classes, plates


def test_the_votes_of_many_classes_are_scikit_learns():
    values, classes, plates = many_classes(0.5)
    ours = Svm().fit(Lesson.ungrouped(values[plates > 0], Classes(classes[plates > 0])))
    plain = SVC(C=100, class_weight="balanced").fit(values[plates > 0], classes[plates > 0])
    assert list(ours.predict(values)) == list(plain.predict(values))
    assert np.allclose(ours.scores(values), plain.decision_function(values))


def test_the_least_squares_form_is_kernel_ridge_regression():
    values, classes, plates = many_classes(0.5)
    known, new = values[plates > 0], values[plates == 0]
    gamma = 1 / (40 * known.var())
    plain = KernelRidge(alpha=0.01, kernel="precomputed")
    plain.fit(rbf_kernel(known, gamma=gamma) + 1, np.eye(30)[classes[plates > 0]])
    expected = plain.predict(rbf_kernel(new, known, gamma=gamma) + 1).argmax(axis=1)
    assert list(RidgeKernels(known, new, 100).predict(classes[plates > 0], 100)) == list(expected)


def test_many_classes_are_tested_by_that_form_and_told_so():
    def verdict(signal, seed):
        values, classes, plates = many_classes(signal, seed)
        return verdict_of(values, {"strain": classes.astype(str), "plate": plates.astype(str)})

    found = verdict(1, 0)
    assert (found.test.p, found.test.by_ridge) == (0.01, True)
    assert "least-squares form" in found.test.basis
    assert sum(verdict(0, seed).test.p <= 0.05 for seed in range(10)) <= 2
