import configparser
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
from PySide6.QtGui import QImage

from ramanplate.engine.base.files import with_folder
from ramanplate.gui.widgets.notifier import log_path
from ramanplate.hardware.wiring import Setup


def test_a_problem_report_has_the_log_versions_and_set_up_and_no_spectra(opened, tmp_path):
    with_folder(log_path()).write_text("later: 株 failed\n", "utf-8")
    log_path().with_suffix(".log.1").write_text("earlier\n")
    opened.window.station.setup = Setup(port=4999)
    opened.menu("Help", "Report a problem…")
    opened.choose_file(tmp_path / "problem.txt")
    assert "no spectra" in opened.message()
    text = (tmp_path / "problem.txt").read_text("utf-8")
    assert text.endswith("earlier\nlater: 株 failed\n")
    assert '"port": 4999' in text and f"numpy {version('numpy')}" in text
    assert len(text) < 6000


@pytest.mark.skipif(sys.platform != "linux", reason="reads a desktop entry")
def test_the_launcher_starts_this_program_beside_folders_named_like_ours(
    user, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SUDO_USER", raising=False)
    (tmp_path / "My tools").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "My tools" / "bin" / "python"))
    for name in ("gui", "engine", "hardware", "resources", "ramanplate"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the wrong one')")
    user.menu("Help", "Create a desktop launcher")
    assert "RamanPlate.desktop" in user.message()
    entry = configparser.ConfigParser()
    entry.read(tmp_path / "Desktop" / "RamanPlate.desktop")
    entry = entry["Desktop Entry"]
    assert QImage(entry["Icon"]).width() == 256
    command = [*shlex.split(entry["Exec"]), "--version"]
    said = subprocess.check_output(command, cwd=entry["Path"], text=True)
    assert said.strip() == version("ramanplate")
