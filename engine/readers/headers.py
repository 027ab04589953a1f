"""What vendors write above their numbers: whose file it is, its axis, and its settings."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from ramanplate.engine.readers.cells import Cells
from ramanplate.engine.readers.numbers import is_number
from ramanplate.engine.readers.reading import AxisKind, Reading

_VENDORS = {
    "ENLIGHTEN": "enlighten version",
    "B&W Tek": "file version.bw",
    "Horiba": r"#acq\. time|#axistype",
    "Ocean": "spectrasuite|>>>>>begin",
    "Renishaw": r"#wave\b",
    "WITec": r"x-axis|rel\. 1/cm",
    "OpenRAMAN": "pixels #",
}
_AXES: dict[str, AxisKind] = {
    r"xaxis mode: *raman|#axisunit\[1\]=\s*1/cm": "shift",
    r"xaxis mode: *wavel|#axisunit\[1\]=\s*nm|spectrasuite": "nm",
}
# Our name for a setting, the vendors' names, and the factor to our unit. The rest are kept too.
_NUMBERS: dict[str, dict[str, float]] = {
    "exposure_ms": {
        r"integration time|intigration times\(ms\)|exposure(-ms)?": 1,
        r"acq\. time \(s\)|integration time \(sec\)": 1000,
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


def with_header(reading: Reading, table: Cells) -> Reading:
    top = []
    for _, cells in table.top():
        if sum(map(is_number, cells[:4])) >= 2 and (is_number(cells[0]) or not cells[0]):
            break
        top.append((table.separator.join(cells)[:20_000], cells))
    text = "\n".join(line[:200] for line, _ in top).lower()
    vendor = next((name for name, mark in _VENDORS.items() if re.search(mark, text)), "")
    if not vendor:
        return reading
    count = len(reading.intensity)
    each: list[dict[str, object]] = [{} for _ in range(count)]
    for line, cells in top:
        if match := _SETTING.fullmatch(line.strip()):
            # A session has a value for each of its spectra.
            own = [cell for cell in cells[1:] if cell.strip()]
            shared = match[2].strip(table.separator + " ")
            for settings, value in zip(
                each, own if len(own) == count > 1 else [shared] * count, strict=True
            ):
                settings[match[1]] = value
    declared = next((kind for mark, kind in _AXES.items() if re.search(mark, text)), None)
    reading = replace(reading, declared=declared or reading.declared, kind=vendor)
    return with_settings(reading, each)


def with_settings(reading: Reading, each: list[dict[str, object]]) -> Reading:
    """Given the vendor's settings for each spectrum."""
    rows = [known_facts(settings) for settings in each]
    names = dict.fromkeys(name for row in rows for name in row)
    facts = {name: [row.get(name, "") for row in rows] for name in names} | reading.facts
    laser_nm = float(rows[0].get("laser_nm", 0)) if rows else 0
    return replace(reading, facts=facts, laser_nm=laser_nm if laser_nm > 100 else reading.laser_nm)


def known_facts(settings: Mapping[str, object]) -> dict[str, str]:
    texts = {key: str(value) for key, value in settings.items() if value not in (None, "")}
    facts = {"settings": json.dumps(texts, ensure_ascii=False)} if texts else {}
    for key, value in texts.items():
        for name, spellings in _NUMBERS.items():
            for spelling, factor in spellings.items():
                if re.fullmatch(spelling, key, re.I) and (number := _LEADING_NUMBER.match(value)):
                    facts[name] = f"{float(number[0].replace(',', '.')) * factor:.12g}"
        facts |= {
            name: value for name, spelling in _TEXTS.items() if re.fullmatch(spelling, key, re.I)
        }
    return facts
