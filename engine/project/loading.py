"""A project's file with its journal replayed, and all that can be saved of a damaged journal."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ramanplate.engine.errors import UserError
from ramanplate.engine.project import hdf5, journal
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import (
    AddSpectra,
    AdvanceRun,
    Decide,
    Edit,
    RemoveSpectra,
    SetLabel,
    SetMatches,
    Several,
)
from ramanplate.engine.project.hdf5 import Snapshot


@dataclass(frozen=True)
class Loaded:
    """`unread` says what is wrong with each segment that was not replayed whole."""

    state: Snapshot
    unread: dict[Path, str]
    lacks_journal: bool

    def notes(self, path: Path) -> list[str]:
        lacking = (
            f"The latest changes to {path.name} are missing. It was moved, copied or renamed "
            "while in use, or after a crash, without its journal. To get them back, close it, put "
            f"the file that ends in {journal.MARK}{self.state.sequence + 1:08d} and any later ones "
            f"beside it, named to start with {path.name}, and open it again. Once you have made "
            "changes here, those files can only be imported, for their spectra."
        )
        said = [f"{segment.name} {problem}" for segment, problem in self.unread.items()]
        return said + [lacking] * self.lacks_journal


_DAMAGED = (
    "is damaged. Every change in it that could be read was applied, but at least one is lost: "
    "check your latest changes, and the number of spectra in each well."
)
_FOREIGN = "belongs to another copy of the project, and was not applied. Import it for its spectra."


def load(path: Path) -> Loaded:
    # In this order, because another process may be writing. A record is on disk before the file is
    # marked, and whatever a save removes from the journal is in the file by then.
    expected, written = hdf5.last_known_edit(path), read_segments(path)
    state, unread = replayed(hdf5.read(path), written)
    return Loaded(state, unread, state.sequence < expected and _DAMAGED not in unread.values())


def replayed(state: Snapshot, written: dict[Path, bytes]) -> tuple[Snapshot, dict[Path, str]]:
    unread: dict[Path, str] = {}
    for segment, data in written.items():
        for record in journal.records(data):
            damaged = _DAMAGED in unread.values()
            if record is None:
                unread[segment] = _DAMAGED
            elif record.project != state.project or (
                record.sequence > state.sequence + 1 and not damaged
            ):
                unread[segment] = _FOREIGN
                break
            elif record.sequence > state.sequence:
                edit = _fitting(record.edit, state.contents) if damaged else record.edit
                contents = edit.apply(state.contents) if edit else state.contents
                state = Snapshot(state.project, record.sequence, contents)
    return state, unread


def read_segments(path: Path) -> dict[Path, bytes]:
    written = {}
    for segment in journal.segments(path):
        try:
            with suppress(FileNotFoundError):
                written[segment] = segment.read_bytes()
        except OSError as error:
            raise UserError(f"Cannot read the journal {segment}: {error.strerror}.") from error
    return written


def _fitting(edit: Edit, contents: Contents) -> Edit | None:
    """As much of the edit as still makes sense when one before it was lost."""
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
        fitting = (_fitting(each, contents) for each in edit.edits)
        return edit.model_copy(update={"edits": tuple(filter(None, fitting))})
    return edit
