"""The window keeps the user's files and labels unless it is asked by name."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from ramanplate.engine.project.edits import SetLabel
from ramanplate.gui.importing.dialog import ImportDialog
from support.spectra import study, write_wide

INTENSITY, LABELS = study(sites=2)
BEFORE = pd.DataFrame(LABELS)


@pytest.fixture
def imported(user, run, tmp_path):
    """Of "exposure 0.5s.csv", which is itself an export."""
    run("import", tmp_path / "first.h5", write_wide(tmp_path / "first.csv", INTENSITY, LABELS))
    run("export", tmp_path / "first.h5", tmp_path / "exposure 0.5s.csv", "--stage", "raw")
    run("import", tmp_path / "exposure 0.5s.h5", tmp_path / "exposure 0.5s.csv")
    user.open(tmp_path / "exposure 0.5s.h5")
    return user


@pytest.fixture
def tab(imported):
    imported.step("Review")
    imported.results("Labels")
    return imported.workspace.results.pages["Labels"].view


def keys(user, table, sequence):
    user.window.activateWindow()
    table.setFocus()
    user.until(table.hasFocus)
    user.qtbot.keySequence(table, sequence)
    user.settle()


def type_over(user, table, text):
    user.qtbot.keyClicks(table, text[0])
    editor = [each for each in table.findChildren(QLineEdit) if each.isVisible()][-1]
    user.qtbot.keyClicks(editor, text[1:])
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.qtbot.wait(20)
    user.settle()


def changed(user):
    """The new text of each cell that is not as it was imported."""
    now = user.document.labels.reindex(columns=BEFORE.columns, fill_value="")
    return {cell: now.at[cell] for cell, differs in (now != BEFORE).stack().items() if differs}


def test_an_export_is_refused_over_a_source_and_gets_its_extension(imported, tmp_path):
    user, source = imported, tmp_path / "exposure 0.5s.csv"
    before = source.read_bytes()
    user.menu("File", "Export spectra…")
    user.press("Export…")
    dialog = user.showing(QFileDialog)
    offered = dialog.findChild(QLineEdit, "fileNameEdit").text()
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt's question blocks the test.
    user.choose_file(source)
    user.settle()
    assert source.read_bytes() == before
    assert "spectra or labels came from" in user.showing(QMessageBox).text()
    assert offered == source.name


def test_changed_labels_are_offered_updated_and_undone(imported, tmp_path):
    user = imported
    user.document.edit("set strain", SetLabel(name="strain", values={0: "mine"}))
    strains = [*LABELS["strain"][:-1], "ko"]
    user.menu("File", "Import spectra…")
    user.press("Choose files…")
    user.choose_file(write_wide(tmp_path / "new.csv", INTENSITY, LABELS | {"strain": strains}))
    dialog = user.showing(ImportDialog)
    user.until(lambda: dialog.plan and not dialog.jobs.busy)
    assert not dialog.confirm.isEnabled()
    assert dialog.updates.table.source.frame["in the files"].tolist() == ["s0", "ko"]
    user.press("Update the labels")
    user.press("Update labels")
    user.settle()
    assert changed(user) == {(0, "strain"): "mine", (17, "strain"): "ko"}
    user.menu("Edit", "Undo update labels")
    assert changed(user) == {(0, "strain"): "mine"}


@pytest.mark.parametrize(
    ("act", "text"), [("type", "x"), ("Del", ""), ("Ctrl+V", "-LPS"), ("Ctrl+D", "A1")]
)
def test_select_all_reaches_one_column_and_only_the_rows_that_show(imported, tab, act, text):
    user = imported
    QApplication.clipboard().setText("'-LPS\n")
    user.type(tab.filter, "p2")
    user.cell(tab.table, 3, 2)
    keys(user, tab.table, "Ctrl+A")
    user.type(tab.filter, "p")  # Rows that were hidden show again, and are not selected.
    selected = user.document.selection.tolist()
    if act == "type":
        type_over(user, tab.table, text)
    else:
        keys(user, tab.table, act)
    rows = [key for key in range(6, 12) if BEFORE["well"][key] != text]
    assert changed(user) == {(key, "well"): text for key in rows}
    assert selected == list(range(6, 12))


def test_a_selection_from_elsewhere_keeps_to_the_column_and_the_filter(imported, tab):
    user = imported
    user.menu("Edit", "Select all")
    keys(user, tab.table, "Del")
    assert changed(user) == {}
    user.type(tab.filter, "s1")
    user.cell(tab.table, 0, 1)
    user.menu("Edit", "Select all")
    type_over(user, tab.table, "p1")  # What the cursor's cell says already.
    assert changed(user) == {(key, "plate"): "p1" for key in (8, 9, 14, 15)}


def test_the_selection_keeps_its_cells_through_filtering_and_sorting(imported, tab):
    user = imported
    user.cell(tab.table, 4, 2)
    user.cell(tab.table, 2, 1, Qt.KeyboardModifier.ControlModifier)
    user.type(tab.filter, "p1")
    tab.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    keys(user, tab.table, "Del")
    assert changed(user) == {(4, "well"): "", (2, "plate"): ""}
    user.press("Delete label")
    assert list(user.document.labels) == ["strain", "well"]
