"""A project's file with its journal replayed, and all that can be saved of a damaged journal."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..base.errors import UserError
from ..base.wording import count
from . import hdf5, journal
from .contents import Contents
from .edits import (
    AddSpectra,
    AdvanceRun,
    Decide,
    Edit,
    RemoveSpectra,
    SetLabel,
    SetMatches,
    Several,
)
from .snapshot import Snapshot
from .stamps import stamp_at

_CHECK = "check your latest changes, and the number of spectra in each well."
_DAMAGED = (
    "is damaged. Every change in it that could be read was applied, but at least one is lost: "
    + _CHECK
)
_FOREIGN = "belongs to another copy of the project, and was not applied. Import it for its spectra."


@dataclass(frozen=True)
class Loaded:
    """`state` is the `saved` file with its journal replayed.

    segments: the size and the first bytes of each of the journal's files.
    unread: what is wrong with each segment that was not replayed whole.
    """

    state: Snapshot
    saved: hdf5.Saved
    segments: dict[Path, tuple[int, bytes]]
    unread: dict[Path, str]
    lacks_journal: bool

    def notes(self, path: Path) -> list[str]:
        """Warnings for the user about anything that was lost or altered in the file at `path`."""
        said = journal_notes(self.unread)
        if self.lacks_journal:
            said.append(
                f"The latest changes to {path.name} are missing. It was moved, copied or renamed "
                "while in use, or after a crash, without its journal. To get them back, close it, "
                f"put the file that ends in {journal.MARK}{self.state.sequence + 1:08d} and any "
                f"later ones beside it, named to start with {path.name}, and open it again. Once "
                "you have made changes here, those files can only be imported, for their spectra."
            )
        if altered := self.name_for_altered(path):
            said.append(
                f"{path.name} was changed by another program, or is slightly damaged, but all "
                "that RamanPlate stored in it is as it was saved. The next save writes it anew, "
                f"and keeps the present file as {altered.name}."
            )
        return said

    def name_for_altered(self, path: Path) -> Path | None:
        """Where to keep a file that was altered, since it may hold another program's work."""
        if not self.saved.altered:
            return None
        when = datetime.fromtimestamp(self.saved.stamp.times[0] / 1e9)
        return path.with_stem(f"{path.stem} as found {when:%Y-%m-%d %H%M%S}")


def journal_notes(unread: dict[Path, str]) -> list[str]:
    """A sentence or two for each segment that was not replayed whole."""
    return [f"{segment.name} {problem}" for segment, problem in unread.items()]


def load(path: Path) -> Loaded:
    """What a project holds now. Writes nothing, and another process may be writing meanwhile."""
    # The journal first, because whatever a save removes from it is in the file by then.
    written = read_segments(path)
    saved = hdf5.read(path)
    state, unread = replayed(saved.state, written)
    if saved.marked and state.sequence == saved.state.sequence:
        # A record is on disk before the file is marked, so it may have come just now.
        written = read_segments(path)
        state, unread = replayed(saved.state, written)
    lacking = saved.marked and state.sequence == saved.state.sequence and not _has_loss(unread)
    if lacking and stamp_at(path) not in (saved.stamp, None):
        return load(path)
    first = journal.new_segment(path, state.sequence + 1)
    if lacking and first in written and first not in unread:
        unread[first], lacking = _cut_short(None), False
    segments = {each: (len(data), data[: journal.TALLY_BYTES]) for each, data in written.items()}
    return Loaded(state, saved, segments, unread, lacking)


def replayed(
    state: Snapshot, written: dict[Path, bytes], *, after_loss: bool = False
) -> tuple[Snapshot, dict[Path, str]]:
    """The project with these segments applied, and what is wrong with any of them.

    `after_loss` says that the project itself has lost something that an edit may refer to.
    """
    unread: dict[Path, str] = {}
    previous: Path | None = None
    for segment, data in written.items():
        tally = journal.tally_of(data)
        if tally and tally.sequence and state.holds(tally.writer, tally.sequence):
            continue  # A save took it in, and was cut off before it could remove it.
        for record in journal.records(data):
            if record is None:
                unread[segment] = _DAMAGED
            elif record.project != state.project:
                unread[segment] = _FOREIGN
                break
            elif not state.holds(record.writer, record.sequence):
                missed = record.sequence - state.sequence - 1
                if missed > 0 and previous and not record.follows:
                    # Format 1 has no tally, so only the next segment shows that one was cut.
                    unread.setdefault(previous, _cut_short(missed))
                is_next = missed == 0 and record.follows == state.last_writer
                if not (is_next or (missed > 0 and _has_loss(unread))):
                    unread[segment] = _FOREIGN
                    break
                state = _applied(record, state, after_loss or _has_loss(unread))
                previous = segment
        if tally and not state.holds(tally.writer, tally.sequence):
            missed = tally.sequence - state.sequence
            unread.setdefault(segment, _cut_short(missed) if missed > 0 else _FOREIGN)
    return state, unread


def _applied(record: journal.Record, state: Snapshot, after_loss: bool) -> Snapshot:
    edit = _still_applicable(record.edit, state.contents) if after_loss else record.edit
    contents = edit.apply(state.contents) if edit else state.contents
    return state.after(record.writer, record.sequence, contents)


def _has_loss(unread: dict[Path, str]) -> bool:
    return any(problem != _FOREIGN for problem in unread.values())


def _cut_short(missed: int | None) -> str:
    lost = "at least one" if missed is None else count(missed, "change")
    return (
        f"is cut short. Every change that is whole in it was applied, but it lost {lost}: {_CHECK}"
    )


def read_segments(path: Path) -> dict[Path, bytes]:
    """The bytes of each of the journal's files, oldest first."""
    written = {}
    for segment in journal.segments(path):
        try:
            with suppress(FileNotFoundError):
                written[segment] = segment.read_bytes()
        except OSError as error:
            raise UserError(f"Cannot read the journal {segment}: {error.strerror}.") from error
    return written


def _still_applicable(edit: Edit, contents: Contents) -> Edit | None:
    """The part of an edit that can still be applied after an earlier edit was lost."""
    if isinstance(edit, AddSpectra):
        if edit.ids[0] < contents.next_id and edit.ids[0] in contents.origin.index:
            return None
        if int(edit.origin.get("run", ["-1"])[0] or -1) >= len(contents.runs):
            return edit.model_copy(update={"origin": edit.origin | {"run": [""] * len(edit.ids)}})
    elif isinstance(edit, AdvanceRun):
        return edit if edit.number < len(contents.runs) else None
    elif isinstance(edit, SetMatches):
        return edit if edit.standard in contents.origin.index else None
    elif isinstance(edit, RemoveSpectra):
        return RemoveSpectra(ids=[key for key in edit.ids if key in contents.origin.index])
    elif isinstance(edit, SetLabel | Decide):
        field = "values" if isinstance(edit, SetLabel) else "decisions"
        known = {k: v for k, v in getattr(edit, field).items() if k in contents.origin.index}
        return edit.model_copy(update={field: known}) if known else None
    elif isinstance(edit, Several):
        edits = []
        for each in edit.edits:  # A later one may be about spectra that an earlier one adds.
            if fitting := _still_applicable(each, contents):
                edits.append(fitting)
                contents = fitting.apply(contents)
        return edit.model_copy(update={"edits": tuple(edits)})
    return edit
