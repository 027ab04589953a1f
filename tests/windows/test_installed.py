"""The installed program, started with no console as its shortcut starts it. See .ci/windows."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from ramanplate.engine.acquisition.session import remember_setup
from ramanplate.engine.project.store import Project, read_project
from ramanplate.hardware.instrument import Instrument
from ramanplate.hardware.wiring import Setup
from support.rigs import FAST, begin, eventually, small_plate, stored_sites
from support.spectra import SHIFT, cells

pytestmark = pytest.mark.skipif(
    sys.platform != "win32" or "SETUP" not in os.environ, reason="needs the installed program"
)


@contextmanager
def started(scene, folder):
    pythonw = Path(sys.executable).with_name("pythonw.exe")
    command = [pythonw, Path(__file__).with_name("scenes.py"), scene, folder]
    environment = {name: text for name, text in os.environ.items() if name != "QT_QPA_PLATFORM"}
    flags = subprocess.DETACHED_PROCESS
    with subprocess.Popen(command, env=environment, creationflags=flags) as program:
        try:
            yield program
        finally:
            program.kill()


def played(scene, folder):
    with started(scene, folder) as program:
        program.wait(200)
    seen = json.loads((folder / f"{scene}.json").read_text())
    assert "error" not in seen, seen["error"]
    assert (seen["has a console"], seen["messages"]) == (False, [])
    return seen


def test_the_demo_is_audited_and_compared_and_its_report_is_saved(tmp_path):
    seen = played("demo", tmp_path)
    assert (seen["complete"], seen["comparisons"]) == ([True, True], 1)
    assert "held-out" in "".join(
        each.extract_text() for each in PdfReader(tmp_path / "Отчёт.pdf").pages
    )


def test_two_thousand_files_are_imported_from_a_folder_in_other_scripts(tmp_path, rng):
    (folder := tmp_path / "Спектры 酵母").mkdir()
    values = cells(2000, rng).round(1)
    for number, own in enumerate(values):
        title = f"Sample {number}\n"  # So that each is read in full, and processes share them.
        text = "".join(f"{x},{y}\n" for x, y in zip(SHIFT, own, strict=True))
        (folder / f"株{number % 4}_{number:04}.csv").write_text(title + text)
    project = Path(played("importing", tmp_path)["project"])
    assert project.name == "Спектры 酵母.h5"
    (block,) = read_project(project).blocks
    assert np.array_equal(block.intensity, np.vstack([values[at::4] for at in range(4)]))


def test_a_run_is_safe_from_the_installer_and_is_resumed_after_a_kill(tmp_path):
    path = tmp_path / "run.h5"
    with Project(path, create=True) as project, closing(Instrument(FAST)) as instrument:
        begin(project, instrument, small_plate("A1:A4"), prescan=False)
    remember_setup(Setup(speed=300))
    with started("measuring", tmp_path):
        eventually(lambda: len(stored_sites(path)) > 5, 60)
        assert subprocess.run([os.environ["SETUP"], "/S"]).returncode == 2
        shown = stored_sites(path)
    assert set(shown) <= set(stored_sites(path)) and read_project(path).runs[0].state == "started"
    played("measuring", tmp_path)
    assert stored_sites(path) == [(f"A{n}", site) for n in range(1, 5) for site in range(1, 26)]


def test_the_devices_connect_and_closing_switches_the_laser_off(tmp_path, wasatch):
    seconds = played("connecting", tmp_path)["seconds"]
    print("Seconds to connect:", np.round(seconds, 1))
    assert "0xbe 1" in wasatch.log and not wasatch.laser_on


def test_the_laser_is_off_before_windows_shuts_down(tmp_path, wasatch):
    assert played("shutting_down", tmp_path)["laser"] == ["1", "0"]
