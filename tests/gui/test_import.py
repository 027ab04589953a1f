import numpy as np
import pytest

from ramanplate.engine.bundled import STANDARD_BANDS
from ramanplate.gui.dialogs.importing import ImportDialog
from support import DATA, SHIFT, cells, needs_data, peak, write_columns


def begin(user, folder, project):
    user.press("Import spectra…")
    user.press("Choose a folder…")
    user.choose_file(folder)
    dialog = user.showing(ImportDialog)
    user.type(dialog.project, project)
    user.until(lambda: dialog.plan)
    return dialog


def make_label(user, dialog, name, *parts):
    for part in parts:
        user.click(dialog.names.parts[part])
    user.type(dialog.names.name, name, enter=True)


def finish(user, dialog):
    user.until(lambda: not dialog.jobs.busy)
    user.press("Import")
    user.settle()


@needs_data
def test_real_algae_are_labelled_by_clicks_and_reach_an_audit(user, tmp_path):
    dialog = begin(user, DATA / "algae", tmp_path / "p.h5")
    make_label(user, dialog, "strain", 0, 1)
    make_label(user, dialog, "medium", 2)
    make_label(user, dialog, "instrument", -1)
    user.pick(dialog.names.folder, "renishaw")
    make_label(user, dialog, "strain", 3, 4)
    make_label(user, dialog, "medium", 5)
    finish(user, dialog)
    labels = user.document.labels
    assert len(labels) == 77
    assert {name: set(labels[name]) for name in labels} == {
        "strain": {"CC-124", "CC-125", "CC-1373"},
        "medium": {"MN", "TAP"},
        "instrument": {"horiba", "renishaw"},
    }
    user.step("Analyse")
    user.pick(user.workspace.analyse.batch, "instrument")
    assert user.quick_audit().analysis.cell("held_out").pooled_mcc is not None


def test_a_standard_is_marked_a_table_joined_and_a_match_corrected(user, tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "in"
    bands = STANDARD_BANDS["polystyrene"]
    standard = sum(2000 * peak(band - 6, 9) for band in bands) + rng.normal(0, 5, len(SHIFT))
    for name, values in (("a", cells(1, rng)[0]), ("b", cells(1, rng)[0]), ("ps", standard)):
        write_columns(folder / f"{name}.csv", values)
    (tmp_path / "samples.csv").write_text("file,strain\na,wt\nb,ko\n")
    dialog = begin(user, folder, tmp_path / "p.h5")
    user.cell(dialog.table, 2, 0)
    user.pick(dialog.role, "Standard: cyclohexane")
    user.until(lambda: "does not look like cyclohexane" in dialog.summary.text())
    user.pick(dialog.role, "Standard: polystyrene")
    user.press("Sample table…")
    user.choose_file(tmp_path / "samples.csv")
    finish(user, dialog)
    assert user.document.labels["strain"].tolist() == ["wt", "ko"]

    def first_shift():
        user.settle()
        return user.document.processed.at("calibrate").shift[0]

    user.step("Review")
    user.results("Calibration")
    tab = user.workspace.results.pages["Calibration"].view
    assert first_shift() == pytest.approx(SHIFT[0] + 6, abs=0.3)
    user.cell(tab.bands, 2, 0)
    user.click(tab.plot.viewport(), user.at(tab.plot, (1150, 1000)))
    user.until(lambda: "match for 1001.4 is off" in tab.headline.text())
    user.press("Leave the band out")
    assert first_shift() == pytest.approx(SHIFT[0] + 6, abs=0.3)
    assert tab.standards.source.frame["matched"].tolist() == ["7 of 11"]
    user.press("Use this standard")
    assert first_shift() == SHIFT[0]
