"""Micro-Manager's position lists, of version 1.4 and 2."""

import json
import re
from dataclasses import dataclass

from ..data.plate import parse_well, well_name
from ..readers.binary import foreign
from ..readers.reading import Source


@dataclass(frozen=True)
class Position:
    """A named place of the stage, in µm."""

    label: str
    x_um: float
    y_um: float

    @property
    def well(self) -> str:
        """The well in a label such as A1-Site_0, or "" if it names none."""
        place = parse_well(re.split("[-_ ]site", self.label, flags=re.I)[0])
        return well_name(*place) if place else ""


def read_positions(source: Source) -> list[Position]:
    """The XY positions in a .pos file. Raises UserError if it has none or is damaged."""
    with foreign("Micro-Manager position list"):
        whole, found = json.loads(source.text), []
        for entry in whole.get("POSITIONS", []):
            stages = [(each["X"], each["Y"]) for each in entry["DEVICES"] if each["AXES"] == 2]
            found += [Position(entry["LABEL"], *map(float, xy)) for xy in stages[:1]]
        for entry in [] if found else whole["map"]["StagePositions"]["array"]:
            places = [each["Position_um"]["array"] for each in entry["DevicePositions"]["array"]]
            stages = [place for place in places if len(place) == 2]
            found += [Position(entry["Label"]["scalar"], *map(float, xy)) for xy in stages[:1]]
        if not found:
            raise ValueError("it has no XY positions")
        return found
