"""The projects that were opened last."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def recent_projects() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def remember_project(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_projects()]))[:_MOST_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))
