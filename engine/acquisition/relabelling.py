"""Storing a design whose plates may be on the bench already, or measured."""

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import distinct
from ..data.plan import Design, Layout, Run, Well
from ..project.contents import Contents
from ..project.edits import SetDesign, Several
from ..project.store import Project


def redesign(contents: Contents, design: Design) -> SetDesign:
    """The edit that stores this design, unless it contradicts a run. It changes no spectrum."""
    for run in contents.runs:
        before, after = contents.design.plate(run.plate.name), design.plate(run.plate.name)
        if before is None or after == before:
            continue
        if after is None or after.kind != before.kind:
            raise UserError(f"Plate {before.name} has been measured, so it stays as it is.")
        wells = {v.well for v in run.visits if before.wells.get(v.well) != after.wells.get(v.well)}
        _check_wells(run, after, distinct(wells))
    return SetDesign(design=design)


def record_design(project: Project, design: Design) -> None:
    """Store a design that a printed sheet or a run depends on, and drop design edits from undo."""
    if design != project.contents.design:
        project.record(SetDesign(design=design))
    for history in (project.done, project.undone):
        history[:] = [change for change in history if not _sets_design(change.forward)]


def _sets_design(edit: object) -> bool:
    return (
        any(map(_sets_design, edit.edits))
        if isinstance(edit, Several)
        else isinstance(edit, SetDesign)
    )


def _check_wells(run: Run, plate: Layout, changed: list[str]) -> None:
    emptied = [name for name in changed if name not in plate.wells]
    if emptied and run.state != "finished":
        raise UserError(
            f"An unfinished run of plate {plate.name} measures {listing(emptied)}. Finish that run "
            "before you empty them."
        )
    filled = (name for name in changed if name in plate.wells)
    if recast := [n for n in filled if _content(plate.wells[n]) != _content(run.plate.wells[n])]:
        raise UserError(
            f"{listing(recast)} of plate {plate.name} are part of a run, so what they hold "
            "cannot change. Their labels can, and their spectra can be rejected in Review."
        )


def _content(well: Well) -> str:
    """A sample and a control differ only by a label."""
    return "cells" if well.holds_cells else well.role
