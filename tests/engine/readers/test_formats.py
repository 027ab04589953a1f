"""Real files of every family, against the values in their manifest."""

import json
from contextlib import suppress

import numpy as np
import pytest

from ramanplate.engine import readers
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.plate_maps import read_plate_map
from ramanplate.engine.imports.scan import open_source, scan
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.readers import archives
from support.planted import spike_rates
from support.spectra import DATA, imported, needs_data, processed
from support.vendor_files import damaged_copies, read

pytestmark = needs_data
FORMATS = DATA / "formats"
MISREAD = DATA / "misread"


def listed(path, key):
    whole = json.loads(path.read_text(encoding="utf-8")) if DATA.is_dir() else []
    return whole[key] if isinstance(whole, dict) else whole


MORE = listed(FORMATS / "more.json", "files")
MANIFEST = listed(FORMATS / "manifest.json", "files") + MORE
BINARY = ("renishaw_wdf", "spc", "bruker_opus", "witec_mat", "jcamp_dx")


def each(wanted):
    entries = [entry for entry in MANIFEST if wanted(entry)]
    return pytest.mark.parametrize("entry", entries, ids=[entry["file"] for entry in entries])


@each(lambda entry: "n_spectra" in entry)
def test_a_file_of_spectra_gives_its_expected_values(entry):
    planned, contents = imported([FORMATS / entry["file"]])
    if "no laser" in entry["axis"]:
        assert "give the laser's wavelength" in planned.files[0].problem
        _, contents = imported([FORMATS / entry["file"]], laser_nm=entry["x_min"] - 1)
    first = next(block for block in contents.blocks if block.ids[0] == 0)
    axis = first.axis if "no laser" in entry["axis"] else first.shift
    known = np.isfinite(first.intensity[0])
    axis, values = axis[known], first.intensity[0, known]
    assert (len(contents.labels), len(axis)) == (entry["n_spectra"], entry["n_points"])
    assert [axis.min(), axis.max(), values[axis.argmin()], values[axis.argmax()]] == pytest.approx(
        [entry[key] for key in ("x_min", "x_max", "y_at_x_min", "y_at_x_max")], rel=1e-6, abs=1e-3
    )
    assert first.pixels == (entry["axis"] == "pixel")
    if first.pixels:
        assert "neon lamp" in planned.notes[-1]
        with pytest.raises(UserError, match="neon lamp"):
            processed(contents)
    if "sum_all_intensities" in entry:
        assert first.intensity.sum() == pytest.approx(entry["sum_all_intensities"])


@pytest.mark.parametrize(
    ("file", "row", "facts"),
    [
        (
            "enlighten_csv/acetonitrile.csv",
            0,
            {"exposure_ms": "1000", "averages": "2", "laser_nm": "785.041"},
        ),
        (
            "enlighten_session/Session-20200528-135736.csv",
            1,
            {"time": "2020-05-28 13:57:33.845197"},
        ),
        (
            "horiba_txt/CC-124_TAP_532nm.txt",
            0,
            {"exposure_ms": "400", "z_um": "-2720.9", "laser_nm": "532"},
        ),
        ("horiba_txt/map.txt", 1, {"x_um": "-60.6119", "y_um": "-35.5996"}),
        ("horiba_txt/ts.txt", 1, {"time_s": "5.834"}),
        ("renishaw_txt/CC-124_TAP_plate_5x_3_points.txt", 0, {"x_um": "404.763323"}),
        (
            "bwtek_txt/PST10_iR532_Probe_100_3000msx7.txt",
            0,
            {"laser_nm": "532.02", "averages": "7"},
        ),
        ("bruker_opus/test_opus.0", 0, {"device": "VERTEX 70", "averages": "50"}),
        ("renishaw_wdf/6x6.wdf", 35, {"time_s": "2120.278", "y_um": "-2444.7475"}),
        # Its SPC twin's log has 13:50:20, in summer time.
        (
            "renishaw_wdf/nCal_Qontor785_z005H12_100_1x3s.wdf",
            0,
            {"time": "2022-08-22 11:50:17+00:00"},
        ),
        (
            "horiba_l6s/PST10_iR785_OP01_8000msx8.l6s",
            0,
            {"exposure_ms": "8000", "averages": "8", "time": "26.01.2022 12:09:35"},
        ),
        ("horiba_xml/jobinyvon_test_map_x3-y2.xml", 1, {"x_um": "0", "y_um": "-1"}),
        ("andor_sif/DD58_785_1_Fe2O3_5x10s.sif", 0, {"laser_nm": "785", "averages": "5"}),
        ("princeton_spe/spe_format_3.0.SPE", 0, {"exposure_ms": "4000", "device": "LS-785"}),
        ("thermo_spa/Titanium_dioxide_powder.SPA", 0, {"laser_nm": "532.159091039"}),
        ("witec_wip/Si-data.WIP", 26, {"exposure_ms": "1034.92", "time_s": "1.03491997719"}),
    ],
)
def test_settings_times_and_positions_are_kept(file, row, facts):
    origin = imported([FORMATS / file])[1].origin
    assert origin.loc[row, list(facts)].to_dict() == facts


@each(lambda entry: "positions_xy_um" in entry)
def test_a_position_list_gives_its_positions(entry):
    (file,) = scan([FORMATS / entry["file"]], Progress())
    assert [[each.label, [each.x_um, each.y_um]] for each in file.positions] == entry[
        "positions_xy_um"
    ]


@each(lambda entry: "layout" in entry)
def test_a_plate_map_gives_its_labels(entry):
    wells = {
        well: labels
        for (_, well), labels in read_plate_map(open_source(FORMATS / entry["file"])).wells.items()
    }
    for block in entry.get("blocks", []):
        name = "sample" if block["corner"] in ("", "Col1") else block["corner"]
        assert sum(name in labels for labels in wells.values()) == block["filled"]
        assert [wells.get(well, {}).get(name, "") for well in ("A1", "H12")] == [
            block["A1"],
            block["H12"],
        ]
    for row in filter(None, map(entry.get, ("first_row", "last_row"))):
        (well,) = (
            value.replace("A0", "A") for name, value in row.items() if name.startswith("well")
        )
        labels = {n: v for n, v in row.items() if v and n not in ("row", "col") and "well" not in n}
        assert wells.get(well, {}) == labels


@each(
    lambda entry: (
        entry["format"] in BINARY or (entry in MORE and entry["format"] != "raw_dark_processed")
    )
)
def test_a_binary_file_that_is_cut_short_is_named_and_the_rest_imported(entry, tmp_path, capfd):
    whole = FORMATS / entry["file"]
    for share in (0.002, 0.05, 0.2):
        cut = tmp_path / f"{share}{whole.suffix}"
        cut.write_bytes(whole.read_bytes()[: int(share * entry["bytes"])])
        bad, good = plan(scan([cut, whole], Progress()), Options(), Contents()).files
        assert len(good.entries) + good.repeats == entry["n_spectra"]
        # A WDF file ends in a picture, which a spectrum can do without.
        assert bad.problem or np.array_equal(
            bad.file.readings[0].intensity, good.file.readings[0].intensity
        )
    assert capfd.readouterr() == ("", "")


@each(lambda entry: entry.get("standard") in ("acetonitrile", "polystyrene", "cyclohexane"))
def test_the_despiker_spares_real_bands_and_removes_planted_spikes(entry):
    (raw,) = imported([FORMATS / entry["file"]])[1].raw(np.array([0]))
    change, removed = spike_rates(
        raw.intensity[0][np.isfinite(raw.intensity[0])], np.random.default_rng(0)
    )
    assert change <= 0.02
    assert removed >= 0.95


def test_the_files_of_a_real_archive_are_spectra():
    members = list(archives.members(open_source(MISREAD / "spectra.zip")))
    assert [member.path.name for member in members] == ["wt_0.txt", "wt_1.txt", "wt_2.txt"]
    assert readers.read(members[0])[0].intensity.max() == 1363.1


@each(
    lambda entry: (
        entry["format"] in BINARY or (entry in MORE and entry["format"] != "raw_dark_processed")
    )
)
def test_a_real_file_is_read_from_its_bytes_alone_and_survives_damage(entry, capfd):
    data = (FORMATS / entry["file"]).read_bytes()
    name = f"nowhere.zip/{entry['file']}"
    assert sum(len(each.intensity) for each in read(name, data)) == entry["n_spectra"]
    for damaged in damaged_copies(data, 10):
        with suppress(UserError):
            read(name, damaged)
    assert capfd.readouterr() == ("", "")
