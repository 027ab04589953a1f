"""What a new user expects to happen next."""

from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from ramanplate.engine.data.plan import Design, Layout, Method, Well
from ramanplate.engine.demo import open_demo
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import SetDesign, SetRoles
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.roles import Roles
from ramanplate.gui.acquire.instrument_dialog import InstrumentDialog
from ramanplate.gui.importing.dialog import ImportDialog
from support.rigs import FAST
from support.spectra import project_of, study, write_columns, write_wide


def test_a_model_of_the_demo_knows_its_strains_on_a_newly_measured_plate(user, tmp_path):
    wells = {
        "A1": Well(labels={"strain": "Sc-wt", "species": "S. cerevisiae"}),
        "A2": Well(labels={"strain": "Sp-wt", "species": "S. pombe"}),
    }
    design = Design(plates=(Layout(name="4", wells=wells),), method=Method(grid_rows=1))
    with open_demo(tmp_path / "demo.h5", 0, Progress()) as project:
        project.record(SetDesign(design=design))
        project.record(SetRoles(roles=Roles(target="species", batch="plate")))
    user.open(project.path)
    space, station = user.workspace, user.window.station
    user.step("Predict")
    user.press("Train and save…")
    user.choose_file(tmp_path / "model.h5")
    user.until(lambda: space.predictor.predictions)
    station.connect_to(FAST)
    user.step("Acquire")
    assert "only 1 plate" not in space.acquire.about.text()
    user.start_run()
    user.until(lambda: space.acquire.main.text() == "Go on to Review")
    assert "It is finished" in space.acquire.about.text()
    user.step("Predict")
    table = space.results.pages["Predictions"].view.table
    assert table.isVisible()
    assert table.source.frame[["plate", "well", "check"]].to_numpy().tolist()[:2] == [
        ["4", "A1", "right"],
        ["4", "A2", "right"],
    ]


def test_a_batch_can_be_left_out_of_training_and_the_model_comes_back(opened, tmp_path):
    opened.step("Predict")
    opened.pick(opened.workspace.predict.leave_out, "plate p3")
    opened.press("Train and save…")
    opened.choose_file(tmp_path / "model.h5")
    opened.until(lambda: opened.workspace.predictor.predictions)
    opened.shortcut("Ctrl+W")
    opened.open(tmp_path / "study.h5")
    opened.step("Predict")
    space = opened.workspace
    assert "model.h5" in space.predict.in_use.text()
    frame = space.results.pages["Predictions"].view.table.source.frame
    assert frame["check"].tolist() == ["right"] * 3 + ["trained on it"] * 6
    assert space.plate_map.wells.sheet.name == "p3"


def test_an_import_can_start_a_new_project_and_names_what_lacks_labels(opened, tmp_path):
    write_columns(tmp_path / "in" / "other" / "one.csv", study(2)[0][0])
    write_wide(tmp_path / "in" / "table.csv", *study(1))
    opened.shortcut("Ctrl+I")
    dialog = opened.showing(ImportDialog)
    assert dialog.destination.question.text() == 'Are these of the same study as "study"?'
    dialog.add_paths([tmp_path / "in"])
    opened.until(lambda: dialog.plan)
    assert "No strain, plate, well yet for up to 1 of them, in other" in dialog.summary.text()
    opened.press("No, start a new project")
    opened.type(dialog.destination.path, tmp_path / "new.h5")
    opened.press("Import")
    opened.settle()
    assert [len(read_project(tmp_path / n).labels) for n in ("study.h5", "new.h5")] == [72, 73]


def test_a_changed_instrument_setting_is_not_dropped_on_closing(user):
    station = user.window.station
    station.connect_to(FAST)
    user.until(lambda: station.instrument)
    user.menu("Instrument", "Set up and connect…")
    user.type(user.showing(InstrumentDialog).forms["Simulator"].fields["speed"], 30, enter=True)
    user.press("Close")
    user.showing(QMessageBox)
    user.press("Yes")
    user.until(lambda: station.instrument)
    assert station.instrument.setup.speed == 30


def test_the_report_holds_what_is_ticked_but_always_lists_every_audit(opened, tmp_path):
    opened.quick_audit()
    opened.pick(opened.workspace.analyse.roles.target, "well")
    opened.quick_audit()
    opened.step("Report")
    listed = opened.workspace.report.contents
    listed.setCurrentRow(1)
    opened.qtbot.keyClick(listed, Qt.Key.Key_Space)
    opened.press("Save as PDF…")
    opened.choose_file(tmp_path / "r.pdf")
    opened.settle()
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)
    assert "Can strain be told apart" in text
    assert "Can well be" not in text
    assert "well" in text.partition("Every audit of this project")[2]


def test_closing_while_a_project_is_still_being_shown_lets_it_go(user, tmp_path):
    path = project_of(tmp_path / "p.h5", *study())
    user.window.open_project(path)
    while user.window.jobs.is_running("open"):
        QApplication.processEvents()
    assert user.workspace is None
    user.window.close()
    with Project(path) as project:
        assert len(project.contents.labels) == 72
