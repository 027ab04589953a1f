"""The files of an open project, and noticing when they are no longer its own."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..base.hdf5_seal import Seal
from . import journal
from .loading import Loaded
from .snapshot import Snapshot
from .stamps import Stamp, stamp_at, stamp_of

# The size and the tally of each of the journal's files.
Segments = dict[Path, tuple[int, bytes]]


class OwnFiles:
    """What a writer last read or wrote at `path`. It changes or removes no file that differs.

    segments: those that hold what the project file does not.
    growing_bytes: the size of the segment that takes the next edit, or 0 if it starts a new one.
    """

    def __init__(self, path: Path, seal: Seal) -> None:
        self.path = path
        self.segments: Segments = {}
        self.growing_bytes = 0
        self._latest_segment = path
        self._keep_altered_as: Path | None = None
        self._seal = seal
        # None until the file has been compared with the seal.
        self._stamp: Stamp | None = None

    @classmethod
    def as_loaded(cls, path: Path, loaded: Loaded) -> "OwnFiles":
        """The files at `path` as `load` found them."""
        files = cls(path, loaded.saved.seal)
        files.segments, files._stamp = dict(loaded.segments), loaded.saved.stamp
        files._keep_altered_as = loaded.name_for_altered(path)
        return files

    def are_on_disk(self) -> bool:
        """Whether the project file and all its journal's segments still exist."""
        return all(map(os.path.exists, [self.path, *self.segments]))

    def is_replaced(self) -> bool:
        """Whether the project file now has other content. A touch, or a true copy, has not.

        Raises OSError if the file is there but cannot be read.
        """
        try:
            with self.path.open("rb") as stream:
                last_seen = self._stamp
                if not self._is_ours(stream):
                    return True
        except (FileNotFoundError, NotADirectoryError):
            return False
        if self._stamp != last_seen and self.growing_bytes:
            self.mark()  # The copy that was put back may be from before the journal began.
        return False

    def has_other_edits(self, state: Snapshot, among: Iterable[Path]) -> bool:
        """Whether someone else has changed our journal, or written any of these segments."""
        for segment in {*self.segments, *among}:
            found = _segment_at(segment)
            if found is None or found == self.segments.get(segment):
                continue
            tally = journal.tally_of(found[1])
            came_back = tally is not None and state.holds(tally.writer, tally.sequence)
            if segment in self.segments or not came_back:
                return True
        return False

    def append(self, record: journal.Record) -> None:
        """Put an edit on disk, in a new segment if none is growing."""
        segment, offset = self._latest_segment, self.growing_bytes
        if not (offset and os.path.exists(segment)):  # noqa: PTH110 (Path.exists can raise)
            segment, offset = journal.new_segment(self.path, record.sequence), 0
            if segment in self.segments:  # A crash left it, without one whole edit.
                self.remove_segments([segment])
        size, tally = journal.append(segment, offset, record)
        self.segments[segment] = size, tally
        self._latest_segment, self.growing_bytes = segment, size
        if not offset:
            self.mark()

    def end_segment(self) -> Segments:
        """Let the next edit start a new segment. Gives all the segments so far."""
        self.growing_bytes = 0
        return dict(self.segments)

    def remove_segments(self, segments: Iterable[Path]) -> None:
        """Forget these segments, and delete those that nobody else has changed."""
        for segment in list(segments):
            known = self.segments.pop(segment)
            if _segment_at(segment) == known:
                with suppress(OSError):  # One that stays is skipped by the next replay.
                    segment.unlink()

    def keep_if_altered(self) -> None:
        """Before the file is written anew: keep a copy, if another program had changed it."""
        if self._keep_altered_as and self.path.exists():
            shutil.copy2(self.path, self._keep_altered_as)
        self._keep_altered_as = None

    def adopt(self, seal: Seal) -> None:
        """Take the file that was just written with this seal as the project file."""
        stamp = stamp_at(self.path)
        self._seal = seal
        self._stamp = stamp if stamp and seal.packed() in stamp.head else None

    def mark(self) -> None:
        """Record that a journal has begun, so that the file can tell if the two are parted.

        This one byte is all that is ever written in place. If it cannot be, the edit still stands.
        """
        if not (self.segments and self._seal.mark_at):
            return
        # The file that is checked is the one that is written, whatever is renamed meanwhile.
        with suppress(OSError), self.path.open("r+b") as stream:
            if self._is_ours(stream):
                stream.seek(self._seal.mark_at)
                stream.write(b"\1")
                stream.flush()
                self._stamp = stamp_of(stream)

    def _is_ours(self, stream: BinaryIO) -> bool:
        stamp = stamp_of(stream)
        if stamp != self._stamp and not self._seal.fits(stream):
            return False
        self._stamp = stamp
        return True


def _segment_at(segment: Path) -> tuple[int, bytes] | None:
    stamp = stamp_at(segment)
    return None if stamp is None else (stamp.size, stamp.head[: journal.TALLY_BYTES])
