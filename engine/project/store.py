"""An open project: one writer, every edit on disk before it shows, and undo."""

from __future__ import annotations

import os
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ramanplate.engine.errors import UserError
from ramanplate.engine.files import cannot_write, data_file
from ramanplate.engine.limits import check_points, check_spectra
from ramanplate.engine.project import hdf5, journal
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import AddSpectra, Decide, Edit, Undoable
from ramanplate.engine.project.hdf5 import Snapshot
from ramanplate.engine.project.loading import load
from ramanplate.engine.wording import listing, timestamp

# Replaying a journal of this size takes about as long as reading the project.
_LARGE_JOURNAL_BYTES = 16 << 20


@dataclass(frozen=True)
class Change:
    title: str
    forward: Edit
    back: Edit


def read_project(path: Path, warn: Callable[[list[str]], object] = lambda notes: None) -> Contents:
    """What the project holds now. Takes no lock and writes nothing. `warn` hears of any loss."""
    loaded = load(path.resolve())
    warn(loaded.notes(path))
    return loaded.state.contents


def write_new(path: Path, contents: Contents) -> None:
    if os.path.exists(path):  # noqa: PTH110
        raise UserError(f"{path} exists, and was left as it is. Choose another name.")
    hdf5.write(path, _anew(contents))


def _anew(contents: Contents) -> Snapshot:
    return Snapshot(uuid.uuid4().hex, 0, contents)


def _as_of_now(edit: Edit) -> Edit:
    return edit.model_copy(update={"time": timestamp()}) if isinstance(edit, Decide) else edit


class Project:
    """Safe to use from several threads. `notes` says what opening it had to mend."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path.resolve()
        if not create or os.path.exists(self.path):  # noqa: PTH110 (Path.exists can raise)
            hdf5.FORMAT.check(self.path)  # No lock is left beside what is not a project.
        self._lock = _take_lock(self.path)
        try:
            if not self.path.exists():
                hdf5.write(self.path, _anew(Contents()))
            loaded = load(self.path)
            self._state, self.notes = loaded.state, loaded.notes(self.path)
            if loaded.unread and not loaded.lacks_journal:
                self.notes.append(self._start_afresh(loaded.state, list(loaded.unread)))
        except BaseException:
            self._lock.release()
            raise
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self._editing, self._saving = threading.RLock(), threading.Lock()
        self._lacks_journal = loaded.lacks_journal
        # The segments that hold what the file does not, and where in the last the next record goes.
        # At 0 it starts a new one.
        self._segments, self._offset = journal.segments(self.path), 0
        self._copied: Snapshot | None = None

    @property
    def contents(self) -> Contents:
        return self._state.contents

    @property
    def wants_saving(self) -> bool:
        return self._offset > _LARGE_JOURNAL_BYTES or not self._is_on_disk()

    def _start_afresh(self, state: Snapshot, unread: list[Path]) -> str:
        """In this order, because what was replayed from those segments is nowhere else."""
        hdf5.write(self.path, state)
        self._state = state
        return f"Kept beside the project: {listing(journal.set_aside(s).name for s in unread)}."

    def _is_on_disk(self) -> bool:
        """False if its file or journal was taken away while it is open."""
        return all(map(os.path.exists, [self.path, *self._segments]))

    def record(self, edit: Edit) -> None:
        """Make a change that cannot be undone. If it cannot be stored, nothing changes."""
        with self._editing:
            if not self._lock.is_locked:
                raise UserError(f"{self.path} is closed.")
            if self._lacks_journal:  # From here on, that journal is another copy's.
                self._start_afresh(_anew(self.contents), self._segments)
                self._segments, self._lacks_journal = [], False
            before = self._state
            state = Snapshot(before.project, before.sequence + 1, edit.apply(before.contents))
            record = journal.Record(project=state.project, sequence=state.sequence, edit=edit)
            if self._offset and os.path.exists(self._segments[-1]):  # noqa: PTH110
                self._offset = journal.append(self._segments[-1], self._offset, record)
            else:
                segment = journal.new_segment(self.path, state.sequence)
                self._offset = journal.append(segment, 0, record)
                self._segments = [*(each for each in self._segments if each != segment), segment]
                hdf5.mark_journal(self.path)
            self._state = state

    def edit(self, title: str, edit: Undoable) -> None:
        with self._editing:
            back = edit.inverse(self.contents)
            self.record(edit)
            self.done.append(Change(title, edit, back))
            self.undone.clear()

    def add(self, spectra: AddSpectra, title: str = "") -> None:
        """Under the next ids, which only the project knows. With a title it can be undone."""
        with self._editing:
            check_spectra(self.contents.origin_table.rows + len(spectra.ids))
            check_points(max(len(block.axis) for block in spectra.blocks))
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
                if self._is_on_disk() and (self._lacks_journal or not self._segments):
                    return
                state, held = self._state, self._segments
                self._offset = 0
            hdf5.write(self.path, state)
            with self._editing:
                # An empty segment that a crash left can have been begun again meanwhile.
                fresh = self._segments[-1:] if self._offset else []
                self._segments = [s for s in self._segments if s not in held or s in fresh]
                for segment in set(held) - set(self._segments):
                    with suppress(OSError):  # One that stays is skipped by the next replay.
                        segment.unlink()
                if self._segments:
                    hdf5.mark_journal(self.path)

    def save_copy(self, path: Path) -> None:
        """As a project of its own, in one file. It needs nothing but what is in memory."""
        state = self._state
        write_new(path, state.contents)
        self._copied = state

    def close(self) -> None:
        try:
            self.save()
        except UserError as error:
            if self._copied is not self._state:
                raise UserError(f"{error} {self._whereabouts()}") from error
        finally:
            self._lock.release()

    def _whereabouts(self) -> str:
        if self._is_on_disk():
            return (
                f"Your changes are in the journal beside it ({self.path.name}{journal.MARK}…): "
                "keep those files with the project."
            )
        rescued = data_file(f"{self.path.stem} rescued {datetime.now():%Y-%m-%d %H%M%S}.h5")
        self.save_copy(rescued)
        return f"The whole project was saved as {rescued} instead."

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
