"""Where each spectrum came from and how it was measured: for tables, for exports and as labels."""

import json
import math
from collections.abc import Iterable
from itertools import takewhile

import numpy as np
import pandas as pd

from ..data.labels import SOURCE_FILE, column, find_label
from ..project.contents import Contents
from ..project.edits import SetLabel, Several
from .circumstances import SETTINGS, VENDOR_SETTING, circumstances, vendor_settings

# The columns of a project's `origin` that are exported, and whether each holds numbers.
_EXPORTED = {
    "time": False,
    "time_s": True,
    "x_um": True,
    "y_um": True,
    "z_um": True,
    "site": True,
    "device": False,
    "exposure_ms": True,
    "averages": True,
    "most_averages": True,
    "why_averages": False,
    "why_sites": False,
    "power_percent": True,
    "measured_mw": True,
    "laser_nm": True,
    "temperature_c": True,
    "operator": False,
    "barcode": False,
    "response": False,
    "earlier_source": False,
}
# Follows the name of one of these columns where a label has that name.
_RECORDED = " (recorded)"


def source_column(labels: Iterable[str]) -> str:
    """The heading for the source files in a table that has these labels."""
    return _heading(SOURCE_FILE, labels)


def _heading(name: str, labels: Iterable[str]) -> str:
    return name + _RECORDED if find_label(labels, name) else name


def short_sources(contents: Contents) -> pd.Series:
    """By id, each spectrum's file without the folders that all the files share."""

    def work() -> pd.DataFrame:
        sources = contents.origin["source"]
        folders = [path.split("/")[:-1] for path in sources.unique() if "/" in path]
        levels = takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
        shared = "".join(f"{names[0]}/" for names in levels)
        return sources.str.removeprefix(shared).to_frame()

    return contents.origin_table.derived("short sources", work)["source"]


def full_sources(contents: Contents) -> dict[str, str]:
    """The whole path for each of `short_sources`."""
    return dict(zip(short_sources(contents).tolist(), contents.origin["source"], strict=True))


def origin_table(
    contents: Contents, ids: np.ndarray, labels: Iterable[str], in_full: bool = False
) -> pd.DataFrame:
    """The columns that follow these labels in an export, by id.

    The source file always. `in_full` adds whatever is known of time, position and settings, with
    numbers as numbers.
    """
    origin, labels = contents.origin.loc[ids], list(labels)
    columns = {SOURCE_FILE: origin["source"]}
    if in_full:
        for name, is_number in _EXPORTED.items():
            if ((values := column(origin, name)) != "").any():
                columns[name] = as_number_cells(values) if is_number else values
        columns |= vendor_settings(origin)
    return pd.DataFrame({_heading(name, labels): values for name, values in columns.items()})


def as_number_cells(values: pd.Series) -> pd.Series:
    """Each text as a number, where it is one."""

    def number(text: str) -> object:
        try:
            value = float(text)
        except ValueError:
            return text
        if not math.isfinite(value):
            return text
        return int(text) if text.lstrip("-").isdecimal() else value

    return pd.Series([number(text) for text in values.tolist()], values.index, object)


def split_exported(cells: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """A row of one of our exports as its labels, and the facts that `origin_table` had added."""
    start = find_label(cells, SOURCE_FILE + _RECORDED) or find_label(cells, SOURCE_FILE)
    if start is None:
        return cells, {}
    names = list(cells)
    labels, facts, settings = dict(cells), {}, {}
    for heading in names[names.index(start) + 1 :]:
        name = heading.removesuffix(_RECORDED)
        if name in _EXPORTED:
            facts[name] = labels.pop(heading)
        elif name.startswith(VENDOR_SETTING) and (value := labels.pop(heading)):
            settings[name.removeprefix(VENDOR_SETTING)] = value
    if settings:
        facts["settings"] = json.dumps(settings, ensure_ascii=False)
    source = labels.pop(start)
    facts["earlier_source"] = facts.get("earlier_source") or source
    return labels, facts


def facts(contents: Contents) -> dict[str, pd.Series]:
    """All that is known of any sample's measuring, by name, as text that could be a label."""
    ids = contents.sample_labels.index.to_numpy()
    origin = contents.origin.loc[ids]
    found = {SOURCE_FILE: short_sources(contents)[ids]}
    found |= {name: column(origin, name) for name in _EXPORTED if name not in SETTINGS}
    found |= circumstances(contents, ids)
    return {name: values for name, values in found.items() if (values != "").any()}


def facts_as_labels(contents: Contents, names: Iterable[str | None]) -> Several:
    """The edit that makes a label of each of `names` that is one of the `facts`.

    A label of the user's own is left alone. A label that was made from a fact earlier is filled in
    for the newer spectra.
    """
    labels = contents.sample_labels
    wanted = [name for name in names if name and (column(labels, name) == "").any()]
    known = facts(contents) if wanted else {}
    edits = {}
    for name in wanted:
        # A setting also goes by its heading in an export.
        spoken = SETTINGS.get(name.strip().casefold(), (name, ""))[0]
        if fact := find_label(known, spoken):
            values, now = known[fact], column(labels, name)
            new = values[(now == "") & (values != "")]
            if len(new) and ((now == "") | (now == values)).all():
                label = fact if spoken == name else name.strip()
                edits[label] = SetLabel(name=label, values=new.to_dict())
    return Several(edits=tuple(edits.values()))
