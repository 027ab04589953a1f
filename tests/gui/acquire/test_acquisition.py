import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from ramanplate.engine.acquisition import session
from ramanplate.engine.project.store import Project, read_project
from ramanplate.gui.acquire.instrument_dialog import InstrumentDialog
from ramanplate.gui.acquire.start_dialog import StartDialog
from ramanplate.hardware.wiring import Setup
from support.driver import LEFT
from support.rigs import BRIEF, begin, carry_on, real_setup, small_plate, stored_sites
from support.spectra import addition, cells

SHIFT = Qt.KeyboardModifier.ShiftModifier


def wells(user, first, last=None):
    grid = user.workspace.layout_map.wells
    user.tile(*first, grid=grid)
    if last:
        user.tile(*last, SHIFT, grid)
    idle(user)


def idle(user):
    user.until(lambda: not user.window.station.jobs.busy)


def design(user, path):
    user.press("Design a plate…")
    user.choose_file(path)
    user.settle()
    panel = user.workspace.design
    user.pick(panel.kind, "6 wells")
    for value, column in (("wt", 0), ("mutant", 1)):
        wells(user, (0, column), (1, column))
        user.type(panel.value, value, enter=True)
    for name in ("grid_rows", "grid_columns"):
        user.type(user.workspace.results.pages["Plan"].view.method.fields[name], 3, enter=True)


def connect_simulator(user, speed):
    user.step("Acquire")
    user.press("Set up…")
    dialog = user.showing(InstrumentDialog)
    user.type(dialog.forms["Simulator"].fields["speed"], speed, enter=True)
    user.press("Connect")
    user.until(lambda: dialog.states["laser"].text().startswith("✓ Off"))
    return dialog


def banner(user):
    return user.window.laser_bar.state.text()


def test_design_register_run_and_audit_by_clicks_then_the_same_plan_on_real_drivers(
    user, tmp_path, wasatch, connect, empty
):
    design(user, tmp_path / "study.h5")
    space = user.workspace
    assert "only 1 plate" in space.results.pages["Plan"].view.faults.text()
    assert (
        space.results.pages["Plan"].view.length.text()
        == "Plate 1: up to 36 spectra in 8 min to 33 min."
    )
    user.press("Make replicates")
    assert space.results.pages["Plan"].view.faults.text().startswith("✓")
    for name in ("sheet.pdf", "sheet.csv"):
        user.press("Sheet for the bench…")
        user.choose_file(tmp_path / name)
        user.settle()
    assert b"/Count 6" in (tmp_path / "sheet.pdf").read_bytes()
    assert pd.read_csv(tmp_path / "sheet.csv")["strain"].value_counts().tolist() == [6, 6]

    connect_simulator(user, 1000000)
    user.press("Close")
    stage = space.results.pages["Stage"].view
    for place, name in (((0, 0), "A1"), ((0, 2), "A3"), ((1, 0), "B1")):
        wells(user, place)
        user.pick(stage.step, "0.1 mm")
        user.press("X +")  # After the first mark, a click on a well has gone to about there.
        idle(user)
        user.press(f"Mark as {name}")
        idle(user)
    assert stage.fit.text().startswith("Registered: error")
    wells(user, (1, 1))
    assert abs(user.window.station.position.x_um - 39_120) < 2500

    for plate in "123":
        if plate == "3":  # A model of the first two plates follows the third as it is measured.
            user.step("Predict")
            user.pick(space.predict.kind, "PCA/LDA")
            user.press("Train and save…")
            user.choose_file(tmp_path / "model.h5")
            user.until(lambda: space.predictor.predictions)
            user.step("Acquire")
        user.tab(space.layout_map.plates, plate)
        user.start_run()
        user.until(
            lambda: (
                "finished" in space.results.pages["Run"].view.headline.text()
                and not user.window.station.runner
            ),
        )
        user.settle()
    assert "LASER OFF" in banner(user)
    user.until(lambda: len(space.predictor.predictions.ids_on("3")) == 4)
    user.settle()
    shown = {colour for look in space.layout_map.wells.looks.values() for colour in look.colours}
    assert shown & {space.predictor.colours()[name] for name in space.predictor.model.about.classes}
    tab = user.quick_audit(answer="Yes")
    assert tab.card.headline.text().startswith("Simulated data. ")
    assert tab.analysis.verdict.test.smallest_p < 0.05

    plan = user.document.contents.runs[0]
    real = connect(real_setup())
    # Only the exposure is cut, and the wells brought closer, since this runs in real time.
    kind = plan.plate.kind.model_copy(update={"pitch_mm": 2, "diameter_mm": 1.5})
    scaled = {
        name: mark.model_copy(update={"x_um": mark.x_um * 2 / 39.12, "y_um": mark.y_um * 2 / 39.12})
        for name, mark in plan.plate.marks.items()
    }
    plate = plan.plate.model_copy(
        update={"kind": kind, "marks": scaled, "marked_on": "micro-manager"}
    )
    quick = {"exposure_ms": 5, "averages": 2, "warm_up_s": 0, "settle_ms": 0}
    begin(empty, real, plate, **plan.method.model_dump() | quick)
    assert carry_on(empty, real)[0].state == "finished"
    assert (len(empty.contents.sample_labels), wasatch.laser_on) == (36, False)
    assert set(empty.contents.origin["device"]) == {"WP-785X WP-00000"}


def test_paste_roles_custom_plate_and_undo(user, tmp_path, qtbot):
    design(user, tmp_path / "study.h5")
    planner, panel = user.workspace.planner, user.workspace.design
    QApplication.clipboard().setText("<b>x</b>\ty\n")
    wells(user, (0, 1))
    user.shortcut("Ctrl+V")
    assert [planner.plate.wells[w].labels["strain"] for w in ("A2", "A3")] == ["<b>x</b>", "y"]
    user.pick(panel.role, "Standard: polystyrene")
    assert planner.plate.wells["A2"].role == "polystyrene"
    user.pick(panel.kind, "Custom")
    user.type(panel.custom.fields["columns"], 1, enter=True)
    assert "Clear those wells first" in user.message()
    user.type(panel.custom.fields["columns"], 5, enter=True)
    assert len(planner.plate.kind.wells) == 10
    for _ in range(3):
        user.workspace.layout_map.wells.setFocus()
        user.shortcut("Ctrl+Z")
    assert planner.plate.wells["A2"].labels == {"strain": "mutant"}


def test_live_view_stop_button_and_leaving_the_step(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 1000)
    user.press("Close")
    live = user.workspace.live.view
    for leave in (lambda: user.press("Stop"), lambda: user.step("Design")):
        user.press("Start live")
        user.press("Laser on")
        drawn = live.frames_drawn
        user.until(lambda drawn=drawn: "LASER ON" in banner(user) and live.frames_drawn > drawn + 3)
        leave()
        user.until(lambda: "LASER OFF" in banner(user) and not user.window.station.live)
    assert session.remembered_setup().speed == 1000


def test_changed_settings_never_interrupt_a_run(user, tmp_path):
    design(user, tmp_path / "study.h5")
    dialog, station = connect_simulator(user, 20), user.window.station
    user.type(dialog.forms["Simulator"].fields["speed"], 30, enter=True)
    user.press("Close")
    question = user.showing(QMessageBox)
    user.click(user.workspace.acquire.main)
    user.click(user.showing(StartDialog).start)
    user.until(lambda: station.runner)
    user.click(question.button(QMessageBox.StandardButton.Yes))
    assert station.setup.speed == 20
    assert "A run is under way" in user.message()

    user.menu("Instrument", "Set up and connect…")
    user.type(user.showing(InstrumentDialog).forms["Simulator"].fields["speed"], 40, enter=True)
    user.press("Close")
    assert "A run is under way" in user.message()
    assert station.runner
    assert station.instrument.setup.speed == 20
    user.press("Pause")
    user.until(lambda: not station.runner)


def test_pause_fault_resume_and_measuring_again(user, tmp_path):
    design(user, tmp_path / "study.h5")
    # Slow enough that the run cannot end by itself, however long the clicks take.
    dialog, station = connect_simulator(user, 60), user.window.station
    project = user.document.project
    dialog.hide()
    user.start_run()
    user.until(lambda: len(project.contents.sample_labels))
    user.shortcut("Ctrl+W")
    assert "Pause the run first" in user.message()
    user.press("Pause")
    user.until(lambda: not station.runner and "LASER OFF" in banner(user))
    user.press("Resume run")
    user.until(lambda: "LASER ON" in banner(user))
    dialog.show()
    user.press("Unplugged")
    assert "Switch the laser off by hand" in user.message()
    assert banner(user).startswith("LASER STATE UNKNOWN")
    assert user.window.laser_bar.interlock.text() == "Interlock unknown"
    user.press("Unplugged")
    user.press("Close")
    user.press("Resume run")
    user.until(lambda: "LASER ON" in banner(user))
    user.press("Pause")
    user.until(lambda: not station.runner)
    connect_simulator(user, 1000000)
    user.press("Close")
    user.press("Resume run")
    user.until(lambda: user.document.contents.runs[0].state == "finished")
    sites = stored_sites(project.path)
    assert len(set(sites)) == len(sites) > 30
    wells(user, (0, 0))
    user.start_run("Measure selected wells")
    user.until(lambda: [run.state for run in user.document.contents.runs] == ["finished"] * 2)
    assert {well for well, _ in stored_sites(project.path, 1)} == {"A1"}


def test_a_run_is_processed_only_while_a_step_that_shows_it_is_open(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 60)
    user.press("Close")
    document = user.document
    user.start_run()
    user.until(lambda: len(document.labels))
    user.settle()
    assert document.processed is None
    assert user.window.status.counts.text().startswith(f"{len(document.labels)} spectr")
    user.step("Review")
    user.until(lambda: document.processed)
    so_far = len(document.processed.spectra)
    user.until(lambda: len(document.processed.spectra) > so_far)
    user.step("Acquire")
    assert document.processed is None
    assert user.workspace.results.pages["Run"].isVisible()
    user.press("Pause")
    user.until(lambda: document.processed)
    assert len(document.processed.spectra) == len(document.project.contents.sample_labels)


def test_a_click_on_pause_never_resumes_a_run_that_has_just_ended(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 60)
    user.press("Close")
    station, main = user.window.station, user.workspace.acquire.main
    user.start_run()
    user.until(lambda: "LASER ON" in banner(user))
    station.stop()
    while station.runner:
        QApplication.sendPostedEvents(station.jobs)
    assert main.text() == "Pause"
    user.qtbot.mouseClick(main, LEFT)
    assert station.runner is None


def test_a_double_click_is_one_click_where_a_button_changes_its_meaning(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 60)
    user.press("Close")
    station = user.window.station
    user.double_click(user.workspace.live.view.toggle)
    assert station.jobs.is_running("live")
    user.start_run()
    user.until(lambda: user.workspace.acquire.main.text() == "Pause")
    user.double_click(user.workspace.acquire.main, between=lambda: not station.runner)
    assert station.runner is None


def test_a_real_run_resumes_only_after_a_well_is_confirmed_and_closing_switches_off(
    user, tmp_path, wasatch, connect
):
    with Project(tmp_path / "p.h5", create=True) as project:
        plate = small_plate("A1:A2", "micro-manager")
        begin(project, connect(Setup(spectrometer="wasatch")), plate, **BRIEF | {"warm_up_s": 600})
    user.window.station.setup = real_setup()
    user.open(tmp_path / "p.h5")
    user.press("Connect")
    user.press("Resume run")
    asked = user.showing(QMessageBox).text()
    assert f"plate {plate.name} on the stage" in asked and "centre of well A1" in asked
    assert not wasatch.laser_on
    user.press("Yes")
    user.until(lambda: wasatch.laser_on and banner(user) == "● LASER ON")
    user.shortcut("Ctrl+Q")
    user.press("Yes")
    assert (wasatch.laser_on, read_project(tmp_path / "p.h5").runs[0].state) == (False, "stopped")


def test_closing_during_a_run_asks_first_and_leaves_stop_in_reach(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 1)
    user.press("Close")
    window, station = user.window, user.window.station
    user.start_run()
    user.until(lambda: station.runner)
    user.shortcut("Ctrl+Q")
    user.press("No")
    assert window.isVisible() and station.runner
    for _ in range(2):
        window.close()
    (question,) = (box for box in window.findChildren(QMessageBox) if box.isVisible())
    assert QApplication.activeModalWidget() is None
    user.click(window.laser_bar.stop)
    user.until(lambda: not station.runner and "LASER OFF" in banner(user))
    user.click(question.button(QMessageBox.StandardButton.Yes))
    assert not window.isVisible()
    assert read_project(tmp_path / "study.h5").runs[0].state == "stopped"


def test_a_printed_or_pasted_layout_changes_only_by_shuffle(user, tmp_path):
    design(user, tmp_path / "study.h5")
    planner = user.workspace.planner
    user.pick(user.workspace.design.kind, "96 wells")
    QApplication.clipboard().setText(
        "\n".join("\t".join(f"{r}{c}" for c in "uvwxyz") for r in "st")
    )
    wells(user, (0, 0))
    user.shortcut("Ctrl+V")
    pasted = planner.plate.wells
    user.press("Make replicates")
    assert [plate.wells == pasted for plate in planner.design.plates] == [True, False, False]

    user.press("Sheet for the bench…")
    user.choose_file(tmp_path / "sheet.csv")
    user.settle()
    printed = [plate.wells for plate in planner.design.plates]
    user.type(user.workspace.design.replicates, 4)
    user.press("Make replicates")
    assert [plate.wells for plate in planner.design.plates][:-1] == printed
    for _ in range(3):
        user.workspace.layout_map.wells.setFocus()
        user.shortcut("Ctrl+Z")
    assert [plate.wells for plate in planner.design.plates] == printed

    user.press("Shuffle this plate")
    user.press("Yes")
    same = [plate.wells == old for plate, old in zip(planner.design.plates, printed, strict=True)]
    assert same == [False, True, True]


def test_a_time_course_keeps_each_rounds_label_and_a_mistake_is_corrected_by_name(user, tmp_path):
    design(user, tmp_path / "study.h5")
    space, panel = user.workspace, user.workspace.design
    for name in ("grid_rows", "grid_columns"):
        user.type(space.results.pages["Plan"].view.method.fields[name], 1, enter=True)
    user.press("Pre-scan")
    connect_simulator(user, 1000000)
    user.press("Close")

    def paint(name, value):
        user.step("Design")
        wells(user, (0, 0))
        user.type(panel.name.lineEdit(), name)
        user.type(panel.value, value, enter=True)

    def in_a1(name):
        labels = user.document.labels
        return labels.loc[labels["well"] == "A1", name].tolist()

    for rounds, time in enumerate(("0", "30"), 1):
        paint("time", time)
        user.step("Acquire")
        assert space.layout_map.wells.looks[0, 0].colours == ("#d5e3f3",)  # To do.
        user.start_run()
        user.until(lambda: space.acquire.main.text() == "Go on to Review")
        assert len(user.document.contents.runs) == rounds
    assert (in_a1("time"), len(user.document.labels)) == (["0", "30"], 5)
    paint("time", "35")
    user.press("Correct the measured spectra")
    paint("strain", "ko")
    assert in_a1("strain") == ["wt", "wt"]
    user.press("Correct the measured spectra")
    assert (in_a1("time"), in_a1("strain")) == (["0", "35"], ["ko", "ko"])
    assert not panel.correct.isVisible()


def test_the_start_page_marks_a_project_whose_run_was_cut_off(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 60)
    user.press("Close")
    user.start_run()
    user.until(lambda: "LASER ON" in banner(user))
    user.press("Pause")
    user.until(lambda: not user.window.station.runner)
    user.menu("File", "Close project")
    assert "study: a run was cut off" in user.window.start_page.recent.item(0).text()


def test_a_look_at_analyse_before_the_first_spectrum_does_not_rearrange_it(user, tmp_path):
    design(user, tmp_path / "study.h5")
    connect_simulator(user, 1)
    user.press("Close")
    user.press("Start run")
    user.click(user.showing(StartDialog).start)
    user.until(lambda: user.window.station.runner is not None)
    steps, (plate_map, _, results) = user.workspace.steps, user.workspace.docks
    for step in (3, 1, 3):
        user.click(steps, steps.tabRect(step).center())
    user.press("Stop")
    user.settle()
    user.document.project.add(addition(cells(3, np.random.default_rng(0))))
    user.document.refresh()
    user.settle()
    assert results.geometry().right() < plate_map.x()
