"""The project's HDF5 file. docs/project-file.md gives the layout."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from ramanplate.engine.acquisition.plan import Design, Run
from ramanplate.engine.hdf5_files import Format, Rows
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.project.contents import Block, Contents, Decision, LogEntry, Matches, by_axis
from ramanplate.engine.project.growing import GrowingTable, text_table
from ramanplate.engine.roles import Roles
from ramanplate.engine.sparse.contrast import Contrast
from ramanplate.engine.validation.analysis import Analysis
from ramanplate.engine.wording import count

FORMAT = Format(
    noun="project",
    version=1,
    if_other="If it holds spectra, import it into a project.",
    if_damaged="Otherwise restore it from a backup, or rescue what is whole: `ramanplate rescue`.",
)
_MATCHES = TypeAdapter(dict[int, Matches])


@dataclass(frozen=True)
class Snapshot:
    """The contents of the project with this id after its first `sequence` edits."""

    project: str
    sequence: int
    contents: Contents


def write(path: Path, snapshot: Snapshot) -> None:
    contents = snapshot.contents
    raw = {f"raw/{number}": same for number, same in enumerate(by_axis(contents.blocks))}
    # Last in the file, so that a copy which is cut short has all but its last spectra.
    values = {f"{name}/intensity": _intensities(same) for name, same in raw.items()}
    with FORMAT.writing(path, values) as file:
        file.attrs.update(
            project=snapshot.project, sequence=snapshot.sequence, next_id=contents.next_id
        )
        file["journal"] = np.uint8(0)
        _write_table(file.create_group("origin"), contents.origin)
        _write_table(file.create_group("labels"), contents.labels)
        decisions = contents.decisions
        file["decisions/id"] = np.array(list(decisions), "int64")
        file["decisions/keep"] = np.array([made.keep for made in decisions.values()], bool)
        file["decisions/blind"] = np.array([made.blind for made in decisions.values()], bool)
        _write_texts(file, "decisions/reason", [made.reason for made in decisions.values()])
        _write_texts(file, "decisions/log", [e.model_dump_json() for e in contents.decision_log])
        file["recipe"] = contents.recipe.model_dump_json()
        file["matches"] = _MATCHES.dump_json(contents.matches).decode()
        file["design"] = contents.design.model_dump_json()
        _write_texts(file, "runs", [run.model_dump_json() for run in contents.runs])
        file["roles"] = contents.roles.model_dump_json()
        _write_texts(
            file, "analyses", [analysis.model_dump_json() for analysis in contents.analyses]
        )
        _write_texts(file, "contrasts", [each.model_dump_json() for each in contents.contrasts])
        file.create_group("raw")
        for (name, same), rows in zip(raw.items(), values.values(), strict=True):
            _describe_raw(file.create_group(name), same, rows)


def read(path: Path) -> Snapshot:
    with FORMAT.reading(path) as file:
        snapshot, damaged = _snapshot(file)
        if damaged:
            raise ValueError(f"{count(len(damaged))} not as saved")
        return snapshot


def read_damaged(path: Path) -> tuple[Snapshot, set[int]]:
    """With the ids of the spectra whose values are not those that were saved."""
    with FORMAT.reading(path, even_if_short=True) as file:
        return _snapshot(file)


def last_known_edit(path: Path) -> int:
    """The number of the latest edit that the file knows to exist, in itself or in a journal."""
    with FORMAT.reading(path) as file:
        return int(file.attrs["sequence"]) + ("journal" in file and bool(file["journal"][()]))


def mark_journal(path: Path) -> None:
    """Record that a journal has begun, so that the file can tell if the two are parted.

    This one byte is all that is ever written in place. No edit fails for want of it.
    """
    with suppress(OSError, KeyError), path.open("r+b") as stream:
        with h5py.File(stream, "r") as file:
            offset = file["journal"].id.get_offset()
        stream.seek(offset)
        stream.write(b"\1")


def _snapshot(file: h5py.File) -> tuple[Snapshot, set[int]]:
    blocks, damaged = [], set[int]()
    for name in sorted(file["raw"], key=int):
        group = file["raw"][name]
        block = Block(
            group["id"][:],
            group["axis"][:],
            group["intensity"][:],
            group.attrs.get("laser_nm"),
            group["axis"].attrs["unit"] == "pixel",
        )
        blocks.append(block)
        if "crc32" in group:
            changed = group["crc32"][:] != _checksums(block.axis, [block.intensity])
            damaged.update(block.ids[changed].tolist())
    contents = _contents(file, tuple(blocks))
    return Snapshot(file.attrs["project"], int(file.attrs["sequence"]), contents), damaged


def _contents(file: h5py.File, blocks: tuple[Block, ...]) -> Contents:
    decisions = file["decisions"]
    return Contents(
        blocks=blocks,
        origin_table=GrowingTable(_read_table(file["origin"])),
        label_table=GrowingTable(_read_table(file["labels"])),
        next_id=int(file.attrs["next_id"]),
        recipe=Recipe.model_validate_json(file["recipe"][()]),
        roles=Roles.model_validate_json(file["roles"][()]),
        matches=_MATCHES.validate_json(file["matches"][()]),
        design=Design.model_validate_json(file["design"][()]),
        runs=tuple(Run.model_validate_json(text) for text in file["runs"][:]),
        decisions={
            int(key): Decision(keep=bool(keep), blind=bool(blind), reason=reason.decode())
            for key, keep, blind, reason in zip(
                *(decisions[name][:] for name in ("id", "keep", "blind", "reason")), strict=True
            )
        },
        decision_log=tuple(LogEntry.model_validate_json(text) for text in decisions["log"][:]),
        analyses=tuple(Analysis.model_validate_json(text) for text in file["analyses"][:]),
        contrasts=tuple(Contrast.model_validate_json(text) for text in file["contrasts"][:]),
    )


def _intensities(blocks: list[Block]) -> Rows:
    dtype = np.result_type(*{block.intensity.dtype for block in blocks})
    return [block.intensity.astype(dtype, copy=False) for block in blocks]


def _describe_raw(group: h5py.Group, blocks: list[Block], rows: Rows) -> None:
    first = blocks[0]
    ids = np.concatenate([block.ids for block in blocks])
    group.update(id=ids, axis=first.axis, crc32=_checksums(first.axis, rows))
    group["axis"].attrs["unit"] = "pixel" if first.pixels else "nm" if first.laser_nm else "cm-1"
    if first.laser_nm is not None:
        group.attrs["laser_nm"] = first.laser_nm


def _checksums(axis: np.ndarray, rows: Rows) -> np.ndarray:
    start = zlib.crc32(axis.tobytes())
    return np.array([zlib.crc32(row.tobytes(), start) for part in rows for row in part], "uint32")


def _write_texts(group: h5py.Group, name: str, values: list[str] | np.ndarray) -> None:
    group.create_dataset(name, data=np.array(values, object), dtype=h5py.string_dtype())


def _write_table(group: h5py.Group, table: pd.DataFrame) -> None:
    # Column names are data, not HDF5 names, so a label may be called "a/b" or ".".
    group["id"] = table.index.to_numpy()
    _write_texts(group, "names", list(table.columns))
    _write_texts(group, "values", table.to_numpy(object))


def _read_table(group: h5py.Group) -> pd.DataFrame:
    names, values = group["names"].asstr()[:], group["values"].asstr()[:]
    return text_table(group["id"][:], {name: list(values[:, at]) for at, name in enumerate(names)})
