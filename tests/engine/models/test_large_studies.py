"""The quicker forms that models take in a large study."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ramanplate.engine.bands.comparing import compare
from ramanplate.engine.bands.contrast import Pair
from ramanplate.engine.base.parallel import threads
from ramanplate.engine.models import MODELS
from ramanplate.engine.models.forest import Forest
from ramanplate.engine.models.linear import Lasso, PcaLasso
from ramanplate.engine.models.model import Lesson
from ramanplate.engine.models.svm import RidgeKernels, Svm
from ramanplate.engine.models.target import Classes
from ramanplate.engine.models.tuning import tune
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.saved.training import train
from ramanplate.engine.validation.analysis import Settings
from support.glmnet import generated
from support.spectra import audited, contents_of, study
from support.studies import verdict_of

INTENSITY, LABELS = study(signal=0.06)
CLASSES = np.array(LABELS["strain"])


def test_studies_of_the_papers_sizes_get_the_papers_methods():
    assert MODELS["rf"].suited(248, 1400, 9) == Forest(trees=300)
    assert MODELS["lasso"].suited(248, 1400, 9) == MODELS["lasso"].suited(4500, 640, 2) == Lasso()
    assert MODELS["rf"].suited(7200, 2048, 8) == Forest(trees=300, draws=1000)
    assert MODELS["pca_lasso"].suited(7200, 2048, 8) == PcaLasso(quick=True)


def test_the_quick_forest_is_scikit_learns_with_fewer_draws():
    lesson = Lesson.ungrouped(INTENSITY[::2], Classes(CLASSES[::2]))
    ours = Forest(trees=30, draws=20).fit(lesson)
    plain = RandomForestClassifier(30, class_weight="balanced", max_samples=20, random_state=0)
    plain.fit(INTENSITY[::2], CLASSES[::2])
    assert np.allclose(ours.scores(INTENSITY), plain.predict_proba(INTENSITY))


def test_results_say_that_they_took_a_quicker_model_unless_the_exact_one_is_asked_for(monkeypatch):
    monkeypatch.setitem(MODELS, "rf", Forest(trees=50))
    contents = contents_of(*study(sites=120))
    quick, exact = (
        audited(contents, models=("svm", "rf"), permutations=9, exact=each)
        for each in (False, True)
    )
    assert "each from at most 1,000 spectra" in quick.model_texts["rf"]
    assert "The study is large, so Forest is" in " ".join(quick.notes)
    assert "Shuffled folds and the batch probe take a random forest (40" in " ".join(quick.notes)
    assert exact.model_texts["rf"] == Forest(trees=50).described
    assert "forest" not in " ".join(exact.notes)

    model = train(contents, Settings(roles=Roles(target="strain"), models=("rf",)), Progress())
    assert "The study is large" in " ".join(model.about.notes)
    assert model.about.held_out.pooled_mcc == quick.cell("held_out", "rf").pooled_mcc


def test_a_large_comparison_names_its_quicker_lassos(monkeypatch):
    monkeypatch.setattr("ramanplate.engine.models.linear._MOST_WORK", 100)
    monkeypatch.setattr("ramanplate.engine.models.linear._QUICK_SPECTRA", 30)
    monkeypatch.setattr("ramanplate.engine.bands.comparing.processes", threads)
    settings, pair = Settings(roles=Roles(target="strain")), Pair(classes=("s0", "s1"))
    found = compare(contents_of(*study()), settings, pair, Progress())
    assert "on up to 30 spectra" in found.outcomes["lasso"].quicker
    assert not found.outcomes["pca_lda"].quicker
    assert "The study is large, so Lasso is" in " ".join(found.notes)


def test_a_hasty_path_is_shorter_and_chooses_the_same_model():
    case = generated(600, 400, 4)
    full, hasty = (tune(*case, Progress(), hasty=each) for each in (False, True))
    assert len(hasty.lambdas) < len(full.lambdas)
    assert hasty.chosen == full.chosen > 0
    assert np.allclose(hasty.solutions[hasty.chosen][0], full.solutions[full.chosen][0])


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
