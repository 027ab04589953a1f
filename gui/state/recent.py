"""The projects that were opened last."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def recent_projects() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def remember_project(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_projects()]))[:_MOST_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))


def with_unfinished_run() -> list[Path]:
    """The projects that had a run to resume when they were last open."""
    return [Path(line) for line in str(QSettings().value("unfinished", "")).splitlines()]


def remember_run(path: Path, is_unfinished: bool) -> None:
    """Called while the project is open, so that the mark outlasts a crash."""
    paths = set(with_unfinished_run())
    if (path in paths) != is_unfinished:
        QSettings().setValue("unfinished", "\n".join(map(str, paths ^ {path})))
