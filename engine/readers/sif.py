"""Andor Solis's SIF files, through sif-parser."""

import io
from datetime import UTC, datetime
from typing import Any

import numpy as np

from .assembly import CROPPED, PIXELS, assemble, with_detector_rows, with_facts
from .binary import as_file, foreign
from .reading import Reading, Source

_NO_CALIBRATION = [0.0, 1.0, 0.0, 0.0]


class _FileThatEnds(io.BufferedReader):
    """Raises at the end of the file, where the library would go on asking for bytes for ever."""

    def read(self, size: int | None = -1, /) -> bytes:
        found = super().read(size)
        if size and not found:
            raise EOFError("it ends in its header")
        return found


def read(source: Source) -> list[Reading]:
    """A spectrum for each frame and track. Frames with calibrations of their own come apart."""
    import sif_parser

    with foreign("Andor SIF file"):
        with as_file(source.data) as path, _FileThatEnds(io.FileIO(path)) as file:
            frames, info = sif_parser.np_open(file)
        if "Calibration_data_for_frame_1" in info:
            return [
                _reading(frame[None], info[f"Calibration_data_for_frame_{number}"], info)
                for number, frame in enumerate(frames, 1)
            ]
        reading = _reading(frames, info.get("Calibration_data") or _NO_CALIBRATION, info)
        if len(frames) > 1:
            starts = np.arange(len(frames)) * info["StackCycleTime"]
            reading = with_facts(reading, time_s=starts.repeat(frames.shape[1]))
        return [reading]


def _reading(frames: np.ndarray, coefficients: list[float], info: dict[str, Any]) -> Reading:
    """frames: (frames, rows, pixels). coefficients: of a polynomial in the pixel, from 1."""
    _, rows, pixels = frames.shape
    axis = np.polynomial.polynomial.polyval(np.arange(1, pixels + 1), coefficients)
    shown_as = info["FrameAxis"].decode("latin-1")
    # Solis stores some laser line whether or not one was set, so only a Raman axis vouches for it.
    laser_nm = info["RamanExWavelength"] if "raman" in shown_as.lower() else None
    settings = {
        "Laser": laser_nm,
        "Exposure": 1000 * info["ExposureTime"],
        "Accumulations": info["AccumulatedCycles"],
        # -999 stands for a temperature that had not settled.
        "Temperature": info["DetectorTemperature"] if info["DetectorTemperature"] > -999 else None,
        "Instrument": f"Andor {info['DetectorType']}",
        "Date": datetime.fromtimestamp(info["ExperimentTime"], UTC).isoformat(" "),
    }
    if coefficients == _NO_CALIBRATION:
        unit = PIXELS
    elif laser_nm and laser_nm / 1.3 < axis.min() and axis.max() < laser_nm * 2:
        unit = "nm"  # The calibration stays in nm while Solis shows Raman shift.
    else:
        unit = shown_as
    reading = assemble(axis, frames, settings, unit, info["DataType"].decode("latin-1"))
    if unit != PIXELS and pixels < info["DetectorDimensions"][0]:
        reading = reading.with_notes(CROPPED)
    return with_detector_rows(reading, rows)
