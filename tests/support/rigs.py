"""Plans and instruments for the tests of acquisition."""

import os
import time
from pathlib import Path

from ramanplate.engine.acquisition import session
from ramanplate.engine.acquisition.route import plan_run
from ramanplate.engine.acquisition.runner import Runner
from ramanplate.engine.acquisition.summary import run_rows
from ramanplate.engine.data.plan import Design, Layout, Mark, Method, Well
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import SetDesign
from ramanplate.engine.project.store import read_project
from ramanplate.hardware.wiring import Setup

FAST = Setup(speed=1e9)
# Quick enough to run in real time.
BRIEF = {"grid_rows": 2, "grid_columns": 2, "exposure_ms": 10, "averages": 2, "settle_ms": 0}
EXPOSING = (
    "from ramanplate.hardware.instrument import Instrument, Setup\n"
    "instrument = Instrument(Setup(spectrometer='wasatch', laser='wasatch'))\n"
    "print(instrument._remotes['wasatch']._process.pid, flush=True)\n"
    "instrument.laser.on(30); instrument.frame(60_000, lambda: None)"
)


class FakeBench:
    """The hands and eyes on the fake Wasatch of the folder fake_wasatch."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        folder.mkdir()
        monkeypatch.setenv("FAKE_WASATCH", str(folder))
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "fake_wasatch"), os.pathsep)

    @property
    def laser_on(self):
        return (self.folder / "laser").exists() and (self.folder / "laser").read_text() == "1"

    @property
    def log(self):
        return (self.folder / "log").read_text().splitlines()

    def make_it_an_xs(self, delay_s, watchdog_s):
        (self.folder / "xs").write_text(f"{delay_s} {watchdog_s}")

    def fault(self, name, on=True):
        (self.folder / name).touch() if on else (self.folder / name).unlink(missing_ok=True)


def real_setup(**changes):
    """The fake Wasatch, on the stages of Micro-Manager's demo."""
    import mm_test_adapters

    parts = {"spectrometer": "wasatch", "laser": "wasatch", "stage": "micro-manager"}
    config = Path(mm_test_adapters.device_adapter_path()) / "MMConfig_demo.cfg"
    return Setup(**parts | {"focus": "micro-manager", "config_file": str(config)} | changes)


def eventually(condition, seconds=20):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


def small_plate(wells="A1:A3", stage="simulator", **others):
    plate = Layout(name="p1")
    names = plate.kind.parse(wells)
    filled = {name: Well(labels={"strain": f"s{at % 2}"}) for at, name in enumerate(names)}
    marks = {}
    if stage != "simulator":
        for name in ("A1", "A12", "H1"):
            x_um, y_um = plate.kind.centre_um(name)
            marks[name] = Mark(x_um=x_um, y_um=y_um, z_um=5)
    filled |= {name: Well(role=role) for name, role in others.items()}
    return Layout(name="p1", wells=filled, marks=marks, marked_on=stage)


def begin(project, instrument, plate, **method):
    method = Method(**{"warm_up_s": 0} | method)
    project.record(SetDesign(design=Design(plates=(plate,), method=method)))
    return session.begin(project, plan_run(plate, method, instrument.simulated, seed=2))


def carry_on(project, instrument, number=0, after=None):
    """Run or resume. `after` maps a count of saved spectra to what then happens."""
    saved, progress = [], Progress()

    def on_saved(spectrum):
        saved.append(spectrum)
        (after or {}).get(len(saved), lambda *_: None)(runner, progress)

    runner = Runner(project, number, instrument, on_saved)
    return runner.run(progress), saved


def stored_sites(path, number=0):
    rows = run_rows(read_project(path), number)
    return sorted(zip(rows["well"], rows["site"], strict=True))
