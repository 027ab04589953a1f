"""Sheets of a plate map that are copies of its first, with a few wells changed."""

from collections.abc import Sequence

from ..data.labels import distinct
from .plate_parts import Grid, Part, is_default_name

# The layouts of two plates seldom agree in this share of the wells of every label.
_ALIKE = 0.9


def copies_of_first(parts: Sequence[Part]) -> dict[str, list[str]]:
    """For each sheet that nearly repeats the first, the wells in which it differs.

    Only sheets with default names, such as Sheet2, are taken for copies.
    """
    sheets: dict[str, list[Grid]] = {}
    for part in parts:
        if isinstance(part, Grid) and part.corner and not part.titles:
            sheets.setdefault(part.sheet, []).append(part)
    if not sheets or not all(map(is_default_name, sheets)):
        return {}
    first, copies = next(iter(sheets.values())), {}
    for name, grids in list(sheets.items())[1:]:
        if [grid.corner for grid in grids] != [grid.corner for grid in first]:
            continue
        pairs = zip(first, grids, strict=True)
        differing = [(_differences(one, other), len(one.values)) for one, other in pairs]
        if all(len(wells) <= (1 - _ALIKE) * filled for wells, filled in differing):
            copies[name] = distinct(well for wells, _ in differing for well in wells)
    return {name: wells for name, wells in copies.items() if wells}


def _differences(one: Grid, other: Grid) -> list[str]:
    wells = one.values | other.values
    return [well for well in wells if one.values.get(well) != other.values.get(well)]
