"""An open project: one writer, every edit on disk before it shows, and undo."""

from __future__ import annotations

import os
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ramanplate.engine.errors import UserError
from ramanplate.engine.files import cannot_write
from ramanplate.engine.project import hdf5, journal
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import AddSpectra, Decide, Edit, Undoable
from ramanplate.engine.project.hdf5 import Snapshot
from ramanplate.engine.wording import timestamp

# Replaying a journal of this size takes about as long as reading the project.
_LARGE_JOURNAL_BYTES = 16 << 20


@dataclass(frozen=True)
class Change:
    title: str
    forward: Edit
    back: Edit


def read_project(path: Path) -> Contents:
    """What the project holds now. Takes no lock and writes nothing."""
    return _load(path.resolve())[0].contents


def _load(path: Path) -> tuple[Snapshot, list[Path]]:
    """The file with its journal replayed, and the segments that could not be replayed."""
    hdf5.check(path)
    # The journal is read first: whatever a save removes from it meanwhile is in the file by then.
    written = {}
    for segment in journal.segments(path).values():
        with suppress(FileNotFoundError):
            written[segment] = segment.read_bytes()
    state, unread = hdf5.read(path), []
    for segment, data in written.items():
        try:
            for record in journal.records(data):
                if record.project != state.project or record.sequence > state.sequence + 1:
                    unread.append(segment)
                    break
                if record.sequence > state.sequence:
                    state = _after(state, record.edit)
        except journal.DamagedRecord:
            unread.append(segment)
    return state, unread


def _after(state: Snapshot, edit: Edit) -> Snapshot:
    return Snapshot(state.project, state.sequence + 1, edit.apply(state.contents))


def _as_of_now(edit: Edit) -> Edit:
    return edit.model_copy(update={"time": timestamp()}) if isinstance(edit, Decide) else edit


class Project:
    """Safe to use from several threads. `notes` says what opening it had to mend."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path.resolve()
        if not create or os.path.exists(self.path):  # noqa: PTH110 (Path.exists can raise)
            hdf5.check(self.path)
        self._lock = _take_lock(self.path)
        try:
            if not self.path.exists():
                hdf5.write(self.path, Snapshot(uuid.uuid4().hex, 0, Contents()))
            self._state, unread = _load(self.path)
            self.notes = [
                f"Some edits in {segment.name} are damaged or belong to another copy of the "
                f"project, so they were not applied. They are kept in {journal.set_aside(segment)}."
                for segment in unread
            ]
        except BaseException:
            self._lock.release()
            raise
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self._editing, self._saving = threading.RLock(), threading.Lock()
        self._behind = bool(unread or journal.segments(self.path))
        # Where the next record goes. At 0 it starts a new segment.
        self._segment, self._offset = self.path, 0
        if unread:
            self.save()  # What was replayed from them is nowhere else now.

    @property
    def contents(self) -> Contents:
        return self._state.contents

    @property
    def wants_saving(self) -> bool:
        return self._offset > _LARGE_JOURNAL_BYTES

    def record(self, edit: Edit) -> None:
        """Make a change that cannot be undone. If it cannot be stored, nothing changes."""
        with self._editing:
            if not self._lock.is_locked:
                raise UserError(f"{self.path} is closed.")
            state = _after(self._state, edit)
            record = journal.Record(project=state.project, sequence=state.sequence, edit=edit)
            if not self._offset:
                self._segment = journal.new_segment(self.path, state.sequence)
            self._offset = journal.append(self._segment, self._offset, record)
            self._state, self._behind = state, True

    def edit(self, title: str, edit: Undoable) -> None:
        with self._editing:
            back = edit.inverse(self.contents)
            self.record(edit)
            self.done.append(Change(title, edit, back))
            self.undone.clear()

    def add(self, spectra: AddSpectra, title: str = "") -> None:
        """Under the next ids, which only the project knows. With a title it can be undone."""
        with self._editing:
            spectra = spectra.numbered_from(self.contents.next_id)
            self.edit(title, spectra) if title else self.record(spectra)

    def undo(self) -> None:
        with self._editing:
            self.record(_as_of_now(self.done[-1].back))
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        with self._editing:
            self.record(_as_of_now(self.undone[-1].forward))
            self.done.append(self.undone.pop())

    def save(self) -> None:
        """Move the journal into the file. Edits can go on meanwhile, in a new segment."""
        with self._saving:
            with self._editing:
                if not self._behind:
                    return
                state = self._state
                self._offset = 0
            hdf5.write(self.path, state)
            with self._editing:
                self._behind = self._state is not state
                for segment in journal.segments(self.path).values():
                    if segment != self._segment or not self._offset:
                        with suppress(OSError):  # One that stays is skipped by the next replay.
                            segment.unlink()

    def close(self) -> None:
        try:
            self.save()
        except UserError as error:
            raise UserError(
                f"{error} Your changes are in the journal beside it ({self.path.name}.journal-…): "
                "keep those files with the project."
            ) from error
        finally:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()


def _take_lock(path: Path) -> FileLock:
    """A lock that the operating system holds, so it ends with the process however that ends."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can raise)
        raise UserError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise UserError(
            f"Cannot write {path}: the file or its folder is read-only. "
            "Keep the project in a folder that you can write to."
        )
    lock = FileLock(
        path.with_name(f".{path.name}.lock"), thread_local=False, fallback_to_soft=False
    )
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise UserError(
            f"{path} is already open in another RamanPlate window or command. Close it there first."
        ) from error
    except OSError as error:
        raise cannot_write(path, error) from error
    return lock
