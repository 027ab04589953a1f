"""An open project: one writer, every edit on disk before it shows, and undo."""

from __future__ import annotations

import logging
import os
import threading
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..base.errors import UserError
from ..base.files import data_file
from ..base.limits import check_points, check_spectra
from ..base.places import resolved
from ..base.wording import listing, timestamp
from . import hdf5, journal
from .contents import Contents
from .edits import AddSpectra, Decide, Edit, Setting, Several, Undoable
from .free_names import free_name, write_under_free_name
from .loading import load
from .locking import WriterLock
from .own_files import OwnFiles, Segments
from .snapshot import Snapshot

# Replaying a journal of this size takes about as long as reading the project.
_LARGE_JOURNAL_BYTES = 16 << 20
_REPLACED = "was replaced or changed by a sync client, a restore or another program"
_SECOND_WRITER = "was opened or edited by another RamanPlate"


class Conflict(UserError):
    """The project's name went to another version while it was open. Both are kept."""


@dataclass(frozen=True)
class Change:
    """One step of the undo history: its name in the menu, its edit, and the inverse edit."""

    title: str
    forward: Edit
    back: Edit


def read_project(path: Path, warn: Callable[[list[str]], object] = lambda notes: None) -> Contents:
    """What the project holds now. Takes no lock and writes nothing. `warn` hears of any loss."""
    loaded = load(resolved(path))
    warn(loaded.notes(path))
    return loaded.state.contents


def write_new(path: Path, contents: Contents) -> None:
    """Write a project of its own, in one file, under a name that is not in use."""
    write_under_free_name(path, _new_history(contents))


def _new_history(contents: Contents) -> Snapshot:
    return Snapshot(uuid.uuid4().hex, 0, contents)


def _dated_now(edit: Edit) -> Edit:
    if isinstance(edit, Several):
        return edit.model_copy(update={"edits": tuple(map(_dated_now, edit.edits))})
    return edit.model_copy(update={"time": timestamp()}) if isinstance(edit, Decide) else edit


class Project:
    """A project that is open for editing, from any thread. `notes` says what opening mended.

    If another version takes its place on disk, it leaves that one alone and goes on in a new file,
    so `path` changes. `on_conflict` is then called, from any thread, and `take_conflict` gives the
    message. A conflict that nobody has taken is raised by `close`.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        path = resolved(path)
        if not create or os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
            hdf5.FORMAT.check(path)  # No lock is left beside what is not a project.
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self.on_conflict: Callable[[], object] | None = None
        self._editing, self._saving = threading.RLock(), threading.Lock()
        self._writer = journal.new_writer()
        self._copied: Snapshot | None = None
        self._conflict_notes: list[str] = []
        self._lock = WriterLock(path)
        try:
            if not path.exists():
                write_new(path, Contents())
            loaded = load(path)
            self._state, self.notes = loaded.state, loaded.notes(path)
            self._files = OwnFiles.as_loaded(path, loaded)
            self._lacks_journal = loaded.lacks_journal
            if loaded.unread and not loaded.lacks_journal:
                self.notes.append(self._start_afresh(loaded.state, list(loaded.unread)))
        except BaseException:
            self._lock.release()
            raise

    @property
    def path(self) -> Path:
        """The project's file. It changes after a conflict."""
        return self._files.path

    @property
    def contents(self) -> Contents:
        """What the project holds now. The value is immutable, and later edits replace it."""
        return self._state.contents

    @property
    def wants_saving(self) -> bool:
        """Whether the journal has grown large, or one of the project's files is gone."""
        return self._files.growing_bytes > _LARGE_JOURNAL_BYTES or not self._files.are_on_disk()

    def _start_afresh(self, state: Snapshot, unread: list[Path]) -> str:
        """Save `state`, set the `unread` segments aside, and return a note that names them.

        The save comes first, because what was replayed from those segments is nowhere else.
        """
        self._write(self._files, state, {})
        self._state = state
        kept = [journal.set_aside(segment).name for segment in unread]
        self._files.remove_segments(self._files.segments)
        return f"Kept beside the project: {listing(kept)}."

    def record(self, edit: Edit) -> None:
        """Make a change that cannot be undone. If it cannot be stored, nothing changes."""
        with self._editing:
            if self._lock.released:
                raise UserError(f"{self.path} is closed.")
            # Listing the folder is too slow for every spectrum, and a rival's edit would go here.
            if self._move_if_conflict([journal.new_segment(self.path, self._state.sequence + 1)]):
                self._announce_conflict()
            if self._lacks_journal:  # After this edit, the missing journal no longer fits.
                self._start_afresh(_new_history(self.contents), list(self._files.segments))
                self._lacks_journal = False
            before = self._state
            state = before.after(self._writer, before.sequence + 1, edit.apply(before.contents))
            record = journal.Record(
                project=state.project,
                sequence=state.sequence,
                writer=self._writer,
                follows=before.last_writer,
                edit=edit,
            )
            self._files.append(record)
            self._state = state

    def edit(self, title: str, edit: Undoable) -> None:
        """Store and apply an edit as one step of the undo history, called `title`."""
        with self._editing:
            back = edit.inverse(self.contents)
            self.record(edit)
            self.done.append(Change(title, edit, back))
            self.undone.clear()

    def add(
        self,
        spectra: AddSpectra,
        title: str = "",
        along: Callable[[int], Sequence[Setting | Decide]] = lambda first_id: (),
    ) -> None:
        """Add spectra under the project's next free ids. With a `title` this can be undone.

        `along` is given the first of those ids, and returns edits that belong to the same step.
        """
        with self._editing:
            check_spectra(self.contents.origin_table.rows + len(spectra.ids))
            check_points(max(len(block.axis) for block in spectra.blocks))
            spectra = spectra.numbered_from(self.contents.next_id)
            more = along(spectra.ids[0])
            edit = Several(edits=(spectra, *more)) if more else spectra
            if title:
                self.edit(title, edit)
            else:
                self.record(edit)

    def undo(self) -> None:
        """Take back the last step in `done`, which must not be empty."""
        with self._editing:
            self.record(_dated_now(self.done[-1].back))
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        """Repeat the last step in `undone`, which must not be empty."""
        with self._editing:
            self.record(_dated_now(self.undone[-1].forward))
            self.done.append(self.undone.pop())

    def save(self) -> None:
        """Move the journal into the file. Edits can go on meanwhile, in a new segment."""
        if self._save():
            self._announce_conflict()

    def _save(self) -> bool:
        """Save, and return whether a conflict moved the project to a new file."""
        with self._saving:
            with self._editing:
                if self._lock.released:
                    return False
                if self._move_if_conflict(journal.segments(self.path)):
                    return True
                files, state = self._files, self._state
                if files.are_on_disk() and (self._lacks_journal or not files.segments):
                    return False
                held = files.end_segment()
            try:
                self._write(files, state, held)
            except Conflict:
                with self._editing:
                    return self._move_if_conflict(journal.segments(self.path))
        return False

    def _write(self, files: OwnFiles, state: Snapshot, held: Segments) -> None:
        """Replace the file and remove the `held` segments, unless it is someone else's by then."""
        with ExitStack() as swapping:

            def check_still_ours() -> None:
                swapping.enter_context(self._editing)  # No edit may find the file half adopted.
                is_lost = files is not self._files or files.is_replaced()
                if is_lost or self._has_rival(journal.segments(files.path)):
                    raise Conflict(f"{files.path} changed just now, and was left as it is.")
                files.keep_if_altered()

            files.adopt(hdf5.write(files.path, state, check_still_ours))
            # An empty segment that a crash left can have been begun again meanwhile.
            files.remove_segments(each for each in held if files.segments.get(each) == held[each])
            if held:
                files.mark()

    def _has_rival(self, segments: list[Path]) -> bool:
        """Whether another writer has the lock, or has edited our segments or any of these."""
        return self._lock.is_taken_over() or self._files.has_other_edits(self._state, segments)

    def _conflict(self, segments: list[Path]) -> str:
        """What has happened to the project's files, or "" if they are still its own."""
        with suppress(OSError):  # A scanner may hold the file. A save will check it again.
            if self._files.is_replaced():
                return _REPLACED
        return _SECOND_WRITER if self._has_rival(segments) else ""

    def _move_if_conflict(self, segments: list[Path]) -> bool:
        """If there is a conflict, go on in a new file. True if there was one."""
        conflict, old = self._conflict(segments), self._files
        if not conflict:
            return False
        try:
            self._move_to(free_name(old.path, "conflict copy"))
        except UserError:
            self._move_to(free_name(data_file(old.path.name), "conflict copy"))
        # A second writer may depend on our journal. To another file it means nothing.
        if conflict == _REPLACED:
            old.remove_segments(old.segments)
        self._conflict_notes.append(
            f"{old.path.name} {conflict} while it was open here. Both versions are kept.\n\n"
            f"Your version, with all your changes, is now {self.path}\n\n"
            f"The other version is {old.path}"
        )
        return True

    def _move_to(self, path: Path) -> None:
        lock, state = WriterLock(path), _new_history(self.contents)
        try:
            seal = write_under_free_name(path, state)
        except BaseException:
            lock.release()
            raise
        files = OwnFiles(path, seal)
        files.adopt(seal)
        old_lock, self._lock = self._lock, lock
        self._files, self._state, self._lacks_journal = files, state, False
        old_lock.release()

    def take_conflict(self) -> Conflict | None:
        """What the user has yet to be told about conflicts. It is given only once."""
        with self._editing:
            notes, self._conflict_notes = self._conflict_notes, []
        return Conflict("\n\n".join(notes)) if notes else None

    def _announce_conflict(self) -> None:
        if self.on_conflict:
            self.on_conflict()
        else:  # On the command line and in a notebook, this goes to standard error.
            logging.getLogger("ramanplate").warning(self._conflict_notes[-1])

    def save_copy(self, path: Path) -> None:
        """Write a separate project under an unused name, from what is in memory."""
        state = self._state
        write_new(path, state.contents)
        self._copied = state

    def close(self) -> None:
        """Save and release the lock. Raises UserError if the save fails or a conflict is untold."""
        problem = None
        try:
            self._save()
        except UserError as error:
            if self._copied is not self._state:
                problem = f"{error} {self._secure_changes()}"
        finally:
            self._lock.release()
        conflict = self.take_conflict()
        if problem:
            raise UserError(f"{conflict}\n\n{problem}" if conflict else problem)
        if conflict:
            raise conflict

    def _secure_changes(self) -> str:
        """Say where the changes are after a failed save. If they are nowhere, save a copy."""
        if self._files.are_on_disk() and not self._conflict(journal.segments(self.path)):
            return (
                f"Your changes are in the journal beside it ({self.path.name}{journal.MARK}…): "
                "keep those files with the project."
            )
        rescued = free_name(data_file(f"{self.path.stem}.h5"), "rescued")
        self.save_copy(rescued)
        return f"The whole project was saved as {rescued} instead."

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()
