"""The files of the Design step: plate maps in, protocols in and out, and the bench's sheets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QPushButton, QWidget

from ...engine.acquisition.map_files import with_map
from ...engine.acquisition.protocols import Protocol, load_protocol, save_protocol
from ...engine.base.errors import UserError
from ...engine.base.spreadsheet import TABLE_TYPES
from ...engine.data.plan import Design
from ...engine.presentation.chart import save_pages
from ...engine.report.bench_sheet import bench_sheets
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.sharing import choose, choose_to_write

_EXISTING = QFileDialog.FileMode.ExistingFile


def protocol_button(parent: QWidget, planner: Planner) -> QPushButton:
    """With a menu that saves or loads one."""
    menu, made = QMenu(parent), QPushButton("Protocol")
    menu.addAction("Save this protocol…", partial(_save_protocol, parent, planner))
    menu.addAction(
        "Load one, or take an earlier study's…", partial(_load_protocol, parent, planner)
    )
    made.setMenu(menu)
    return made


def open_map(parent: QWidget, planner: Planner) -> None:
    """Ask for a plate map, lay the plates out by it, and say what was read."""

    def read(path: Path) -> tuple[Design, Design, list[str]]:
        design = planner.design
        return design, *with_map(design, planner.plate, path)

    def done(outcome: tuple[Design, Design, list[str]]) -> None:
        before, after, notes = outcome
        if planner.design != before:
            notifier.tell(parent, "The design was changed meanwhile. Open the map again.")
        elif planner.edit("open the plate map", lambda: after):
            notifier.tell(parent, "\n".join(notes), QMessageBox.Icon.Information)

    _read(parent, planner, "Open a plate map", read, done)


def export_sheets(parent: QWidget, planner: Planner) -> None:
    """Ask where to, and write the pages for the bench."""
    document = planner.document

    def write(path: Path) -> None:
        if planner.note_printed(planner.design.plates):
            charts = bench_sheets(planner.design, document.contents)
            document.jobs.start(f"Writing {path.name}", lambda _: save_pages(charts, path))

    choose_to_write(parent, f"{document.project.path.stem} layout", ["pdf", *TABLE_TYPES], write)


def _save_protocol(parent: QWidget, planner: Planner) -> None:
    protocol = Protocol.of(planner.design, planner.plate.kind, planner.document.contents.recipe)
    choose_to_write(parent, "protocol", ["toml"], partial(save_protocol, protocol))


def _load_protocol(parent: QWidget, planner: Planner) -> None:
    document = planner.document

    def done(protocol: Protocol) -> None:
        try:
            document.edit("load the protocol", protocol.applied_to(document.project.contents))
        except UserError as error:
            document.jobs.failed.emit(error)

    _read(parent, planner, "Load a protocol, or an earlier project", load_protocol, done)


def _read(
    parent: QWidget,
    planner: Planner,
    title: str,
    read: Callable[[Path], object],
    done: Callable[[Any], None],
) -> None:
    def chosen(paths: list[Path]) -> None:
        planner.document.jobs.start(f"Reading {paths[0].name}", lambda _: read(paths[0]), done)

    choose(parent, title, _EXISTING, chosen)
