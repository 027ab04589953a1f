"""What the files say of how each spectrum was measured: its date, its settings and its axis."""

import json

import numpy as np
import pandas as pd

from ramanplate.engine.labels import column
from ramanplate.engine.project.contents import Contents

# The columns of `Contents.origin` that are settings, each with its name and unit.
SETTINGS = {
    "device": ("instrument", ""),
    "exposure_ms": ("exposure", " ms"),
    "averages": ("number of averages", ""),
    "power_percent": ("laser power", "%"),
    "laser_nm": ("laser line", " nm"),
}
AXIS = "Raman-shift axis"


def times(origin: pd.DataFrame) -> pd.Series:
    """When each spectrum was measured, or NaT."""
    texts = column(origin, "time")
    known = texts[texts != ""].unique()
    parsed = pd.to_datetime(pd.Series(known, known), format="mixed", errors="coerce", utc=True)
    return pd.Series(parsed.reindex(texts).array, origin.index)


def axis_numbers(contents: Contents, ids: np.ndarray) -> pd.Series:
    """By id: "axis 1", "axis 2" and so on, equal for spectra that came on the same axis."""
    numbers: dict[bytes, int] = {}
    axis_of = np.zeros(contents.next_id, int)
    for block in contents.blocks:
        axis_of[block.ids] = numbers.setdefault(block.axis.tobytes(), len(numbers) + 1)
    return "axis " + pd.Series(axis_of[ids], ids).astype(str)


def circumstances(contents: Contents, ids: np.ndarray) -> dict[str, pd.Series]:
    """By name, as text that could be a label, with "" where it is not known."""
    origin = contents.origin.loc[ids]
    when = times(origin)
    found = {
        "month of measuring": when.dt.strftime("%Y-%m").fillna(""),
        "day of measuring": when.dt.strftime("%Y-%m-%d").fillna(""),
        **{name: column(origin, key) for key, (name, _) in SETTINGS.items()},
        AXIS: axis_numbers(contents, ids),
    }
    codes, texts = pd.factorize(column(origin, "settings"))
    vendors = pd.DataFrame([json.loads(text or "{}") for text in texts], dtype=str).fillna("")
    for name, values in vendors.items():
        found[f"setting {name}"] = pd.Series(values.to_numpy()[codes], ids)
    return found
