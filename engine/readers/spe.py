"""Princeton Instruments' SPE files: version 2 from WinSpec, and version 3 from LightField.

Both have a header of 4100 bytes and then the frames. Version 3 describes them in XML at its end.
"""

import struct
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from ..base.errors import UserError
from .assembly import CROPPED, PIXELS, assemble, with_detector_rows, with_facts, with_names
from .binary import foreign, is_binary, numbers_at, text_at
from .reading import Reading, Source

_HEADER_BYTES = 4100
_SIGNATURE_AT, _SIGNATURE = 2996, struct.pack("<I", 0x01234567)
_TYPES_2 = {0: "<f4", 1: "<i4", 2: "<i2", 3: "<u2", 5: "<f8", 6: "u1", 8: "<u4"}
_TYPES_3 = {
    "MonochromeUnsigned16": "<u2",
    "MonochromeUnsigned32": "<u4",
    "MonochromeFloating32": "<f4",
}
_NM, _ABSOLUTE_WAVENUMBER, _RAMAN_SHIFT = 4, 5, 6
_UNITS_2 = {_NM: "nm", _ABSOLUTE_WAVENUMBER: "nm", _RAMAN_SHIFT: "Raman shift"}


def recognises(source: Source) -> bool:
    """Whether it has SPE's signature or, as some programs leave that out, is a binary .spe."""
    has_signature = source.data.startswith(_SIGNATURE, _SIGNATURE_AT)
    return has_signature or (source.path.suffix.lower() == ".spe" and is_binary(source))


def read(source: Source) -> list[Reading]:
    """A spectrum for each frame and row, and a reading for each region of the detector."""
    with foreign("Princeton SPE file"):
        (version,) = struct.unpack_from("<f", source.data, 1992)
        return _version_3(source.data) if version >= 3 else [_version_2(source.data)]


def _version_2(data: bytes) -> Reading:
    def field(code: str, at: int) -> Any:
        return struct.unpack_from(f"<{code}", data, at)[0]

    pixels, rows, frames = field("H", 42), field("H", 656), field("i", 1446)
    values = numbers_at(data, _HEADER_BYTES, _TYPES_2[field("h", 108)], frames * rows * pixels)
    clock = text_at(data, 172, 7)
    settings = {
        "Exposure": f"{1000 * field('f', 10):.6g}",
        "Accumulations": max(field("i", 668), 1),
        "Temperature": f"{field('f', 36):.6g}",
        # The laser line may be left from other work, unless the axis was shown as Raman shift.
        "Laser": field("d", 3311) if field("B", 3016) == _RAMAN_SHIFT else None,
        "Date": f"{text_at(data, 20, 10)} {clock[:2]}:{clock[2:4]}:{clock[4:]}".strip(" :"),
    }
    # The calibration is a polynomial in the pixel of the whole detector, counted from 1.
    first, last, binning = struct.unpack_from("<HHH", data, 1512)
    if not (first and binning) or (last - first + 1) // binning != pixels:
        first, binning = 1, 1
    axis = first + binning * np.arange(pixels) + (binning - 1) / 2
    coefficients = numbers_at(data, 3263, "<f8", 6)[: field("B", 3101) + 1]
    is_calibrated = coefficients[1:].any() and coefficients[:2].tolist() != [0, 1]
    unit = _UNITS_2.get(field("B", 3100), "") if is_calibrated else PIXELS
    if is_calibrated:
        axis = np.polynomial.polynomial.polyval(axis, coefficients)
        if field("B", 3100) == _ABSOLUTE_WAVENUMBER:
            axis = 1e7 / axis
    reading = assemble(axis, values.reshape(-1, pixels), settings, unit)
    if is_calibrated and (first, binning) != (1, 1):
        reading = reading.with_notes(CROPPED)
    if field("h", 1510) > 1 and len({field("H", 1512 + 12 * at) for at in (0, 1)}) > 1:
        raise UserError(
            "its regions start at different pixels, which cannot be read. Export it as text."
        )
    return with_detector_rows(reading, rows)


def _version_3(data: bytes) -> list[Reading]:
    (footer_at,) = struct.unpack_from("<Q", data, 678)
    footer = fromstring(data[footer_at:])
    (frame,) = footer.findall("{*}DataFormat/{*}DataBlock")
    count, stride = int(frame.attrib["count"]), int(frame.attrib["stride"])
    frames = numbers_at(data[:footer_at], _HEADER_BYTES, "u1", count * stride).reshape(count, -1)
    dtype = np.dtype(_TYPES_3[frame.attrib["pixelFormat"]])
    regions = frame.findall("{*}DataBlock")
    times = _start_times(footer, frames[:, sum(int(each.attrib["stride"]) for each in regions) :])
    readings, at = [], 0
    for region in regions:
        pixels, rows = int(region.attrib["width"]), int(region.attrib["height"])
        values = frames[:, at : at + pixels * rows * dtype.itemsize].copy().view(dtype)
        at += int(region.attrib["stride"])
        used = f"{frame.get('calibrations', '')},{region.get('calibrations', '')}".split(",")
        calibrations = {
            each.tag.rpartition("}")[2]: each
            for each in footer.findall("{*}Calibrations/*")
            if each.get("id") in used
        }
        axis, unit = _axis_3(calibrations, pixels)
        settings = _settings_3(footer, calibrations)
        reading = assemble(axis, values.reshape(count, rows, pixels), settings, unit)
        if times is not None:
            reading = with_facts(reading, time_s=times.repeat(rows))
        readings.append(with_detector_rows(reading, rows))
    if not readings:
        raise ValueError("it lists no region")
    return with_names(readings, [f"region {at + 1}" for at in range(len(readings))])


def _axis_3(calibrations: dict[str, Element], pixels: int) -> tuple[np.ndarray, str]:
    """A region's axis and its unit. The wavelengths may be those of the whole detector."""
    mapping = calibrations.get("WavelengthMapping")
    if mapping is None:
        return np.arange(pixels), PIXELS
    if listed := mapping.findtext("{*}Wavelength"):
        wavelengths = np.array(listed.split(","), float)
    else:  # Pairs of a wavelength and its error.
        pairs = mapping.findtext("{*}WavelengthError", "").split()
        wavelengths = np.array([pair.split(",")[0] for pair in pairs], float)
    sensor = calibrations.get("SensorInformation", mapping)
    if sensor.get("orientation", "Normal") != mapping.get("orientation", "Normal"):
        calibrated, measured = (each.get("orientation", "") for each in (mapping, sensor))
        if any((turn in calibrated) != (turn in measured) for turn in ("Horiz", "Rot")):
            raise UserError(
                "its detector was flipped or turned after it was calibrated. Export it as CSV "
                "from LightField."
            )
    if len(wavelengths) != pixels:
        region = calibrations["SensorMapping"].attrib
        first, binning = int(region["x"]), int(region["xBinning"])
        covered = wavelengths[first : first + pixels * binning]
        wavelengths = covered.reshape(pixels, binning).mean(axis=1)
    return wavelengths, "nm"


def _settings_3(footer: Element, calibrations: dict[str, Element]) -> dict[str, object]:
    def attribute(path: str, name: str) -> str | None:
        found = footer.find(path)
        return None if found is None else found.get(name)

    mapping = calibrations.get("WavelengthMapping")
    return {
        "Laser": None if mapping is None else mapping.get("laserLine"),
        "Exposure": footer.findtext(".//{*}ShutterTiming/{*}ExposureTime"),
        "Accumulations": footer.findtext(".//{*}FrameCombination/{*}FramesCombined"),
        "Temperature": footer.findtext(".//{*}Sensor/{*}Temperature/{*}Reading"),
        "Instrument": attribute(".//{*}Spectrometer[@model]", "model"),
        "Camera": attribute(".//{*}Camera[@model]", "model"),
        "Date": attribute(".//{*}Origin", "created"),
    }


def _start_times(footer: Element, metadata: np.ndarray) -> np.ndarray | None:
    """When each frame's exposure started, in seconds, from the bytes after its regions."""
    at = 0
    for item in footer.findall("{*}MetaFormat/{*}MetaBlock[1]/*"):
        if item.get("event") == "ExposureStarted" and metadata.shape[1] >= at + 8:
            ticks = metadata[:, at : at + 8].copy().view("<i8").ravel()
            return ticks / float(item.attrib["resolution"])
        at += int(item.get("bitDepth", 64)) // 8
    return None
