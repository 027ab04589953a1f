"""From a workbook to finished plates, a new study from their protocol, and a time course."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from ramanplate.engine.data.plan import Design
from ramanplate.engine.project.edits import SetDesign
from ramanplate.engine.project.store import Project
from ramanplate.gui.acquire import panel
from ramanplate.gui.acquire.instrument_dialog import InstrumentDialog
from ramanplate.gui.acquire.start_dialog import StartDialog
from ramanplate.gui.widgets.figure_editor import FigureEditor
from support.rigs import FAST, small_plate


def connect(user):
    user.window.station.setup = FAST
    user.step("Acquire")
    user.press("Reconnect" if user.window.station.instrument else "Connect")
    user.until(lambda: user.window.station.instrument)


def until_finished(user, runs):
    project, station = user.document.project, user.window.station
    user.until(lambda: [run.state for run in project.contents.runs] == ["finished"] * runs)
    user.until(lambda: not station.jobs.busy)
    user.settle()


def opened_with(user, tmp_path, *plates, **method):
    design = Design(plates=plates, method=method)
    with Project(tmp_path / "p.h5", create=True) as project:
        project.record(SetDesign(design=design))
    user.open(project.path)
    connect(user)


def test_from_a_workbook_to_plates_then_a_new_study_and_a_time_course(user, tmp_path, monkeypatch):
    notices = []
    monkeypatch.setattr(panel, "notify", lambda window, title, text: notices.append(title))
    with pd.ExcelWriter(tmp_path / "map.xlsx") as book:
        for plate, row in enumerate((["wt", "ko"], ["ko", "wt"], ["wt", "ko"]), 1):
            grid = pd.DataFrame(
                [row, ["blank", "polystyrene"]], pd.Index(["A", "B"], name="strain"), [1, 2]
            )
            grid.to_excel(book, sheet_name=f"Plate {plate}")
    user.press("Design a plate…")
    user.choose_file(tmp_path / "first.h5")
    user.settle()
    user.press("Open a map…")
    user.choose_file(tmp_path / "map.xlsx")
    assert "blank in B1; polystyrene in B2" in user.message()
    user.results("Time")
    time_tab = user.workspace.results.pages["Time"].view
    user.type(time_tab.hours, 0.3, enter=True)
    user.press("Use these settings")
    method = user.document.contents.design.method
    assert method.adaptive and method.sites * method.averages < 250
    connect(user)
    for plate in (1, 2, 3):
        user.press("Start run")
        dialog = user.showing(StartDialog)
        user.type(dialog.record.fields["barcode"], "X1")
        assert ("barcode of plate" in dialog.about.text()) == (plate > 1)
        user.type(dialog.record.fields["barcode"], f"X{plate}")
        user.press("Yes, start")
        until_finished(user, plate)
        if plate < 3:
            user.press(f"Go on to plate {plate + 1}")
    assert notices == ["The run has finished"] * 3
    assert set(user.document.contents.origin["barcode"]) == {"X1", "X2", "X3"}
    assert len(user.workspace.results.pages["Run"].view.log.source.frame) == 6
    user.results("Standards")
    assert user.workspace.results.pages["Standards"].view.state.text().startswith("✓")
    user.results("Time")
    user.press("Where does the next hour go?")
    user.settle()
    assert "next hour" in time_tab.advice.text()

    user.menu("File", "New study from a protocol…")
    user.choose_file(tmp_path / "first.h5")
    user.settle()
    user.choose_file(tmp_path / "second.h5")
    user.until(lambda: user.workspace and user.document.project.path.name == "second.h5")
    user.settle()
    assert (user.document.contents.design.method, len(user.document.labels)) == (method, 0)
    grid = user.workspace.layout_map.wells
    user.tile(0, 0, grid=grid)
    user.tile(0, 1, Qt.KeyboardModifier.ShiftModifier, grid)
    user.type(user.workspace.design.value, "wt", enter=True)
    connect(user)
    user.press("Measure selected wells")
    user.type(user.showing(StartDialog).repeat.fields["times"], 4, enter=True)
    user.press("Yes, start")
    until_finished(user, 1)
    user.ask("Measure a band")
    measures = user.workspace.results.pages["Measures"].view
    measures.menu.aboutToShow.emit()
    measures.menu.actions()[0].trigger()
    user.settle()
    user.press("Compare")
    user.showing(QMessageBox)
    user.press("Yes")  # The two wells are separate cultures.
    user.settle()
    tab = user.workspace.results.pages["Comparison"].view
    assert tab.result.amounts == (0, 30, 60, 90)
    assert (
        user.document.labels.groupby(["well", "time"]).size().groupby("well").nunique().max() == 1
    )
    user.click(tab.figure)
    user.settle()
    assert "straight line" in user.showing(FigureEditor).caption.toPlainText()


def test_a_named_spectrum_is_kept_from_the_live_view(user, tmp_path):
    opened_with(user, tmp_path, small_plate("A2"))
    live = user.workspace.live.view
    user.press("Start live")
    user.press("Laser on")
    user.until(lambda: live.frames_drawn > 5)
    assert not live.suggestion.isVisible()  # Bare steel has no bands.
    user.type(live.name, "bare steel")
    user.press("Take and keep")
    user.until(lambda: len(user.document.labels))
    user.press("Stop live")
    assert user.document.labels.to_dict("records") == [{"name": "bare steel"}]
    assert user.document.contents.counts(0).mean() > 810


def test_failed_wells_take_one_click_and_an_unplugged_device_loses_its_tick(user, tmp_path):
    opened_with(user, tmp_path, small_plate("A1:A2"), exposure_ms=500_000, pause_after=0)
    user.start_run()
    until_finished(user, 1)
    user.press("Measure 2 failed wells again")
    assert user.showing(StartDialog).about.text().startswith("2 wells")
    user.press("Cancel")
    user.press("Set up…")
    dialog = user.showing(InstrumentDialog)
    user.press("Unplugged")
    user.until(lambda: dialog.states["spectrometer"].text() == "✗ Does not answer")
    assert dialog.states["stage"].text().startswith("✓")
    user.press("Unplugged")
    user.until(lambda: dialog.states["spectrometer"].text().startswith("✓"))


def test_the_next_plate_takes_a_registration_once_one_well_is_confirmed(user, tmp_path):
    first = small_plate(stage="micro-manager").model_copy(update={"marked_on": "simulator"})
    opened_with(user, tmp_path, first, small_plate().model_copy(update={"name": "p2"}))
    user.tab(user.workspace.layout_map.plates, "p2")
    user.press("It lies as plate p1 did…")
    assert "centre of well A1 of plate p2" in user.showing(QMessageBox).text()
    user.press("Yes")
    assert user.workspace.planner.plate.marks == first.marks


def test_a_protocol_is_saved_and_loaded(user, tmp_path):
    opened_with(user, tmp_path, small_plate(), averages=3)
    user.step("Design")
    save, load = user.workspace.design.protocol.menu().actions()
    save.trigger()
    user.choose_file(tmp_path / "mine.toml")
    user.type(user.workspace.results.pages["Plan"].view.method.fields["averages"], 7, enter=True)
    load.trigger()
    user.choose_file(tmp_path / "mine.toml")
    user.settle()
    assert user.document.contents.design.method.averages == 3
    user.shortcut("Ctrl+Z")
    assert user.document.contents.design.method.averages == 7
