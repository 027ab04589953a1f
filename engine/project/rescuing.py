"""A new project from all that is whole in a damaged one."""

from dataclasses import replace
from pathlib import Path

from ..base.errors import UserError
from ..base.hdf5_files import DAMAGE_ERRORS, Damaged, OtherKind
from ..base.hdf5_seal import find_seal
from ..base.places import resolved
from ..base.wording import count, listing
from ..data.labels import column, distinct
from ..data.plan import Run
from ..declared import changed
from . import hdf5
from .contents import Contents, used_columns
from .edits import RemoveSpectra
from .loading import journal_notes, read_segments, replayed
from .salvage import Salvaged, salvage
from .store import write_new


def rescue(path: Path, new: Path) -> list[str]:
    """Write all that is whole in the project `path` to `new`, and say what is rescued and lost.

    The damaged file and its journal stay as they are.
    """
    salvaged = _salvaged(path)
    damaged = salvaged.damaged
    written = read_segments(resolved(path))
    state, unread = replayed(salvaged.state, written, after_loss=not salvaged.is_checked)
    before = state.contents
    lost = sorted(damaged.intersection(before.origin.index))
    if len(lost) == len(before.origin) > 0:
        raise _too_damaged(path)
    contents = replace(
        RemoveSpectra(ids=lost).apply(before),
        decisions={key: made for key, made in before.decisions.items() if key not in damaged},
        matches={key: each for key, each in before.matches.items() if key not in damaged},
    )
    runs = (_rewound(before, number, damaged) for number in range(len(before.runs)))
    write_new(new, replace(contents, runs=tuple(runs)))
    total = len(before.origin) + salvaged.unreadable
    said = [f"Rescued {len(contents.origin):,} of {count(total)} into {new.name}."]
    said += [*_losses(before, lost), *salvaged.notes, *journal_notes(unread)]
    if not written and _is_marked(path):
        said.append(f"The latest changes are missing too: {path.name} is without its journal.")
    return said


def _salvaged(path: Path) -> Salvaged:
    refusal = _too_damaged(path)
    try:
        hdf5.FORMAT.check(path)
    except Damaged:
        pass
    except OtherKind as error:  # The damage may be in the very name of its format.
        refusal = error
    try:
        salvaged = salvage(path) if path.is_file() and path.stat().st_size else None
    except DAMAGE_ERRORS as error:
        raise refusal from error
    if salvaged is None or not (salvaged.state.contents.blocks or salvaged.is_checked):
        raise refusal
    return salvaged


def _too_damaged(path: Path) -> UserError:
    return UserError(
        f"Too little of {path} is whole to rescue. Copy it again, or restore it from a backup. "
        "A journal beside it can be imported."
    )


def _is_marked(path: Path) -> bool:
    """Whether the file says that a journal has begun, as far as its seal can still tell."""
    with path.open("rb") as stream:
        seal = find_seal(stream)
        if seal is None:
            return False
        stream.seek(seal.mark_at)
        return stream.read(1) == b"\1"


def _rewound(contents: Contents, number: int, damaged: set[int]) -> Run:
    """The run of this number, set back to before any last spectra it lost, so it can resume."""
    run, origin = contents.runs[number], contents.origin
    visits = column(origin, "visit")[column(origin, "run") == str(number)].astype(int)
    lost = visits.index.isin(damaged)
    if not lost.any():
        return run
    run = changed(run, message=f"It lost {count(lost.sum())} in a damaged file.")
    if not lost[-1]:
        return run
    return changed(run, state="stopped", visits_done=max(visits[~lost], default=0))


def _losses(contents: Contents, lost: list[int]) -> list[str]:
    if not lost:
        return []
    table = contents.labels.loc[lost]
    named = [("role", contents.origin.loc[lost, "role"]), *used_columns(table).items()]
    told = (f"{name} {listing(distinct(values), 12)}" for name, values in named)
    return [f"Lost: {count(len(lost))}, with {'; '.join(told)}."]
