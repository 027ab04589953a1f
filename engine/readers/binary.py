"""Binary formats, each through its own library. Those are imported only when needed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace

import numpy as np

from ramanplate.engine.errors import UserError
from ramanplate.engine.readers.axis import declared_by
from ramanplate.engine.readers.headers import with_settings
from ramanplate.engine.readers.reading import AxisKind, Reading, Source


@contextmanager
def foreign(kind: str) -> Iterator[None]:
    """Around another's parser, which prints as it likes and raises whatever it meets."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"it is damaged, cut short, or a kind of {kind} that cannot be read "
            f"({str(error)[:80] or type(error).__name__}). Copy it again, or export it as text."
        ) from error


def reading(
    axis: object, intensity: object, declared: AxisKind | None, settings: dict[str, object]
) -> Reading:
    points = np.array(axis, float).ravel()
    values = np.array(intensity, float).reshape(-1, len(points))
    return with_settings(Reading(points, values, declared), [settings] * len(values))


def _at(found: Reading, x_um: object, y_um: object) -> Reading:
    places = {"x_um": np.ravel(x_um), "y_um": np.ravel(y_um)}  # type: ignore[call-overload]
    known = {
        n: list(map(repr, v.tolist())) for n, v in places.items() if len(v) == len(found.intensity)
    }
    return replace(found, facts=found.facts | known)


def read_wdf(source: Source) -> list[Reading]:
    from renishawWiRE import WDFReader

    with foreign("Renishaw WDF file"):
        file = WDFReader(source.path)
        file.close()
        units: dict[str, AxisKind] = {"RamanShift": "shift", "Nanometre": "nm", "Pixels": "pixel"}
        settings = {
            "Title": file.title,
            "Laser": file.laser_length,
            "Accumulations": file.accumulation_count,
            "Instrument": f"Renishaw {file.application_name}",
        }
        values = np.ravel(file.spectra)[: file.count * file.point_per_spectrum]
        values = values.reshape(file.count, file.point_per_spectrum)
        found = reading(file.xdata, values, units.get(file.xlist_unit.name), settings)
        return [_at(found, getattr(file, "xpos", ()), getattr(file, "ypos", ()))]


def read_spc(source: Source) -> list[Reading]:
    from spc_io import SPC

    with foreign("SPC file"):
        file = SPC.from_bytes_io(io.BytesIO(source.data))
        units: dict[str, AxisKind] = {"XRAMANS": "shift", "XWAVEN": "shift", "XNMETR": "nm"}
        # A date that was not set reads as 1970.
        settings = dict(file.log_book.text) | ({"Date": file.date} if file.date.year > 1970 else {})
        return [
            reading(each.xarray, each.yarray, units.get(str(file.xtype)), settings) for each in file
        ]


def read_opus(source: Source) -> list[Reading]:
    import brukeropus

    with foreign("OPUS file"):
        file = brukeropus.read_opus(source.path)
        if "ra" not in file.all_data_keys:
            raise UserError("this OPUS file holds no Raman spectrum, or is cut short.")
        settings = {key: file.params[key] for key in file.params.keys()}  # noqa: SIM118
        settings |= {"Instrument": settings.get("ins"), "Accumulations": settings.get("nss")}
        settings |= {"Laser": 1e7 / settings["rlw"] if settings.get("rlw") else None}
        return [reading(file.ra.x, file.ra.y, "shift", settings | {"Date": file.datetime})]


def read_witec_mat(source: Source) -> list[Reading]:
    """WITec Project's export for MATLAB: a structure with `data` and `axisscale` for each scan."""
    from scipy.io import loadmat

    with foreign("MATLAB file"):
        scans = [
            scan
            for scan in loadmat(io.BytesIO(source.data), simplify_cells=True).values()
            if isinstance(scan, dict) and {"data", "axisscale"} <= set(scan)
        ]
        if not scans:
            raise UserError("this MATLAB file is not an export of WITec Project.")
        readings = []
        for scan in scans:
            axis, unit = scan["axisscale"][1]
            when = "{:.0f}-{:02.0f}-{:02.0f} {:02.0f}:{:02.0f}:{:02.0f}"
            settings = {"Title": scan.get("name"), "Instrument": "WITec"}
            settings["Date"] = (
                when.format(*scan["date"]) if len(scan.get("date", ())) == 6 else None
            )
            found = reading(axis, scan["data"], declared_by(str(unit)), settings)
            if len(scan.get("imagesize", ())) == 2:
                # MATLAB lists an image column by column.
                down, across = (np.ravel(each[0]) for each in scan["imageaxisscale"])
                found = _at(found, *np.meshgrid(across, down, indexing="ij"))
            readings.append(found)
        return readings
