"""Changing a design whose plates may have been measured already."""

from ramanplate.engine.acquisition.plan import Design, Layout
from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import column
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import SetDesign, SetLabel, Several
from ramanplate.engine.wording import listing


def redesign(contents: Contents, design: Design) -> Several:
    """A label that is corrected on the plate is corrected on that well's spectra too."""
    corrections: dict[str, dict[int, str]] = {}
    for before in contents.design.plates:
        after = design.plate(before.name)
        runs = [run for run in contents.runs if run.plate.name == before.name]
        if not runs or after == before:
            continue
        if after is None or after.kind != before.kind:
            raise UserError(f"Plate {before.name} has been measured, so it stays as it is.")
        visited = {v.well for run in runs for v in run.visits if v.well in before.wells}
        if recast := sorted(name for name in visited if _role(after, name) != _role(before, name)):
            raise UserError(
                f"{listing(recast)} of plate {before.name} are part of a run, so what they hold "
                "cannot change. Their labels can, and their spectra can be rejected in Review."
            )
        labels = contents.labels[column(contents.labels, "plate") == before.name]
        for key, well in column(labels, "well").items():
            if well in visited:
                old, new = before.wells[well].labels, after.wells[well].labels
                for name in (name for name in old | new if old.get(name) != new.get(name)):
                    corrections.setdefault(name, {})[key] = new.get(name, "")
    relabelled = (SetLabel(name=name, values=values) for name, values in corrections.items())
    return Several(edits=(SetDesign(design=design), *relabelled))


def _role(plate: Layout, well: str) -> str | None:
    return plate.wells[well].role if well in plate.wells else None
