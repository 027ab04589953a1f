from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.svm import SVC
from statsmodels.formula.api import ols

from ramanplate.engine.base import parallel
from ramanplate.engine.models.svm import FoldKernels, Svm
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation import evidence, permutation
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.arrangements import Arrangements, replicates_needed, smallest_p
from ramanplate.engine.validation.evidence import confused_shares
from ramanplate.engine.validation.study import make_study
from support.spectra import (
    DATA,
    SHIFT,
    audited,
    cells,
    contents_of,
    imported,
    needs_data,
    peak,
    study,
)
from support.studies import DESIGNS, PLAIN, crossed, simulated, verdict_of


@pytest.mark.parametrize(
    ("counts", "least", "needed"),
    [
        ([[1, 1]] * 3, 1 / 4, 3),
        ([[1, 1]] * 6, 1 / 32, 0),
        ([[1, 1, 1]] * 2, 1 / 6, 1),
        ([[3, 3]] * 2, 2 / 400, 0),
        ([[1, 0], [0, 1]] * 3, 2 / 20, 1),
        ([[2, 1]] * 2, 1 / 9, 1),
    ],
)
def test_the_smallest_p_and_the_replicates_needed_equal_a_count_by_hand(counts, least, needed):
    assert (smallest_p(counts), replicates_needed(counts)) == (pytest.approx(least), needed)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=7))
def test_every_arrangement_comes_once_and_keeps_units_whole(units):
    classes, batches = np.repeat(units, 2, axis=0).T
    arrangements = Arrangements(classes, batches, np.arange(len(classes)) // 2)
    every = [tuple(each) for each in arrangements.every()]
    assert len(every) == len(set(every)) == arrangements.total
    assert {tuple(classes), tuple(arrangements.random(np.random.default_rng(0)))} <= set(every)
    for each, batch in product(map(np.array, every), set(batches)):
        real, moved = classes[batches == batch], each[batches == batch]
        assert (moved[::2] == moved[1::2]).all()
        assert sorted(moved) == sorted(real) or len(set(moved)) == len(set(real)) == 1


def test_p_equals_that_of_a_plain_script_over_all_arrangements():
    intensity, labels = simulated(crossed(3, range(3)), 5, 0.3)
    scores = []
    for orders in product([(0, 1, 2)], *[list(permutations(range(3)))] * 2):
        classes = np.repeat(np.concatenate(orders), 4)
        model, folds = SVC(C=100, class_weight="balanced"), LeaveOneGroupOut()
        called = cross_val_predict(model, intensity, classes, groups=labels["plate"], cv=folds)
        scores.append(matthews_corrcoef(classes, called))
    test = verdict_of(intensity, labels, 999).test
    assert test.exact
    assert test.observed == pytest.approx(scores[0])
    assert test.p == pytest.approx(np.mean(np.array(scores) >= scores[0] - 1e-9))
    assert test.smallest_p < test.p < 1


def test_without_a_signal_few_studies_generalise_and_with_a_strong_one_most_do():
    def rate(effect, seeds):
        studies = (
            simulated(d, (n, s), effect) for n, d in enumerate(DESIGNS.values()) for s in seeds
        )
        return np.mean([verdict_of(*each, 39).code == "generalises" for each in studies])

    assert rate(0, range(10)) <= 7 / 60  # At 5%, more than 7 of 60 has a chance of 1 in 100.
    assert rate(1.5, range(1)) >= 5 / 6


def test_each_code_comes_with_its_sentence():
    thin = verdict_of(*simulated(crossed(2, range(3)), 0, 2))
    assert (thin.code, thin.test.p) == ("too_few_replicates", 0.25)
    assert "3 more replicates" in thin.text
    assert verdict_of(*simulated(crossed(4, range(4)), 1)).code == "no_evidence"
    good = verdict_of(*simulated(crossed(4, range(4)), 1, 2))
    assert (good.code, good.test.p, good.caveats) == ("generalises", 0.01, ())
    assert "not for new ones" in good.text


def test_classes_that_each_lie_on_one_plate_are_confounded_and_have_no_held_out_score():
    intensity, labels = study()
    analysis = audited(contents_of(intensity, labels | {"plate": labels["strain"]}))
    assert (analysis.verdict.code, analysis.verdict.test) == ("confounded", None)
    assert analysis.cell("held_out").pooled_mcc is None
    assert "MCC" not in analysis.verdict.text


def test_a_fixed_layout_with_a_position_effect_is_named_in_the_sentence():
    intensity, labels = study(classes=4, signal=0)
    column = np.array([int(well[1:]) for well in labels["well"]])
    analysis = audited(contents_of(intensity + np.outer(column, 300 * peak(900, 40)), labels))
    assert analysis.verdict.code == "generalises"
    assert "each strain kept the same wells in every batch, so position" in analysis.verdict.text


def test_run_order_settings_decisions_in_view_and_earlier_analyses_are_caveats():
    intensity, labels = study()
    del labels["well"]
    contents = contents_of(intensity, labels)
    first = audited(contents)
    assert first.verdict.caveats == ()
    contents.origin["time"] = [f"2025-03-04T10:{n // 60:02}:{n % 60:02}" for n in range(72)]
    contents.origin["exposure_ms"] = ["500" if s == "s0" else "900" for s in labels["strain"]]
    contents = Decide.now(np.array([3]), False).apply(contents)
    text = audited(first.as_edit().apply(contents)).verdict.text
    for words in ("place in every run", "s0 had instrument", "class in view", "1 time before"):
        assert words in text


@needs_data
def test_e_coli_has_too_few_replicates_and_media_that_differ_in_axis():
    verdict = audited(imported([DATA / "ecoli"])[1], "medium", "replicate").verdict
    assert verdict.code == "too_few_replicates"
    assert "its own Raman-shift axis" in verdict.text


def test_a_large_study_is_tested_on_means_and_says_so(monkeypatch):
    monkeypatch.setattr(permutation, "_MOST_WORK", 1000)
    verdict = audited(contents_of(*study(classes=4))).verdict
    assert (verdict.test.level, verdict.code) == ("well", "generalises")
    assert "on the mean of each well" in verdict.text


def test_the_verdict_is_the_same_on_one_thread_or_two(monkeypatch):
    verdicts = []
    for count in (1, 2):
        monkeypatch.setattr(parallel, "THREADS", count)
        verdicts.append(verdict_of(*simulated(DESIGNS["several cultures"], 0, 0.3), 199))
    assert verdicts[0] == verdicts[1]


def test_where_the_class_mix_differs_controls_beat_no_correction_and_the_others_decline():
    rng, rows, labels = np.random.default_rng(0), [], {"strain": [], "plate": []}
    kinds = dict(zip(("a", "b", "c", "ref"), rng.lognormal(0, 0.08, (4, 10)), strict=True))
    for plate, mix in enumerate(("aaabc", "abbbc", "abccc", "aabb")):
        day = rng.lognormal(0, 0.25, 10)
        for kind in (*mix, "ref", "ref"):
            rows.append(cells(5, rng, kinds[kind] * day))
            labels["strain"] += [kind] * 5
            labels["plate"] += [str(plate)] * 5
    analysis = audited(
        contents_of(np.vstack(rows), labels),
        corrections=("none", "lmm", "combat", "controls"),
        controls=("strain", "ref"),
    )
    cell = {name: analysis.cell("held_out", "svm", name) for _, name in analysis.methods}
    assert analysis.classes == ("a", "b", "c")
    assert cell["controls"].pooled_mcc > cell["none"].pooled_mcc + 0.3
    assert cell["lmm"].declined
    assert cell["combat"].declined


def test_a_probe_finds_a_nuisance_that_is_there_and_not_one_that_is_absent():
    intensity, labels = study(sites=12, plate_effect=0.01)
    rows = np.arange(len(intensity))
    labels |= {"operator": (rows % 2).astype(str), "mood": (rows // 2 % 2).astype(str)}
    contents = contents_of(intensity + np.outer(rows % 2, 3000 * peak(900, 60, SHIFT)), labels)
    probes = audited(contents, probes=("operator", "mood"), recipe=PLAIN).probes
    assert probes["operator"] > 0.9
    assert abs(probes["mood"]) < 0.3


def test_variance_shares_equal_a_sequential_anova():
    intensity, labels = simulated(DESIGNS["unequal sizes"], 0, 1)
    table = pd.DataFrame(labels).assign(y=intensity[:, 0])
    left = [
        ols(f"y ~ {terms}", table).fit().ssr
        for terms in ("1", "plate", "plate + strain", "culture")
    ]
    batch, kind, unit, noise = -np.diff([*left, 0]) / left[0]
    codes = (pd.factorize(table[name])[0] for name in ("strain", "plate", "culture"))
    shares = evidence.variance_shares(intensity, *codes)[:, 0]
    assert shares == pytest.approx([kind, batch, unit, noise])


def test_the_vote_of_wells_and_the_pairs_equal_a_count_by_hand():
    analysis = audited(contents_of(*study(signal=0.06)), recipe=load_recipe("standard"))
    cell = analysis.cell("held_out")
    votes = [np.bincount(well).argmax() for well in np.reshape(cell.predicted, (9, 8))]
    assert evidence.vote_mcc(analysis, cell) == pytest.approx(
        matthews_corrcoef([0, 1, 2] * 3, votes)
    )
    shares = evidence.confused_shares(np.array([[6, 2, 0], [4, 4, 0], [0, 0, 8]]))
    assert (shares[0, 1], shares[0, 2]) == (0.375, 0)


def test_remembered_contests_give_scikit_learns_predictions():
    intensity = simulated(crossed(4, range(3)), 0, 0.3)[0]
    rng, kernels = np.random.default_rng(0), FoldKernels(intensity[:32], intensity[32:])
    drawn = [np.repeat([rng.permutation(4) for _ in range(2)], 4) for _ in range(999)]
    kernels.expect(drawn)
    for classes in drawn[:40]:
        plain = SVC(C=100, class_weight="balanced").fit(intensity[:32], classes)
        assert (kernels.predict(classes, 100) == plain.predict(intensity[32:])).all()
    assert 0 < len(kernels._contests) < 40 * 6


def test_a_test_that_learns_from_a_subset_of_units_says_so_and_holds_its_level(monkeypatch):
    monkeypatch.setattr(permutation, "_MOST_WORK", 0)
    monkeypatch.setattr(permutation, "_MOST_UNIT_WORK", 3 * 10**2)
    design = [(plate, kind, 1, 1) for plate in range(3) for kind in (0, 1) * 6]
    found = verdict_of(*simulated(design, 0, effect=2))
    assert found.code == "generalises"
    assert "on the mean of each unit, learning from 10 at a time" in found.text
    codes = [verdict_of(*simulated(design, seed), 19).code for seed in range(40)]
    assert codes.count("generalises") <= 5  # At 5%, more has a chance of 1.4%.


def test_a_pair_is_the_mean_of_its_two_cells_in_the_confusion_matrix():
    shares = confused_shares(np.array([[1, 0, 9, 0], [0, 1, 9, 0], [0, 0, 10, 0], [4, 0, 0, 16]]))
    assert shares[0].tolist() == pytest.approx([np.nan, 0, 0.45, 0.1], nan_ok=True)


def test_the_svms_shortcut_gives_what_any_learner_gets():
    class SameSvm(Svm):
        """Not the very class, so it is cross-validated as any other learner is."""

    contents = contents_of(*study(signal=0.05, sites=3))
    settings = Settings(roles=Roles(target="strain"), permutations=29)
    made = make_study(contents, settings, Progress())
    quick, plain = (
        permutation.permutation_test(made, each, Progress()) for each in (Svm(), SameSvm())
    )
    assert quick == plain
    assert len(set(plain.null)) > 5
