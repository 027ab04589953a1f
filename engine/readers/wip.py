"""WITec's projects (.wip) and data files (.wid), through witio."""

import struct
from typing import Any

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers.assembly import assemble, with_facts, with_names, with_notes
from ramanplate.engine.readers.binary import foreign
from ramanplate.engine.readers.reading import Reading, Source
from ramanplate.engine.wording import count, listing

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
            readings[0] = with_notes(readings[0], note)
        if len(scans) > 1:
            note = (
                f"it holds {len(scans)} measurements, all of which were read. Exclude any that are "
                "processed copies of another"
            )
            readings[0] = with_notes(readings[0], note)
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
    recorded = scan.measurement_metadata
    dates = [entry.date for entry in scan.history if entry.date]
    settings = recorded | {
        "Title": scan.caption,
        "Instrument": "WITec",
        "Laser": laser_nm or None,
        "Exposure": 1000 * recorded.get("integration_time_s", 0) or None,
        "Date": dates[0] if dates else None,
    }
    # The library's arrays are (x, y, ...), and a map is measured line by line.
    values = scan.array().swapaxes(0, 1).reshape(-1, len(axis))
    measured = ~np.isnan(values).all(axis=1)
    reading = assemble(axis, values[measured], settings, unit)
    if _linked(scan, "SpaceTransformationID") is not None:
        x_um, y_um = (grid.T.ravel()[measured] for grid in scan.position_grid("um"))
        reading = with_facts(reading, x_um=x_um, y_um=y_um)
    if not measured.all():
        missing = count(int((~measured).sum()))
        reading = with_notes(reading, f"{scan.caption} was stopped early, and lacks {missing}")
    return reading
