"""Bruker OPUS files, through brukeropus."""

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers.assembly import assemble, infrared
from ramanplate.engine.readers.binary import as_file, foreign
from ramanplate.engine.readers.reading import Reading, Source

# The library's keys for the results of an infrared measurement.
_INFRARED = {"a": "absorbance", "t": "transmittance", "r": "reflectance", "atr": "ATR"}


def read(source: Source) -> list[Reading]:
    """The file's Raman block."""
    import brukeropus

    with foreign("OPUS file"), as_file(source.data) as path:
        file = brukeropus.read_opus(path)
        if "ra" not in file.all_data_keys:
            if found := [name for key, name in _INFRARED.items() if key in file.all_data_keys]:
                raise infrared(f"its OPUS block is {found[0]}")
            raise UserError("this OPUS file holds no Raman spectrum, or is cut short.")
        settings = {key: file.params[key] for key in file.params.keys()}  # noqa: SIM118
        settings |= {
            "Instrument": settings.get("ins"),
            "Accumulations": settings.get("nss"),
            "Laser": 1e7 / settings["rlw"] if settings.get("rlw") else None,
            "Date": file.datetime,
        }
        return [assemble(file.ra.x, file.ra.y, settings, "Raman shift")]
