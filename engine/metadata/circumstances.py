"""What the files say of how each spectrum was measured: its date, its settings and its axis."""

import json

import numpy as np
import pandas as pd

from ..data.labels import as_dates, column
from ..project.contents import Contents

# The columns of `Contents.origin` that are settings, each with its name and unit.
SETTINGS = {
    "device": ("instrument", ""),
    "exposure_ms": ("exposure", " ms"),
    "averages": ("number of averages", ""),
    "power_percent": ("laser power", "%"),
    "laser_nm": ("laser line", " nm"),
}
AXIS = "Raman-shift axis"
# Comes before the name of a setting in a vendor's own words.
VENDOR_SETTING = "setting "


def times(origin: pd.DataFrame, local: bool = False) -> pd.Series:
    """When each spectrum was measured, or NaT. With `local`, by the clock in the lab."""
    texts = column(origin, "time")
    if local:
        texts = texts.str.replace(r"(:\d\d(?:\.\d+)?)[-+]\d\d:\d\d$", r"\1", regex=True)
    return as_dates(texts)


def as_set(origin: pd.DataFrame, key: str) -> pd.Series:
    """One of the `SETTINGS` as the user set it. How many frames an adaptive run took is none."""
    values, limits = column(origin, key), column(origin, f"most_{key}")
    return values.where(limits == "", "up to " + limits)


def axis_numbers(contents: Contents, ids: np.ndarray) -> pd.Series:
    """By id: "axis 1", "axis 2" and so on, equal for spectra that came on the same axis."""
    numbers: dict[bytes, int] = {}
    axis_of = np.zeros(contents.next_id, int)
    for block in contents.blocks:
        axis_of[block.ids] = numbers.setdefault(block.axis.tobytes(), len(numbers) + 1)
    return "axis " + pd.Series(axis_of[ids], ids).astype(str)


def circumstances(contents: Contents, ids: np.ndarray) -> dict[str, pd.Series]:
    """The month, day, settings and axis of these spectra: by name, a series indexed by id.

    The values are text that could be a label, with "" where it is not known.
    """
    origin = contents.origin.loc[ids]
    when = times(origin, local=True)
    return {
        "month of measuring": when.dt.strftime("%Y-%m").fillna(""),
        "day of measuring": when.dt.strftime("%Y-%m-%d").fillna(""),
        **{name: as_set(origin, key) for key, (name, _) in SETTINGS.items()},
        AXIS: axis_numbers(contents, ids),
        **vendor_settings(origin),
    }


def vendor_settings(origin: pd.DataFrame) -> dict[str, pd.Series]:
    """Each setting in the files' own headers, as text. Names match in any letter case."""
    codes, texts = pd.factorize(column(origin, "settings"))
    spelling: dict[str, str] = {}
    rows = [
        {spelling.setdefault(name.casefold(), name): value for name, value in settings.items()}
        for settings in (json.loads(text or "{}") for text in texts)
    ]
    return {
        f"{VENDOR_SETTING}{name}": pd.Series(values.to_numpy()[codes], origin.index)
        for name, values in pd.DataFrame(rows, dtype=str).fillna("").items()
    }
