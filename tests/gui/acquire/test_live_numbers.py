import numpy as np

from ramanplate.engine.acquisition.layouts import new_plate, painted, with_replicates
from ramanplate.engine.data.plan import Design, Method
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.project.edits import SetDesign
from ramanplate.engine.project.store import Project
from ramanplate.hardware.wiring import Setup


def test_a_model_of_two_plates_puts_numbers_on_the_third_as_it_is_measured(user, tmp_path):
    plate = new_plate(Design(), plate_type(6))
    doses = {well: f"{5 * (at % 3)} mM" for at, well in enumerate(plate.kind.wells)}
    plate = painted(plate, "dose", doses)
    design = Design(plates=(plate,), method=Method(grid_rows=3, grid_columns=3))
    with Project(tmp_path / "doses.h5", create=True) as project:
        design = with_replicates(design, plate, 3, set(), np.random.default_rng(0))
        project.record(SetDesign(design=design))
    user.open(project.path)
    space = user.workspace
    user.window.station.connect_to(Setup(speed=1_000_000))
    for name in "123":
        if name == "3":
            user.step("Predict")
            user.press("Train and save…")
            user.choose_file(tmp_path / "model.h5")
            user.until(lambda: space.predictor.predictions)
        user.step("Acquire")
        user.tab(space.layout_map.plates, name)
        user.start_run()
        user.until(lambda own=int(name): len(user.document.project.contents.runs) == own)
        user.until(lambda: user.document.project.contents.runs[-1].state == "finished")
        user.until(lambda: not user.window.station.runner)
        user.settle()
    user.until(lambda: len(space.predictor.predictions.ids_on("3")) >= 5)
    user.settle()
    legend = space.layout_map.legend.entries
    assert list(legend)[:6:5] == ["10.0", "0.0"]
    shown = {colour for look in space.layout_map.wells.looks.values() for colour in look.colours}
    assert len(shown & set(list(legend.values())[:6])) > 1
    assert " mM (" in space.predictor.predictions.told(
        space.predictor.predictions.ids_on("3")["A1"]
    )
