"""The project's HDF5 file. docs/project-file.md gives the layout."""

import io
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from ramanplate.engine.acquisition.plan import Design, Run
from ramanplate.engine.errors import UserError
from ramanplate.engine.files import replacing
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.project.contents import Block, Contents, Decision, LogEntry, Matches, merged
from ramanplate.engine.project.growing import GrowingTable, text_table
from ramanplate.engine.roles import Roles
from ramanplate.engine.sparse.contrast import Contrast
from ramanplate.engine.validation.analysis import Analysis

FORMAT = "RamanPlate project"
FORMAT_VERSION = 1
_MATCHES = TypeAdapter(dict[int, Matches])


@dataclass(frozen=True)
class Snapshot:
    """The contents of the project with this id after its first `sequence` edits."""

    project: str
    sequence: int
    contents: Contents


def write(path: Path, snapshot: Snapshot) -> None:
    # Built in memory, because HDF5 can crash the process when a write to disk fails.
    image, contents = io.BytesIO(), snapshot.contents
    with h5py.File(image, "w") as file:
        file.attrs.update(
            format=FORMAT,
            format_version=FORMAT_VERSION,
            project=snapshot.project,
            sequence=snapshot.sequence,
            next_id=contents.next_id,
        )
        raw = file.create_group("raw")
        for number, block in enumerate(merged(contents.blocks)):
            group = raw.create_group(str(number))
            group.update(id=block.ids, axis=block.axis, intensity=block.intensity)
            group["axis"].attrs["unit"] = (
                "pixel" if block.pixels else "nm" if block.laser_nm else "cm-1"
            )
            if block.laser_nm is not None:
                group.attrs["laser_nm"] = block.laser_nm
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
    with replacing(path) as target:
        target.write(image.getbuffer())


def read(path: Path) -> Snapshot:
    check(path)
    try:
        with _opened(path) as file:
            return Snapshot(file.attrs["project"], int(file.attrs["sequence"]), _contents(file))
    except (OSError, KeyError, ValueError, RuntimeError, TypeError) as error:
        raise _damaged(path, error) from error


def check(path: Path) -> None:
    """Refuse anything but a project that this release can read."""
    try:
        if not path.exists():
            raise UserError(f"There is no project at {path}.")
        attributes = {}
        if path.is_file() and h5py.is_hdf5(path):
            with _opened(path) as file:
                attributes = dict(file.attrs)
    except PermissionError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except (OSError, KeyError, RuntimeError) as error:
        raise _damaged(path, error) from error
    if str(attributes.get("format")) != FORMAT:
        raise UserError(
            f"{path} is not a RamanPlate project, and was left as it is. "
            "If it holds spectra, import it into a project."
        )
    if attributes.get("format_version") != FORMAT_VERSION:
        raise UserError(
            f"{path} was written by a newer RamanPlate (format {attributes.get('format_version')}; "
            f"this release reads {FORMAT_VERSION}). Update RamanPlate to open it."
        )


def _opened(path: Path) -> h5py.File:
    # The file is never changed in place, so HDF5's lock would only get in the way.
    return h5py.File(path, "r", locking=False)


def _damaged(path: Path, error: Exception) -> UserError:
    return UserError(
        f"{path} is damaged or incomplete, and was left as it is. If it was copied, copy it "
        f"again; otherwise restore it from a backup. ({str(error).splitlines()[0]})"
    )


def _contents(file: h5py.File) -> Contents:
    groups = (file["raw"][name] for name in sorted(file["raw"], key=int))
    decisions = file["decisions"]
    return Contents(
        blocks=tuple(
            Block(
                group["id"][:],
                group["axis"][:],
                group["intensity"][:],
                group.attrs.get("laser_nm"),
                group["axis"].attrs["unit"] == "pixel",
            )
            for group in groups
        ),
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
