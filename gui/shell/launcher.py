"""The program's icon, and a launcher for it on the desktop and in the system's menu."""

import re
import sys
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon

from ...engine.base.errors import UserError
from ...engine.base.files import data_file

_ICON_TYPES = {"win32": "ico", "darwin": "icns"}


def icon() -> QIcon:
    return QIcon(str(files("ramanplate.resources") / "icon.svg"))


def create_launcher() -> Path:
    """Make launchers that start this installation, and return the path of the desktop one."""
    from pyshortcuts import make_shortcut

    picture = data_file(f"icon.{_ICON_TYPES.get(sys.platform, 'png')}")
    icon().pixmap(256, 256).save(str(picture))
    try:
        made = make_shortcut(
            # -P, so that no folder of the user's can stand in for one of our packages.
            "-P -m ramanplate.main",
            name="RamanPlate",
            description="From a plate of Raman spectra to an answer",
            icon=str(picture),
            terminal=False,
            executable=_python(),
        )
    except Exception as error:  # On Windows these come from COM, and are no OSError.
        raise UserError(f"The launcher could not be created: {error}") from error
    return Path(made.desktop_dir, made.target)


def _python() -> str:
    if sys.platform == "win32":
        return str(Path(sys.executable).with_name("pythonw.exe"))  # It opens no console.
    # pyshortcuts quotes nothing. A desktop entry undoes backslashes twice.
    return '"' + re.sub(r'(["`$])', r"\\\\\1", sys.executable).replace("%", "%%") + '"'
