"""Small files in vendors' formats, written from their layouts with nothing of the readers."""

import io
import json
import struct
from pathlib import Path

import h5py
import numpy as np
from scipy.io import savemat

from ramanplate.engine import readers
from ramanplate.engine.readers.reading import Source

AXIS = 400 + 12.5 * np.arange(40)
# Whole numbers, which every format holds exactly.
VALUES = np.random.default_rng(0).integers(100, 3000, (6, 40)).astype(float)


def read(name, data):
    return readers.read(Source(Path(name), data.encode() if isinstance(data, str) else data))


def damaged_copies(data, count, seed=0):
    """Copies that are cut short, and as many with bytes changed, mostly near the start."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield data[: rng.integers(1, len(data))]
        changed = bytearray(data)
        for at in (len(data) * rng.random(3) ** 3).astype(int):
            changed[at] = rng.choice([0, 255, 128, rng.integers(256)])
        yield bytes(changed)


def floats(values, dtype="<f4"):
    return np.asarray(values).astype(dtype).tobytes()


def record(size, *fields):
    """`size` zero bytes with each (offset, format, *values) put in."""
    data = bytearray(size)
    for at, form, *values in fields:
        struct.pack_into(form if form[0] == ">" else f"<{form}", data, at, *values)
    return bytes(data)


def spc(
    rows, *, flags=0, exponent=-128, technique=11, units=(13, 4, 0), axes=(), log="", order="<"
):
    """`axes`: none for an even one, one for all rows (flag 128), or one each (flags 128 and 64)."""
    body = floats(axes[0], f"{order}f4") if flags & 192 == 128 else b""
    for at, row in enumerate(rows):
        own = exponent + at if exponent != -128 else exponent
        body += struct.pack(f"{order}BbHfffI12x", 0, own, at, 2 * at, 2 * at + 2, 0, len(row))
        body += floats(axes[at], f"{order}f4") if flags & 64 else b""
        bits = 16 if flags & 1 else 32
        if exponent == -128:
            body += floats(row, f"{order}f4")
        else:
            body += floats(row * 2.0 ** (bits - own), f"{order}i{bits // 8}")
    version, points = 0x4B if order == "<" else 0x4C, 0 if flags & 64 else len(rows[0])
    start = (flags, version, technique, exponent, points, AXIS[0], AXIS[-1], len(rows), *units)
    header = record(
        512,
        (0, f"{order.strip('<')}BBBbIddIBBB", *start),
        (248, "I", 512 + len(body) if log else 0),
    )
    return header + body + (record(64, (8, "I", 64)) + log.encode() + b"\0" if log else b"")


def old_spc(rows):
    flags = 4 if len(rows) > 1 else 0
    data = record(224, (0, "BBhfffBB", flags, 0x4D, 20, len(AXIS), AXIS[0], AXIS[-1], 13, 4))
    for row in rows:
        whole = [int(value * 2**12) for value in row]
        data += bytes(32) + b"".join(struct.pack("<hH", n >> 16, n & 0xFFFF) for n in whole)
    return data


def spa(x_code=32, y_code=31, interferogram=0):
    description = record(
        140,
        (4, "IIIff", 40, x_code, y_code, AXIS[-1], AXIS[0]),
        (28, "I", interferogram),
        (36, "I", 16),
        (96, "f", 12500),
    )
    header = record(
        400,
        (0, "20s", b"Spectral Data File\r\n"),
        (294, "HI", 2, 3824020296),
        (304, "HII", 2, 400, 140),
        (320, "HII", 3, 540, 160),
    )
    return header + description + floats(VALUES[0, ::-1])


def spe2(frames, coefficients=(800, 2), shown_as=6, region=(1, 40, 1)):
    count, rows, pixels = frames.shape
    header = record(
        4100,
        (10, "f", 0.25),
        (42, "H", pixels),
        (108, "h", 3),
        (656, "H", rows),
        (1446, "i", count),
        (1510, "hHHH", 1, *region),
        (1992, "f", 2.5),
        (2996, "I", 0x01234567),
        (3016, "B", shown_as),
        (3100, "BB", 4, 1),
        (3263, "2d", *coefficients),
        (3311, "d", 785),
    )
    return header + floats(frames, "<u2")


def spe3():
    """Three frames, each of a whole row, a binned part of a row, and a time stamp."""
    body = b"".join(
        floats(VALUES[at], "<u2") + floats(VALUES[at + 3, :10], "<u2") + struct.pack("<q", 500 * at)
        for at in range(3)
    )
    footer = f"""<SpeFormat xmlns="http://www.princetoninstruments.com/spe/2009"><DataFormat>
    <DataBlock type="Frame" count="3" pixelFormat="MonochromeUnsigned16" stride="108"
      calibrations="1">
    <DataBlock type="Region" width="40" height="1" stride="80" calibrations="2"/>
    <DataBlock type="Region" width="10" height="1" stride="20" calibrations="3"/>
    </DataBlock></DataFormat><MetaFormat><MetaBlock id="1">
    <TimeStamp event="ExposureStarted" bitDepth="64" resolution="1000"/></MetaBlock></MetaFormat>
    <Calibrations><WavelengthMapping id="1" laserLine="785">
    <Wavelength>{",".join(map(str, range(800, 840)))}</Wavelength></WavelengthMapping>
    <SensorMapping id="2" x="0" xBinning="1"/><SensorMapping id="3" x="4" xBinning="2"/>
    </Calibrations></SpeFormat>"""
    return record(4100, (678, "Q", 4100 + len(body)), (1992, "f", 3)) + body + footer.encode()


def sif(frames, shown_as="Raman shift", coefficients="800 2 0 0"):
    count, rows, pixels = frames.shape
    header = (
        "Andor Technology Multi-Channel File\n65538 1\n"
        f"65547 0 0 1 1600000000 -60 {' ' * 10}0 0.5 1 1 4 \0 2 0 0 1 0 0 0 0 {'0 ' * 16}0 0\n"
        f"DU420\n{pixels} 256 5\na.sif \n65538 1\nx\n65538 {' ' * 8}0 0\n"
        f"65540 0\n{coefficients}\n0 1 0 0\n0 1 0 0\n785\n26\n26\n1\n"
        f"{len(shown_as)}\n{shown_as}6\nCounts12\nPixel number"
        f"65541 1 256 {pixels} 1 {count} 1 {frames.size} {rows * pixels}\n"
        f"65538 1 {rows} {pixels} 1 1 1 0\n" + "0\n" * count + "0\n"
    )
    return header.encode() + floats(frames)


def wdf():
    """A series of six spectra with positions in mm, and a time stamp each second."""

    def block(name, content):
        return struct.pack("<4sIQ", name, 0, 16 + len(content)) + content

    header = record(
        512,
        (0, "4sIQ", b"WDF1", 1, 512),
        (60, "IQQIIII", 40, 6, 6, 2, 1, 40, 2),
        (96, "4s", b"WiRE"),
        (128, "II", 1, 2),
        (152, "If", 6, 12500),
    )
    origins = struct.pack("<III16s", 2, 3, 8, b"X") + floats(np.arange(6), "<f8")
    origins += struct.pack("<II16s", 11, 24, b"Time") + floats(np.arange(5, 11) * 10**7, "<i8")
    axis = block(b"XLST", struct.pack("<II", 1, 1) + floats(AXIS))
    return header + block(b"DATA", floats(VALUES)) + axis + block(b"ORGN", origins)


def opus(kind=10):
    """`kind`: 10 for Raman, 4 for absorbance."""

    def parameter(name, value):
        code, content = (
            (0, struct.pack("<i", value))
            if isinstance(value, int)
            else (1, struct.pack("<d", value))
        )
        return struct.pack("<4shh", name.encode(), code, len(content) // 2) + content

    status = {"DPF": 1, "NPT": 40, "FXV": AXIS[0], "LXV": AXIS[-1], "CSF": 1.0}
    status |= {"MXY": VALUES[0].max(), "MNY": VALUES[0].min()}
    end = b"END\0\0\0\0\0"
    blocks = [
        (kind << 10 | 15, floats(VALUES[0])),
        (
            kind << 10 | 31,
            b"".join(map(parameter, status, status.values())) + b"DXU\0\3\0\2\0WN\0\0" + end,
        ),
        (32, parameter("RLW", 12500.0) + end),
    ]
    directory, at = struct.pack("<iii", 13 << 10, 15, 24), 84
    for code, content in blocks:
        directory += struct.pack("<iii", code, len(content) // 4, at)
        at += len(content)
    header = b"\n\n\xfe\xfe" + struct.pack("<dIII", 920622, 24, 5, 4)
    return header + directory + bytes(12) + b"".join(content for _, content in blocks)


def labspec_tree(*others, values=None):
    """`others`: (type, unit, values) for each axis of position or time."""

    def axis(kind, unit, points):
        return {0x6D707974: kind, 0x7C696E75: unit} | (
            {} if points is None else {0x7D6CD4DB: points}
        )

    axes = [
        axis("Intens", "Cnt", values),
        axis("Spectr", "1/cm", AXIS),
        *(axis(*o) for o in others),
    ]
    name, value, number = 0x6D6D616E, 0x7D6C61DB, 0x8736F70
    settings = {
        1: {name: "Detector", value: "A long name"},
        2: {name: "Instrument", value: "A long name"},
        3: {name: "Laser (nm)", value: "633", number: 632.817},
        4: {name: "Acq. time (s)", value: 2.5},
    }
    return {
        0x7A74D9D6: {0x7B697861: dict(enumerate(axes))},
        0x786D6574: {1: 1.0},
        0x6C62D4D9: {1: settings},
    }


def l6s(tree):
    addresses = {}

    def branch(nodes):
        table = after = b""
        for name, value in nodes.items():
            if isinstance(value, float):
                table += struct.pack("<BB6xI4xd", 5, 0, name, value)
            elif isinstance(value, str) and len(value) < 8:
                table += struct.pack("<BB6xI4x8s", 7, 0, name, value.encode())
            else:
                is_shared = id(value) in addresses
                address = addresses.setdefault(id(value), len(addresses) + 1)
                if isinstance(value, dict):
                    form, length, content = 9, len(value), branch(value)
                elif isinstance(value, str):
                    form, length, content = 7, len(value) + 1, value.encode() + b"\0"
                else:
                    form, length, content = 6, len(value), floats(value)
                table += struct.pack("<BB6xI4xII", form, 16, name, address, length)
                after += b"" if is_shared or name == 0x786D6574 else content
        return table + after

    return b"LabSpec6".ljust(76, b"\0") + branch({1: tree}) + bytes(56)


def labspec_xml(tree, rows):
    def node(name, value):
        if isinstance(value, dict):
            form, text = 9, "".join(map(node, value, value.values()))
        elif isinstance(value, np.ndarray):
            form, text = 6, " ".join(map(str, value))
        else:
            form, text = 7, value
        return f'<LSX Format="{form}" ID="{name:#x}">{text}</LSX>\n'

    matrix = "".join(f"<LSX_Row>{' '.join(map(str, row))}</LSX_Row>\n" for row in rows)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<LSX_Data>'
        f"<LSX_Tree>{''.join(map(node, tree, tree.values()))}</LSX_Tree>"
        f"<LSX_Matrix>{matrix}</LSX_Matrix></LSX_Data>"
    ).encode()


def wip(valid_lines=(1, 1)):
    """A map of 3 × 2 from 800 nm in steps of 2 nm, and a histogram."""

    def tags(nodes, at):
        data = b""
        for name, value in nodes.items():
            start = at + len(data) + 24 + len(name)
            if isinstance(value, dict):
                kind, content = 0, tags(value, start)
            elif isinstance(value, str):
                kind, content = 9, struct.pack("<I", len(value)) + value.encode()
            elif isinstance(value, bytes):
                kind, content = 7, value
            else:
                kind, content = (
                    (5, floats(value, "<i4"))
                    if isinstance(value, int)
                    else (2, floats(value, "<f8"))
                )
            data += struct.pack(
                f"<I{len(name)}sIQQ", len(name), name.encode(), kind, start, start + len(content)
            )
            data += content
        return data

    cube = VALUES.reshape(2, 3, 40).swapaxes(0, 1)
    sizes = {"SizeX": 3, "SizeY": 2, "SizeGraph": 40, "LineValid": bytes(valid_lines)}
    links = {"XTransformationID": 1, "XInterpretationID": 2, "SpaceTransformationID": 3}
    view = {
        "ModelOrigin": [0] * 3,
        "WorldOrigin": [10, 20, 0],
        "Scale": 5 * np.eye(3),
        "Rotation": np.eye(3),
    }
    entries = [
        ("TDSpectralTransformation", "", {"SpectralTransformationType": 0, "Polynom": [800, 2, 0]}),
        ("TDSpectralInterpretation", "", {"ExcitationWaveLength": 785.0}),
        ("TDSpaceTransformation", "", {"ViewPort3D": view}),
        ("TDGraph", "Map", sizes | links | {"GraphData": {"DataType": 9, "Data": floats(cube)}}),
        ("TDGraph", "Histogram", sizes),
    ]
    data = {}
    for at, (kind, caption, content) in enumerate(entries):
        data[f"DataClassName {at}"] = kind
        data[f"Data {at}"] = {"TData": {"ID": at + 1, "Caption": caption}, kind: content}
    return b"WIT_PRCT" + tags({"WITec Project": {"Version": 5, "Data": data}}, 8)


def jcamp(table, form="XYDATA=(X++(Y..Y))", points=40, **records):
    records = {
        "TITLE": "a",
        "JCAMP-DX": "4.24",
        "DATA_TYPE": "RAMAN SPECTRUM",
        "XUNITS": "1/CM",
        "FIRSTX": 400,
        "LASTX": 400 + 12.5 * (points - 1),
        "NPOINTS": points,
    } | records
    heading = "".join(f"##{label}={value}\n" for label, value in records.items())
    return f"{heading}##{form}\n{table}\n##END=\n"


def plain_jcamp(values=VALUES[0], **records):
    lines = (" ".join(f"{n:g}" for n in (AXIS[at], *values[at : at + 8])) for at in range(0, 40, 8))
    return jcamp("\n".join(lines), **records)


def enlighten_json(count):
    return [
        {
            "Metadata": {"Label": f"s{at}", "Integration Time": 100 + at},
            "SpectrometerSettings": {"wavenumbers": AXIS.tolist()},
            "ProcessedReading": {"Raw": VALUES[5].tolist(), "Processed": VALUES[at].tolist()},
        }
        for at in range(count)
    ]


def enlighten_rows(*rows):
    """rows: (line number, serial number, note, values)."""
    lines = [
        "Dash Output v2.1,ENLIGHTEN version: 4.1,Row,Pixel Data,SN1",
        "Line Number,Integration Time,Blank,Note,CCD C0,CCD C1,CCD C2,CCD C3,Laser Wavelength,"
        "Pixel Count",
    ]
    for number, serial, note, values in rows:
        lines.append(f"{number},100,{serial},{note},800,2,0,0,785,40," + ",".join(map(str, values)))
    return "\n".join(lines) + "\n"


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def mat73(**variables):
    def put(group, name, value):
        if isinstance(value, str):
            kind, array = "char", np.array([list(map(ord, value))], "u2")
        elif isinstance(value, list):
            cells = [
                put(group.require_group("#refs#"), str(at), v).ref for at, v in enumerate(value)
            ]
            kind, array = "cell", np.array([cells], h5py.ref_dtype)
        else:
            kind, array = "double", np.atleast_2d(value)
        dataset = group.create_dataset(name, data=array.T)
        dataset.attrs["MATLAB_class"] = np.bytes_(kind)
        return dataset

    buffer = io.BytesIO()
    with h5py.File(buffer, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put(file, name, value)
    return b"MATLAB 7.3 MAT-file".ljust(512) + buffer.getvalue()[512:]


def one_of_each():
    """A sound file of each family, by its name."""
    arrays = {"shift": AXIS, "spectra": VALUES, "strain": np.array(list("aabbcc"))}
    nested = {"study": arrays | {"strain": arrays["strain"].astype(object)}}
    return {
        "a.spc": spc(VALUES, flags=4, log="a=b"),
        "axes.spc": spc(VALUES, flags=196, axes=[AXIS] * 6),
        "old.spc": old_spc(VALUES),
        "a.spa": spa(),
        "2.spe": spe2(VALUES[:, None]),
        "3.spe": spe3(),
        "a.sif": sif(VALUES[:, None]),
        "a.wdf": wdf(),
        "a.0": opus(),
        "a.l6s": l6s(labspec_tree(values=VALUES[0])),
        "a.xml": labspec_xml(labspec_tree(("Time", "s", np.arange(6))), VALUES),
        "a.wip": wip(),
        "a.jdx": plain_jcamp().encode(),
        "a.json": json.dumps(enlighten_json(2)).encode(),
        "rows.csv": enlighten_rows((1, "A", "", VALUES[0])).encode(),
        "a.npz": saved(np.savez, **arrays),
        "a.npy": saved(np.save, np.vstack([AXIS, VALUES])),
        "a.mat": saved(savemat, nested),
        "packed.mat": saved(savemat, arrays, do_compression=True),
    }
