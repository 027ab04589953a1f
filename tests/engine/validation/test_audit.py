import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.svm import SVC

from ramanplate.engine.base import parallel
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.models import MODELS, model, svm
from ramanplate.engine.models.forest import Forest
from ramanplate.engine.models.metrics import mcc
from ramanplate.engine.models.model import Lesson
from ramanplate.engine.models.svm import Svm
from ramanplate.engine.models.target import Classes
from ramanplate.engine.models.tuning import Groups
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.engine.project.edits import Decide, SetRecipe
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation import cross_validation, provenance, sentences, splits
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import run_audit
from ramanplate.engine.validation.audit_result import Analysis
from ramanplate.engine.validation.fingerprint import is_out_of_date
from support.spectra import (
    audited,
    cells,
    contents_of,
    labelled,
    peak,
    processed,
    project_of,
    study,
)

ALL_CORRECTIONS = ("none", "lmm", "combat")


def subset(intensity, labels, keep):
    keep = [keep(*row) for row in zip(labels["strain"], labels["plate"], strict=True)]
    return contents_of(intensity[keep], {n: np.array(v)[keep].tolist() for n, v in labels.items()})


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40))
def test_mcc_equals_scikit_learn_and_is_none_for_one_class(pairs):
    true, predicted = np.array(pairs).T
    expected = pytest.approx(matthews_corrcoef(true, predicted)) if len(set(true)) > 1 else None
    assert mcc(true, predicted) == expected


@pytest.mark.parametrize("at_a_time", [8000, 10])
def test_held_out_predictions_equal_a_plain_scikit_learn_script(monkeypatch, at_a_time):
    monkeypatch.setattr(svm, "_SCORED_AT_A_TIME", at_a_time)
    intensity, labels = study(signal=0.06)
    contents = contents_of(intensity, labels)
    analysis = audited(contents)
    expected = cross_val_predict(
        SVC(C=100, class_weight="balanced"),
        processed(contents).spectra.intensity,
        labels["strain"],
        groups=labels["plate"],
        cv=LeaveOneGroupOut(),
    )
    cell = analysis.cell("held_out")
    assert [analysis.classes[number] for number in cell.predicted] == list(expected)
    assert cell.pooled_mcc == pytest.approx(matthews_corrcoef(labels["strain"], expected))
    assert 0.1 < cell.pooled_mcc < 0.95


def test_the_forest_is_scikit_learns_even_on_tiny_values():
    intensity, labels = study(signal=0.06)
    classes = np.array(labels["strain"])
    plain = RandomForestClassifier(30, class_weight="balanced", random_state=4)
    plain.fit(intensity[::2], classes[::2])
    tiny = intensity * 2.0**-40
    ours = Forest(trees=30).fit(Lesson.ungrouped(tiny[::2], Classes(classes[::2]), 4))
    assert list(ours.predict(tiny)) == list(plain.predict(intensity))
    assert np.allclose(ours.importances, plain.feature_importances_)


@pytest.mark.parametrize("change", ["labels", "spectra"])
def test_nothing_of_the_held_out_batch_reaches_what_is_fitted(monkeypatch, change):
    """Through the whole audit, from raw spectra: every fit without plate 3 must stay as it was."""
    monkeypatch.setitem(MODELS, "rf", Forest(trees=10))
    monkeypatch.setattr(Forest, "needs_processes", False)
    monkeypatch.setattr(parallel, "THREADS", 1)
    intensity, labels = study(signal=0.08)
    probe, real_fit = (
        processed(contents_of(intensity, labels)).spectra.intensity,
        cross_validation.fit,
    )

    def fits(intensity, labels):
        found = []

        def spy(learner, lesson, rows, correction):
            fitted, corrector = real_fit(learner, lesson, rows, correction)
            if set(lesson.batches[rows]) == {0, 1}:
                moved = corrector.transform(probe, np.full(len(probe), 9)) if corrector else probe
                given = lesson.take(rows)
                found.append([given.intensity, given.classes, moved, fitted.predict(moved)])
            return fitted, corrector

        monkeypatch.setattr(cross_validation, "fit", spy)
        audited(contents_of(intensity, labels), models=("svm", "rf"), corrections=ALL_CORRECTIONS)
        return found

    before, rng = fits(intensity, labels), np.random.default_rng(0)
    if change == "labels":
        labels = labels | {
            "strain": labels["strain"][:48] + list(rng.permutation(labels["strain"][48:]))
        }
    else:
        intensity = np.vstack([intensity[:48], 9 * cells(24, rng, rng.lognormal(0, 1, 10))])
    after = fits(intensity, labels)
    assert len(before) == len(after) == 6
    for old, new in zip(before, after, strict=True):
        for a, b in zip(old, new, strict=True):
            assert np.allclose(a, b, rtol=0, atol=1e-14)


def test_with_no_signal_held_out_averages_zero_while_shuffled_folds_flatter():
    analyses = [
        audited(
            contents_of(*study(seed, 4, signal=0, well_effect=0.1)), corrections=ALL_CORRECTIONS
        )
        for seed in range(30)
    ]
    for correction in ALL_CORRECTIONS:
        held_out, shuffled = (
            np.mean([each.cell(scheme, "svm", correction).pooled_mcc for each in analyses])
            for scheme in ("held_out", "shuffled")
        )
        assert abs(held_out) < 0.08
        assert shuffled > 0.5


def test_the_whole_grid_is_scored_and_the_forest_finds_the_band_that_differs(monkeypatch):
    monkeypatch.setitem(MODELS, "rf", Forest(trees=60))
    intensity, labels = study(classes=2, signal=0)
    marked = np.array(labels["strain"]) == "s1"
    intensity[marked] += 300 * peak(1550)
    analysis = audited(contents_of(intensity, labels), models=("rf",), corrections=ALL_CORRECTIONS)
    assert [(c.model, c.correction) for c in analysis.cells[:3]] == [("svm", "none")] * 3
    assert len(analysis.cells) == 12
    forest = analysis.cell("held_out", "rf")
    assert forest.folds == (1, 1, 1)
    assert analysis.shift[np.argmax(forest.importances)] == pytest.approx(1550, abs=20)


def test_correcting_the_whole_set_is_marked_and_only_on_request():
    contents = contents_of(*study())
    inside = audited(contents, corrections=("none", "lmm"))
    whole = audited(contents, corrections=("none", "lmm"), as_published=True)
    assert not any(cell.descriptive for cell in inside.cells)
    assert [cell.descriptive for cell in whole.cells] == [False] * 3 + [True] * 3
    assert "Descriptive" in sentences.remarks(whole)[-1]


def test_the_same_seed_gives_the_same_numbers_on_any_number_of_threads(monkeypatch):
    contents = contents_of(*study(signal=0.02))
    first = audited(contents, seed=5).cells
    monkeypatch.setattr(parallel, "THREADS", 1)
    assert audited(contents, seed=5).cells == first
    assert audited(contents, seed=6).cells != first


def test_many_batches_make_ten_even_folds_of_whole_batches():
    batches = np.repeat(np.arange(37), np.arange(37) % 7 + 1)
    made = splits.held_out(batches, 0)
    assert len(made) == 10
    assert sorted(np.concatenate([fold.test for fold in made])) == list(range(len(batches)))
    assert all(set(batches[fold.train]).isdisjoint(batches[fold.test]) for fold in made)
    assert np.ptp([len(fold.test) for fold in made]) <= 1
    probed = splits.batch_probe(np.arange(len(batches)) % 2, batches)
    assert set(batches[np.concatenate([fold.test for fold in probed])] % 7) == {5, 6}


def test_one_class_is_refused():
    with pytest.raises(UserError, match=r"only one class.*strain = s0"):
        audited(contents_of(*study(classes=1)))


@pytest.mark.parametrize(
    ("keep", "reason"),
    [
        (lambda strain, plate: plate == "p1", "only one batch"),
        (lambda strain, plate: int(strain[1]) + 1 == int(plate[1]), "strain is tied to plate"),
    ],
)
def test_with_nothing_to_hold_out_there_is_no_held_out_score(keep, reason):
    analysis = audited(subset(*study(), keep))
    assert analysis.cell("held_out").pooled_mcc is None
    assert reason in sentences.headline(analysis)
    assert "no evidence" in sentences.explanation(analysis)


def test_a_class_missing_from_a_fold_is_named_and_corrections_decline():
    contents = subset(*study(classes=2), lambda strain, plate: (strain, plate) != ("s1", "p3"))
    analysis = audited(contents, corrections=ALL_CORRECTIONS)
    assert analysis.cell("held_out").folds == (1, 1, None)
    assert "Missing from the fold of plate p3: s1" in analysis.notes[0]
    assert "real differences" in analysis.cell("held_out", "svm", "combat").declined


def test_spectra_that_cannot_be_scored_are_counted_and_left_out():
    intensity, labels = study()
    labels["strain"][0] = labels["plate"][1] = ""
    intensity[70] = intensity[20]
    contents = subset(intensity, labels, lambda strain, plate: strain != "s1" or plate == "p1")
    analysis = audited(contents, recipe=load_recipe("none"))
    assert analysis.classes == ("s0", "s2")
    assert "strain s1 could not be tested" in analysis.verdict.text
    assert analysis.notes == (
        "Left out: 1 spectrum with no strain. In plate p1: table.csv no. 1 (well A1).",
        "Left out: 1 spectrum with no plate. They are: table.csv no. 2 (well A1).",
        "Left out: 8 spectra of s1, found in one plate only. In plate p1: table.csv no. 9-16 "
        "(well A2).",
        "Left out: 1 spectrum copied exactly from another plate. In plate p3: table.csv no. 55 "
        "(well A3).",
    )


def test_a_batch_typed_in_two_letter_cases_is_held_out_whole():
    intensity, labels = study()
    labels["plate"][:24:2] = ["P1"] * 12
    analysis = audited(contents_of(intensity, labels))
    assert len(analysis.cell("held_out").folds) == 3


def test_every_spectrum_rejected_says_by_which_rule():
    intensity, labels = study()
    with pytest.raises(UserError, match=r"Every spectrum was rejected \(72 dim\)"):
        audited(contents_of(intensity / 100, labels), recipe=load_recipe("yeast-plates"))


def test_a_result_goes_out_of_date_only_when_its_inputs_change():
    contents, one = contents_of(*study()), np.array([0])
    analysis = audited(contents)
    assert not is_out_of_date(analysis, labelled("note", "x", one).apply(contents))
    for edit in (
        labelled("strain", "s1", one),
        Decide.now(one, False),
        SetRecipe(recipe=load_recipe("none")),
    ):
        assert is_out_of_date(analysis, edit.apply(contents))
        assert not is_out_of_date(analysis, edit.inverse(contents).apply(edit.apply(contents)))


def test_a_cancelled_audit_keeps_the_scores_that_were_seen(tmp_path):
    path, progress = project_of(tmp_path / "p.h5", *study()), Progress()
    with Project(path) as project, pytest.raises(Cancelled):
        run_audit(
            project, Settings(roles=Roles(target="strain")), progress, lambda _: progress.cancel()
        )
    (stored,) = Analysis.all_in(read_project(path))
    assert (len(stored.cells), stored.complete) == (1, False)


def test_a_subset_is_even_over_units_keeps_rare_classes_and_is_named(monkeypatch):
    for module in (model, provenance):
        monkeypatch.setattr(module, "MOST_LEARNED", 12)
    units = np.repeat([0, 1, 2], [50, 10, 2])
    lesson = model.Lesson(np.zeros((62, 1)), Classes(units), Groups(units * 0, units), units * 0)
    assert np.bincount(units[lesson.affordable(np.arange(62), 12)]).tolist() == [5, 5, 2]
    lesson = model.Lesson.ungrouped(np.zeros((62, 1)), Classes(units))
    assert np.bincount(units[lesson.affordable(np.arange(62), 12)]).tolist() == [5, 5, 2]

    learned, fit = [], Svm.fit
    monkeypatch.setattr(Svm, "fit", lambda s, on: learned.append(len(on.classes)) or fit(s, on))
    analysis = audited(contents_of(*study()))
    assert set(learned) == {12}
    assert min(analysis.cell("held_out").predicted) == 0
    assert any("random subset" in note for note in analysis.notes)
