"""WITec TrueMatch's text export: a header and a table for each spectrum."""

import re
from dataclasses import replace

from ..base.errors import UserError
from . import tables
from .axis import with_units
from .binary import head
from .headers import with_settings
from .reading import Reading, Source


def recognises(source: Source) -> bool:
    """Whether the file starts with TrueMatch's header."""
    return "[witec_true" in head(source)


def read(source: Source) -> list[Reading]:
    """A reading for each spectrum, with its title as the label `name`."""
    readings = []
    for section in re.split(r"\[SpectrumHeader\]", source.text, flags=re.I)[1:]:
        header, *data = re.split(r"\[SpectrumData\]", section, flags=re.I)
        pairs = (line.split("=", 1) for line in header.splitlines() if "=" in line)
        settings = {key.strip(): value.strip() for key, value in pairs}
        found = tables.read_text("".join(data))
        points = str(len(found[0].axis)) if found else ""
        if not found or points != settings.get("SpectrumSize", points):
            raise UserError("one of its spectra is cut short. Export it again.")
        reading = replace(found[0], labels={"name": [settings.get("Title", "")]})
        reading = with_units(reading, settings.get("XDataKind", ""))
        readings.append(with_settings(reading, [dict(settings)]))
    if not readings:
        raise UserError("it holds no spectra.")
    return readings
