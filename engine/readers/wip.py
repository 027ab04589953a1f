"""WITec's projects (.wip) and data files (.wid), through witio."""

import re
import struct
from contextlib import suppress
from typing import Any

import numpy as np

from ..base.errors import UserError
from ..base.wording import count, listing
from .assembly import SECONDS, assemble, with_facts, with_names
from .binary import foreign
from .reading import Reading, Source

SIGNATURES = (b"WIT_PRCT", b"WIT_DATA", b"WIT_PR06", b"WIT_DA06")
_TAG = struct.Struct("<IQQ")
_BRANCH = 0


def read(source: Source) -> list[Reading]:
    """A reading for each spectrum, series or map. If there are several, `name` tells them apart."""
    import witio

    with foreign("WITec project"):
        _check_tags(source.data)
        graphs = witio.read_bytes(source.data).find(class_name="TDGraph")
        scans = [graph for graph in graphs if _is_spectral(graph)]
        if not scans:
            raise UserError("this WITec project holds no spectra.")
        readings = with_names([_reading(scan) for scan in scans], [s.caption or "" for s in scans])
        if skipped := [graph.caption or "" for graph in graphs if graph not in scans]:
            note = f"these graphs are no spectra, and were skipped: {listing(skipped)}"
            readings[0] = readings[0].with_notes(note)
        if len(scans) > 1:
            note = (
                f"it holds {len(scans)} measurements, all of which were read. Exclude any that are "
                "processed copies of another"
            )
            readings[0] = readings[0].with_notes(note)
        return [reading for reading in readings if len(reading.intensity)] or readings


def _check_tags(data: bytes) -> None:
    """Each tag's content must follow it directly. The library would follow offsets in circles."""
    at, file_end = len(SIGNATURES[0]), None
    while file_end is None or at < file_end:
        at += 4 + struct.unpack_from("<I", data, at)[0]
        kind, start, end = _TAG.unpack_from(data, at)
        if not at + _TAG.size == start <= end <= len(data):
            raise ValueError("its parts do not fit together")
        file_end = file_end or end
        at = start if kind == _BRANCH else end


def _linked(graph: Any, tag_name: str) -> Any:
    """The entry of the project that a graph refers to in this tag, or None."""
    tag = graph.payload.find(tag_name)
    return None if tag is None else graph.project.find_by_id(tag.scalar())


def _is_spectral(graph: Any) -> bool:
    """Histograms and cross sections are graphs too, with other kinds of axis."""
    parts = _linked(graph, "XTransformationID"), _linked(graph, "XInterpretationID")
    kinds = [part.class_name for part in parts if part is not None]
    return parts[0] is not None and any(kind.startswith("TDSpectral") for kind in kinds)


def _reading(scan: Any) -> Reading:
    interpretation = _linked(scan, "XInterpretationID")
    laser_nm = 0.0
    if interpretation is not None and interpretation.class_name == "TDSpectralInterpretation":
        laser_nm = interpretation.payload["ExcitationWaveLength"].scalar()
    axis, unit = scan.x_axis("rel. 1/cm" if laser_nm > 0 else "nm")
    settings = _settings(scan) | {"Laser": laser_nm or None}
    # The library's arrays are (x, y, ...), and a map is measured line by line.
    values = scan.array().swapaxes(0, 1).reshape(-1, len(axis))
    measured = ~np.isnan(values).all(axis=1)
    reading = assemble(axis, values[measured], settings, unit)
    places = {name: column[measured] for name, column in _places(scan, len(values)).items()}
    reading = with_facts(reading, **places)
    if not measured.all():
        missing = count(int((~measured).sum()))
        reading = reading.with_notes(f"{scan.caption} was stopped early, and lacks {missing}")
    return reading


def _places(scan: Any, spectra: int) -> dict[str, np.ndarray]:
    """Each spectrum's position in a map, or its time in a series."""
    transformation = _linked(scan, "SpaceTransformationID")
    kind = transformation.class_name if transformation else ""
    if kind == "TDSpaceTransformation":
        x_um, y_um = scan.position_grid("um")
        return {"x_um": x_um.T.ravel(), "y_um": y_um.T.ravel()}
    if kind in ("TDLinearTransformation", "TDLUTTransformation"):
        values, unit = transformation.apply_transform(np.arange(spectra))
        if unit in SECONDS:
            return {"time_s": values * SECONDS[unit]}
    return {}


def _settings(scan: Any) -> dict[str, object]:
    """Newer projects record them with the scan. Older ones have them only in a page of text."""
    recorded, written = scan.measurement_metadata, _information(scan)
    seconds = recorded.get("integration_time_s") or written.get("Integration Time [s]", "")
    day, clock = (written.get(f"Start {key}") or written.get(key, "") for key in ("Date", "Time"))
    exposure_ms = None
    with suppress(ValueError):
        exposure_ms = 1000 * float(str(seconds).replace(",", "."))
    return {
        **written,
        **recorded,
        "Title": scan.caption,
        "Instrument": "WITec",
        "Exposure": exposure_ms,
        "Accumulations": recorded.get("accumulations") or written.get("Number Of Accumulations"),
        "Date": recorded.get("trace_creation_time_local") or f"{day} {clock}".strip(),
    }


def _information(scan: Any) -> dict[str, str]:
    """The lines of the page "Map_000 Information", for a scan called "Map_000_Spec.Data 1"."""
    for page in scan.project.find(class_name="TDText"):
        measurement = (page.caption or "").removesuffix(" Information")
        if (scan.caption or "").startswith(f"{measurement}_"):
            with suppress(NotImplementedError, ValueError):  # The library reads only older pages.
                return dict(re.findall(r"^(.+):\t(.*)$", page.text(), re.MULTILINE))
    return {}
