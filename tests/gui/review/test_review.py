import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.gui.review.values_dialog import ValuesDialog
from support.spectra import cells, peak, project_of, study

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def review(user, tmp_path):
    """Spectrum 5 is empty, and 40 is contaminated."""
    intensity, labels = study()
    intensity[5] = cells(1, np.random.default_rng(0), heights=0)
    intensity[40] += 3000 * peak(1600, 30)
    user.open(project_of(tmp_path / "study.h5", intensity, labels))
    user.step("Review")
    return user


def type_in(user, table, text):
    user.qtbot.keyClick(table, Qt.Key.Key_F2)
    user.type(table.findChildren(QLineEdit)[-1], text, enter=True)
    user.qtbot.wait(20)
    user.settle()


def test_a_rejected_spectrum_is_traced_to_its_place_in_its_file(review):
    space = review.workspace
    table = space.results.pages["Quality"].view.table
    review.cell(table, 60, 0)
    (key,), order = review.document.selection, table.source.frame.index.tolist()
    assert "no. " not in space.spectrum.caption.text()
    review.press("Hide classes and file names")
    review.settle()
    assert table.source.frame.index.tolist() == order
    (row,) = table.selectionModel().selectedRows()
    assert row.row() == 60
    assert table.viewport().rect().intersects(table.visualRect(row))
    assert space.spectrum.caption.text().endswith(f"table.csv, no. {key + 1} of its 72")
    at = table.source.frame.columns.get_loc("signal")
    texts = [table.source.index(row, at).data() for row in range(72)]
    assert len({len(text.partition(".")[2]) for text in texts}) == 1


def test_triage_by_keys_is_blind_worst_first_logged_and_outlives_a_recipe(review, tmp_path):
    document, space = review.document, review.workspace
    assert "strain" not in space.results.pages["Quality"].view.table.source.frame
    assert space.plate_map.colour_by.currentText() == "Share kept"
    assert space.plate_map.colour_by.findText("strain") == -1
    review.shortcut("N")
    first = document.selection[0]
    review.shortcut("K")
    assert {first, *document.selection} == {5, 40}
    review.shortcut("N")
    (third,) = document.selection
    review.shortcut("2")
    review.shortcut("Ctrl+Z")
    assert (document.selection.tolist(), document.excluded[third]) == ([third], "")
    review.shortcut("3")
    review.pick(space.review.recipe, "yeast paper, by its text")
    review.settle()
    assert document.excluded[[first, third]].tolist() == ["", "rejected"]
    review.press("Export the log…")
    review.choose_file(tmp_path / "log.csv")
    log = pd.read_csv(tmp_path / "log.csv", keep_default_na=False)
    assert log["decision"].tolist() == ["keep", "reject", "left to the rules", "reject"]
    assert log["reason"].tolist() == ["", "contaminated", "", "cosmic ray"]
    assert (log["class hidden"][0], log["by undo"][2]) == ("yes", "yes")
    review.press("Hide classes and file names")
    assert "strain" in space.results.pages["Quality"].view.table.source.frame
    analysis = review.quick_audit().analysis
    assert "1 spectrum kept or rejected by hand" in " ".join(analysis.notes)
    assert "class in view" not in analysis.verdict.text


def test_thresholds_are_dragged_and_dots_lassoed(review):
    plots, document = review.workspace.results.pages["Quality"].view.thresholds, review.document
    top = np.log10(document.processed.scores["outlier"].max())
    review.drag(
        plots.distance, (60, top + 0.03), (75, top + 0.03), (75, top - 0.1), (60, top - 0.1)
    )
    assert document.selection.tolist() == [40]
    review.drag(plots.distance, (20, np.log10(2.5)), (20, top), (20, top + 0.03))
    assert (document.excluded[40], document.contents.recipe.name) == ("", "standard, edited")
    middle = np.log10(document.processed.scores["dim"].median())
    review.drag(plots.signal, (np.log10(2), 3), (1, 3), (middle, 3))
    assert 25 < (document.excluded == "dim").sum() < 47
    review.shortcut("Ctrl+Z")
    assert (document.excluded == "dim").sum() == 1


def test_a_line_through_the_curves_selects_for_a_bulk_decision(review):
    pane = review.workspace.spectrum
    review.tab(review.workspace.plate_map.plates, "p2")
    review.tile(0, 2)
    review.press("Line")
    height = review.document.processed.spectra.between(1595, 1605).intensity[40].max()
    review.drag(pane.plot, (1500, 0.6 * height), (1600, 0.6 * height), (1640, 0.6 * height))
    assert review.document.selection.tolist() == [40]


def test_losses_lead_to_the_spectra(review):
    review.results("Losses")
    review.cell(review.workspace.results.pages["Losses"].view.table, 0, 0)
    assert review.document.selection.tolist() == [5, 40]


def test_explore_before_and_after_correction_and_a_band_on_the_map(review):
    tab, space = review.workspace.results.pages["Explore"].view, review.workspace
    review.results("Explore")

    def plate_gap():
        scores = pd.DataFrame(tab.components.scores, tab.kept.ids)
        return scores.groupby(review.document.labels["plate"]).mean().std().max()

    before = plate_gap()
    review.pick(tab.correction, "After mixed model")
    review.settle()
    assert plate_gap() < 0.6 * before
    review.pick(tab.colour_by, "plate")
    review.pick(tab.curves, "Loadings")
    assert space.plate_map.colour_by.currentText() == "plate"
    review.click(tab.scores.viewport(), review.at(tab.scores, tab.scores.places[7]))
    assert review.document.selection.tolist() == [tab.kept.ids[7]]


def test_the_recipe_is_edited_previewed_saved_and_loaded(review, tmp_path):
    tab, document = review.workspace.results.pages["Recipe"].view, review.document

    def step(row, at=None):
        review.click(
            tab.steps.viewport(), at or tab.steps.visualItemRect(tab.steps.item(row)).center()
        )
        review.settle()

    review.press("Edit")
    step(5)
    level = tab.preview.shown[0].intensity.mean()
    review.drag(tab.preview.before, (400, level), (500, level), (600, level))
    assert document.processed.spectra.shift[0] == pytest.approx(600, abs=12)
    review.type(tab.form.fields["low"], 3200, enter=True)
    assert "must start below its end" in tab.form.problem.text()
    review.type(tab.form.fields["high"], 3000, enter=True)
    review.type(tab.form.fields["low"], 2500, enter=True)
    review.settle()
    assert "leaves too little" in tab.problem.text()
    assert tab.steps.item(5).text().startswith("⚠")
    review.qtbot.keyClick(tab.steps, Qt.Key.Key_Space)
    review.qtbot.wait(20)
    review.settle()
    assert (document.problem, document.contents.recipe.steps[5].enabled) == ("", False)
    step(8)
    review.press("Remove")
    next(action for action in tab.catalogue.actions() if "arPLS" in action.text()).trigger()
    review.press("↑")
    review.settle()
    assert [each.step for each in document.processed.recipe.steps[8:10]] == ["arpls", "area"]
    assert "Orange: what is subtracted" in tab.preview.caption.text()
    review.press("Save…")
    review.choose_file(tmp_path / "mine.toml")
    saved = document.contents.recipe.steps
    assert load_recipe(str(tmp_path / "mine.toml")).steps == saved
    review.pick(review.workspace.review.recipe, "none")
    review.settle()
    assert "No steps" in tab.about.text()
    review.press("Load…")
    review.choose_file(tmp_path / "mine.toml")
    assert document.contents.recipe.steps == saved


def test_labels_are_typed_filled_pasted_filtered_and_undone(review):
    tab, document = review.workspace.results.pages["Labels"].view, review.document
    review.results("Labels")
    review.type(tab.name, "note", enter=True)
    review.cell(tab.table, 0, 3)
    type_in(review, tab.table, "<b>kr</b>")
    review.cell(tab.table, 0, 3)
    review.cell(tab.table, 2, 3, SHIFT)
    review.press("Fill down")
    assert document.labels["note"][:4].tolist() == ["<b>kr</b>"] * 3 + [""]
    review.type(tab.filter, "P2 s1")
    assert tab.table.source.frame.index.tolist() == list(range(32, 40))
    QApplication.clipboard().setText("b07\tx\nB8\ty\n")
    review.cell(tab.table, 1, 2)
    review.shortcut("Ctrl+V")
    assert document.labels.loc[[33, 34], ["well", "note"]].to_numpy().tolist() == [
        ["B7", "x"],
        ["B8", "y"],
    ]
    review.type(tab.name, "remark")
    review.cell(tab.table, 0, 3)
    review.press("Rename label")
    assert list(document.labels) == ["strain", "plate", "well", "remark"]
    for _ in range(4):
        tab.table.setFocus()
        review.shortcut("Ctrl+Z")
    assert document.labels.to_dict("list") == study()[1]


@pytest.mark.parametrize("into", ["strain", "species"])
def test_values_are_merged_or_a_label_derived(review, into):
    review.document.set_colours("strain", {"s1": "#123456"})
    review.results("Labels")
    review.press("Rename, merge or derive values…")
    dialog = review.showing(ValuesDialog)
    review.cell(dialog.table, 0, 2)
    review.cell(dialog.table, 1, 2, SHIFT)
    type_in(review, dialog.table, "yeast")
    review.type(dialog.into, into)
    review.press("Apply")
    assert review.document.labels[into].value_counts().to_dict() == {"yeast": 48, "s2": 24}
    assert review.document.labels["strain"].nunique() == (2 if into == "strain" else 3)
    assert review.document.colours("strain")["yeast" if into == "strain" else "s1"] == "#123456"
