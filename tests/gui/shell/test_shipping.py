import configparser
import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
from PySide6.QtGui import QImage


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
