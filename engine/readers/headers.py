"""What vendors write above their numbers: whose file it is, its axis, and its settings."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from .cells import Row
from .reading import Reading

_VENDORS = {
    "ENLIGHTEN": "enlighten version",
    "B&W Tek": "file version.bw",
    "Horiba": r"#acq\. time|#axistype",
    "Ocean": "spectrasuite|>>>>>begin",
    "Renishaw": r"#wave\b",
    "WITec": r"x-axis|rel\. 1/cm",
    "OpenRAMAN": "pixels #",
    "Andor": "grating groove density",
}
_AXIS_UNITS = (
    r"xaxis mode: *(.+)",
    r"#axisunit\[1\]=(.*)",
    r"^(wavelength \(nm\)):",
)
# Our name for a setting, the vendors' names, and the factor to our unit. The rest are kept too.
_NUMBERS: dict[str, dict[str, float]] = {
    "exposure_ms": {
        r"integration time|intigration times\(ms\)|exposure(-ms)?": 1,
        r"acq\. time \(s\)|exposure time \(secs\)|integration time \(sec\)": 1000,
        r"integration time \(usec\)": 0.001,
    },
    "averages": {
        "scan averaging|accumulations|average number|scans to average|spectra averaged": 1,
        "number of averages": 1,
    },
    "laser_nm": {r"laser[ _]wavelength|laser( \(nm\))?|excitationwavelength": 1},
    "temperature_c": {"temperature|detector temperature.*": 1},
    "x_um": {r"x \(.m\)|xpositionum": 1},
    "y_um": {r"y \(.m\)|ypositionum": 1},
    "z_um": {r"z \(.m\)|zpositionum": 1},
}
_TEXTS = {
    "time": "timestamp|acquired|date|datetime",
    "device": "model|instrument|spectrometers?|spectrometer/data system",
}
_SETTING = re.compile(r"#*\s*([^=:;,\t]+?)\s*[=:;,\t]\s*(.*)")
_LEADING_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Header:
    """The lines around a table's numbers.

    vendor: the maker whose program wrote them, or "".
    unit: the unit of the axis, in the vendor's words.
    """

    vendor: str
    unit: str
    lines: list[Row]
    separator: str

    def settings(self, columns: Sequence[int | None]) -> list[dict[str, object]]:
        """The settings, by the vendor's names, of the spectrum in each of these columns.

        A session's file has a value above each of its spectra. Other files have one for all.
        """
        each: dict[int | None, dict[str, object]] = {column: {} for column in columns}
        for _, cells in self.lines:
            if match := _SETTING.fullmatch(self.separator.join(cells)[:20_000].strip()):
                shared = match[2].strip(self.separator + " ")
                above = all(at and at < len(cells) for at in each) and len(each) > 1
                for at, settings in each.items():
                    settings[match[1]] = cells[at].strip() if above and at else shared
        return [each[column] for column in columns]


def setting_name(line: str) -> str:
    """The name in a line such as "Laser: 785", or "" if it is no setting."""
    match = _SETTING.fullmatch(line.strip())
    return match[1] if match else ""


def header_of(lines: list[Row], separator: str) -> Header:
    """Recognise the vendor and the axis's unit in the lines above and below the numbers."""
    text = "\n".join(separator.join(cells[:20])[:200] for _, cells in lines).lower()
    vendor = next((name for name, mark in _VENDORS.items() if re.search(mark, text)), "")
    units = (found[1] for mark in _AXIS_UNITS if (found := re.search(mark, text, re.M)))
    unit = next(units, "nm" if "spectrasuite" in text else "") if vendor else ""
    return Header(vendor, unit.strip(separator + " "), lines, separator)


def with_settings(reading: Reading, each: list[dict[str, object]]) -> Reading:
    """The reading with facts and a laser line from the vendor's settings of each spectrum."""
    rows = [known_facts(settings) for settings in each]
    names = dict.fromkeys(name for row in rows for name in row)
    facts = {name: [row.get(name, "") for row in rows] for name in names} | reading.facts
    laser_nm = float(rows[0].get("laser_nm", 0)) if rows else 0
    return replace(reading, facts=facts, laser_nm=laser_nm if laser_nm > 100 else reading.laser_nm)


def known_facts(settings: Mapping[str, object]) -> dict[str, str]:
    """The settings that we know, under our names and in our units (ms, nm, µm, °C), as text.

    All the settings are also kept as they are, as JSON under "settings".
    """
    texts = {key: str(value) for key, value in settings.items() if value not in (None, "")}
    facts = {"settings": json.dumps(texts, ensure_ascii=False)} if texts else {}
    for key, value in texts.items():
        name, factor = _known_as(key)
        if name and factor is None:
            facts[name] = value
        elif factor and (number := _LEADING_NUMBER.match(value)):
            facts[name] = f"{float(number[0].replace(',', '.')) * factor:.12g}"
    return facts


@lru_cache(maxsize=1024)
def _known_as(key: str) -> tuple[str, float | None]:
    """Our name for a vendor's setting, or "", and the factor to our unit if it is a number."""
    for name, spellings in _NUMBERS.items():
        for spelling, factor in spellings.items():
            if re.fullmatch(spelling, key, re.I):
                return name, factor
    return next(
        (n for n, spelling in _TEXTS.items() if re.fullmatch(spelling, key, re.I)), ""
    ), None
