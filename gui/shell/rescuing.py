"""The offer to rescue a damaged project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...engine.progress import Progress
from ...engine.project.rescuing import rescue
from ...engine.project.store import Project
from ..widgets import notifier
from ..widgets.sharing import choose_to_write


def offer_rescue(
    parent: QWidget, path: Path, open_with: Callable[[str, Callable[[Progress], Project]], object]
) -> None:
    """Ask whether and where to rescue the project at `path`, and open the result by `open_with`."""

    def rescued(new: Path, progress: Progress) -> Project:
        notes = rescue(path, new)
        project = Project(new)
        project.notes += notes
        return project

    def chosen(new: Path) -> None:
        open_with(f"Rescuing {path.name}", partial(rescued, new))

    notifier.ask(
        parent,
        f"{path.name} is damaged or incomplete, and was left as it is. If it was copied, it is "
        "best to copy it again.\n\nRescue all that is whole into a new project?",
        partial(choose_to_write, parent, f"{path.stem} rescued", ["h5"], chosen),
    )
