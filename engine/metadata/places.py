"""Where spectra were measured, and which of them make a map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.labels import column
from ..project.contents import Contents
from .provenance import short_sources

_FEWEST = 3
# A well with fewer spectra is one sample, spotted several times, and no picture of anything.
_FEWEST_IN_A_MAPPED_WELL = 50
# WITec's text export has no scale, but ends each spectrum's heading with its pixel, as "(3/0)".
_PIXEL = r'\((\d+)/(\d+)\)"'


@dataclass(frozen=True, eq=False)
class Map:
    """places: `x` and `y` by id, in `unit`. y_down: whether the least y belongs at the top."""

    places: pd.DataFrame
    unit: str = "µm"
    y_down: bool = False


def maps_of(contents: Contents) -> dict[str, Map]:
    """By name: a well in one run, else one file at one depth, else a folder's single files."""
    places = _places(contents)
    if not len(places):
        return {}
    labels, origin = contents.labels.loc[places.index], contents.origin.loc[places.index]
    sources = short_sources(contents)[places.index]
    names = sources.where(
        sources.duplicated(keep=False), sources.str.replace("[^/]*$", "", regex=True)
    )
    plates, wells = (column(labels, name) for name in ("plate", "well"))
    names = names.where(wells == "", (plates + " " + wells + ", " + names).str.strip(" ,"))
    is_stacked = places.assign(name=names).duplicated().groupby(names).transform("mean") >= 0.5
    depths = column(origin, "z_um")
    names = names.where(~is_stacked | (depths == ""), names + ", z = " + depths + " µm")
    in_pixels, found = column(origin, "x_um") == "", {}
    for name, own in places.groupby(names.replace("", "All"), sort=False):
        if len(own.drop_duplicates()) >= _FEWEST:
            first = own.index[0]
            # Instruments draw the first line of a scan at the top. A user's own table is a graph.
            is_graph = origin.at[first, "source"].lower().endswith((".csv", ".xlsx"))
            y_down = not is_graph and own["y"].iloc[0] < own["y"].iloc[-1]
            found[str(name)] = Map(own, "pixels" if in_pixels[first] else "µm", bool(y_down))
    return found


def pictured(contents: Contents) -> pd.DataFrame:
    """The `x` and `y`, by id, of the spectra that are pixels of a picture."""
    places = _places(contents)
    labels, sources = contents.labels.loc[places.index], contents.origin["source"][places.index]
    wells = column(labels, "well")
    sizes = wells.groupby([sources, column(labels, "plate"), wells]).transform("size")
    return places[sizes >= np.where(wells == "", _FEWEST, _FEWEST_IN_A_MAPPED_WELL)]


def _places(contents: Contents) -> pd.DataFrame:
    origin = contents.origin.loc[contents.sample_labels.index]
    places = pd.DataFrame({axis: column(origin, f"{axis}_um") for axis in "xy"})
    headings = column(origin, "imported_labels")[places["x"] == ""]
    pixels = headings[headings.str.contains(')"', regex=False)].str.extract(_PIXEL)
    places.loc[pixels.index] = pixels.to_numpy()
    places = places.apply(pd.to_numeric, errors="coerce").astype(float)
    return places[np.isfinite(places).all(axis=1)]
