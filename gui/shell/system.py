"""What the window needs of the computer, checked before Qt can abort for want of it."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from ...engine.base.errors import UserError

# Debian names a package after its library, as libxcb-cursor0 for libxcb-cursor.so.0, but for these.
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}


def has_screen() -> bool:
    if sys.platform != "linux":
        return True
    platform = os.environ.get("QT_QPA_PLATFORM")
    return platform not in ("offscreen", "minimal") and bool(
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )


def check_window_can_open() -> None:
    """On Linux, raise `UserError` if there is no screen or a library of Qt's is missing."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM")
    if not platform and not has_screen():
        raise UserError(
            "There is no screen to open the window on. "
            "Run `ramanplate --help` for the commands that need none."
        )
    on_x11 = platform == "xcb" or (not platform and not os.environ.get("WAYLAND_DISPLAY"))
    missing = missing_libraries(_qt_file("libqxcb.so" if on_x11 else "libqoffscreen.so"))
    if missing:
        packages = " ".join(sorted(set(map(debian_package, missing))))
        raise UserError(
            f"The window needs system libraries that are missing: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {packages}"
        )


def missing_libraries(binary: Path) -> list[str]:
    if not shutil.which("ldd"):
        return []
    linked = subprocess.run(
        ["ldd", binary], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}
    )
    return sorted(set(re.findall(r"(\S+) => not found", linked.stdout)))


def debian_package(library: str) -> str:
    name, _, number = library.lower().partition(".so.")
    return _PACKAGES.get(library) or name + ("-" if name[-1].isdigit() else "") + number


def _qt_file(plugin: str) -> Path:
    spec = find_spec("PySide6")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "Qt" / "plugins" / "platforms" / plugin
