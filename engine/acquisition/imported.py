"""Plates that were imported, seen as part of the design."""

from ..data.labels import column
from ..data.plan import Design, Layout, Well
from ..project.contents import Contents
from .layouts import label_names


def imported_plates(design: Design, contents: Contents) -> list[Layout]:
    """A layout for each plate that has spectra but is not in the design.

    Its wells carry the labels that the design uses, and "culture".
    """
    labels, names = contents.sample_labels, [*label_names(design.plates), "culture"]
    plates, wells = column(labels, "plate"), column(labels, "well")
    others = (wells != "") & ~plates.isin(["", *(plate.name for plate in design.plates)])
    firsts = labels[others & ~(plates + " " + wells).duplicated()]
    found: dict[str, dict[str, Well]] = {}
    columns = (column(firsts, name).tolist() for name in ("plate", "well", *names))
    for plate, well, *values in zip(*columns, strict=True):
        if given := {name: value for name, value in zip(names, values, strict=True) if value}:
            found.setdefault(plate, {})[well] = Well(labels=given)
    return [Layout(name=name, wells=filled) for name, filled in found.items()]
