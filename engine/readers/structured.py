"""Text formats that are no table: JCAMP-DX, WITec TrueMatch and ENLIGHTEN's JSON."""

import io
import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers import tables
from ramanplate.engine.readers.axis import declared_by
from ramanplate.engine.readers.binary import foreign, reading
from ramanplate.engine.readers.headers import with_settings
from ramanplate.engine.readers.reading import Reading, Source


def read_jcamp(source: Source) -> list[Reading]:
    import jcamp

    with foreign("JCAMP-DX file"):
        whole = jcamp.read(io.BytesIO(source.text.encode()))
        readings = []
        for block in whole.get("children") or [whole]:
            kind = str(block.get("data type") or block.get("datatype") or "raman")
            if "raman" not in kind.lower():
                raise UserError(f"it holds no Raman spectrum, but: {kind.lower()}.")
            if not len(block["x"]) == len(block["y"]) == block.get("npoints", len(block["y"])):
                raise ValueError("it lacks points")
            settings = {k: v for k, v in block.items() if isinstance(v, str | int | float)}
            settings["date"] = f"{settings.get('date', '')} {settings.pop('time', '')}".strip()
            unit = str(block.get("xunits", "")).lower().replace("nanometers", "nm")
            readings.append(reading(block["x"], block["y"], declared_by(unit), dict(settings)))
        return readings


def read_truematch(source: Source) -> list[Reading]:
    readings = []
    for section in re.split(r"\[SpectrumHeader\]", source.text, flags=re.I)[1:]:
        header, *data = re.split(r"\[SpectrumData\]", section, flags=re.I)
        settings = dict(re.findall(r"^(.+?) *= *(.*?)\s*$", header, re.M))
        found = next(iter(tables.read_text("".join(data))), None)
        if found is None or str(len(found.axis)) != settings.get(
            "SpectrumSize", str(len(found.axis))
        ):
            raise UserError("one of its spectra is cut short. Export it again.")
        found = replace(found, declared=declared_by(settings.get("XDataKind", "")))
        readings.append(
            with_settings(replace(found, labels={"name": [settings.get("Title", "")]}), [settings])
        )
    if not readings:
        raise UserError("it holds no spectra.")
    return readings


def read_enlighten_json(source: Source) -> list[Reading]:
    """One measurement or a list, with its values under `spectrum` or `ProcessedReading`."""
    with foreign("ENLIGHTEN JSON file"):
        whole = json.loads(source.text)
        readings = []
        for each in _get(whole, "measurements") or [whole]:
            values = _get(each, "spectrum") or _get(each, "processedreading") or {}
            if _get(values, "processed") is None:
                raise UserError("this JSON file holds no ENLIGHTEN spectrum.")
            settings = _get(each, "spectrometersettings") or {}
            shifts = _get(values, "wavenumbers") or _get(settings, "wavenumbers")
            axis = shifts or _get(values, "wavelengths") or _get(settings, "wavelengths")
            counts = np.array(_get(values, "processed"), float).reshape(1, len(axis))
            readings.append(
                reading(axis, counts, "shift" if shifts else "nm", _get(each, "metadata") or {})
            )
        return readings


def _get(mapping: dict, name: str) -> Any:
    return next((value for key, value in mapping.items() if key.lower() == name), None)
