"""One text file with what it takes to look into a problem. It holds no spectra."""

import platform
import sys
from datetime import date
from importlib.metadata import distributions, version
from pathlib import Path

import psutil
from PySide6.QtWidgets import QMessageBox, QWidget

from ...engine.base import written
from ...engine.base.errors import UserError
from ...engine.base.files import replacing
from ...engine.base.wording import timestamp
from ...hardware.wiring import Setup
from ..widgets import notifier
from ..widgets.sharing import choose_to_write


def report_a_problem(window: QWidget, setup: Setup) -> None:
    """Ask where to save the report, save it, and say what it holds."""

    def save(path: Path) -> None:
        try:
            with replacing(path) as file:
                file.write(_text(setup).encode(errors="replace"))
        except UserError as error:
            notifier.report(window, error)
            return
        written.remember(path)
        notifier.tell(
            window,
            f"Saved {path}. Send it with a few words on what you did. It has the log, the versions "
            "and the instrument's set-up, and no spectra. The log may name your files and labels.",
            QMessageBox.Icon.Information,
        )

    choose_to_write(window, f"RamanPlate problem {date.today()}", ["txt"], save)


def _text(setup: Setup) -> str:
    memory = psutil.virtual_memory().total / 2**30
    libraries = sorted({f"{each.name} {each.version}" for each in distributions()}, key=str.lower)
    parts = {
        f"RamanPlate {version('ramanplate')}, {timestamp()}": (
            f"{platform.platform()}, {psutil.cpu_count()} cores, {memory:.0f} GiB\n"
            f"Python {sys.version}"
        ),
        "Instrument": setup.model_dump_json(indent=2),
        "Libraries": "\n".join(libraries),
        "Log": notifier.logged(),
    }
    return "\n\n".join(f"== {title}\n{text}" for title, text in parts.items())
