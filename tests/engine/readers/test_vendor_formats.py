"""Each vendor's format, from files that the tests write."""

import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ramanplate.engine.base.errors import UserError
from support import vendor_files as files
from support.spectra import imported
from support.vendor_files import AXIS, VALUES, read

SOUND = files.one_of_each()
SPC_FORMS = {
    "floats": files.spc(VALUES, flags=4),
    "an exponent each": files.spc(VALUES, flags=4, exponent=13),
    "16 bits": files.spc(VALUES // 64 * 64, flags=5, exponent=13),
    "big-endian": files.spc(VALUES, flags=4, order=">"),
    "a listed axis": files.spc(VALUES, flags=132, axes=[AXIS]),
    "FT-Raman": files.spc(VALUES, flags=4, technique=4),
    "old": files.old_spc(VALUES),
}


def first_facts(reading, *names):
    return [reading.facts[name][0] for name in names]


@pytest.mark.parametrize("name", SOUND)
def test_every_family_is_imported(name, tmp_path):
    (tmp_path / name).write_bytes(SOUND[name])
    planned, contents = imported([tmp_path / name])
    assert not planned.files[0].problem
    assert sorted(contents.blocks[0].intensity[0]) == sorted(VALUES[0])


@pytest.mark.parametrize("name", SOUND)
def test_a_damaged_file_gives_a_message_or_spectra_and_prints_nothing(name, capfd):
    refused = 0
    for data in files.damaged_copies(SOUND[name], 40):
        try:
            read(name, data)
        except UserError:
            refused += 1
    assert refused >= 20
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", SOUND)
def test_a_file_cut_in_half_is_refused(name):
    with pytest.raises(UserError):
        read(name, SOUND[name][: len(SOUND[name]) // 2])


@pytest.mark.parametrize("form", SPC_FORMS)
def test_spc_in_every_form(form):
    (reading,) = read("a.spc", SPC_FORMS[form])
    assert_array_equal(reading.axis, AXIS)
    assert_array_equal(reading.intensity, VALUES // 64 * 64 if form == "16 bits" else VALUES)
    assert reading.declared == "shift"


def test_spc_subfiles_keep_their_own_axes_and_times():
    rows, axes = [VALUES[0], VALUES[1, :30]], [AXIS, AXIS[:30] + 3]
    readings = read("a.spc", files.spc(rows, flags=196, axes=axes, units=(13, 4, 5)))
    for reading, row, axis in zip(readings, rows, axes, strict=True):
        assert_array_equal(reading.axis, axis)
        assert_array_equal(reading.intensity, [row])
    assert [reading.facts["time_s"] for reading in readings] == [["0"], ["120"]]


def test_an_spc_log_may_have_any_lines():
    (reading,) = read("a.spc", files.spc(VALUES[:1], log="[a]\r\nNote=power=50%\r\nLaser=785"))
    assert json.loads(reading.facts["settings"][0])["Note"] == "power=50%"
    assert reading.laser_nm == 785


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.spc", files.spc(VALUES[:1], technique=4, units=(1, 2, 0)), "infrared or absorbance"),
        ("a.spc", files.spc(VALUES[:1], technique=1, units=(5, 4, 0)), "minutes"),
        ("a.spc", b"\xd0\xcf\x11\xe0" + bytes(600), "Shimadzu"),
        ("a.spa", files.spa(1, 17, interferogram=8192), "infrared or absorbance"),
        ("a.spa", files.spa(2, 22), "interferogram"),
        ("a.0", files.opus(4), "infrared or absorbance"),
        ("a.0", files.opus().replace(b"RLW\0\1\0\4\0", b"RLW\0\1\0\xfc\xff"), "damaged"),
        ("a.wdf", files.wdf().replace(struct.pack("<Q", 976), bytes(8)), "damaged"),
        ("a.sif", files.sif(VALUES[:, None])[:60], "cut short"),
        ("a.spe", files.spe2(np.ones((1, 100, 40)), (0, 0)), "camera picture"),
        ("a.l6s", files.l6s(files.labspec_tree(("X", "um", AXIS), values=AXIS)), "as XML"),
        ("a.xml", SOUND["a.xml"].replace(b"Spectr", b"X"), "no spectra"),
        ("a.json", '{"frames": [' + "1000, " * 50_000 + "1]}", "no ENLIGHTEN spectrum"),
        ("a.json", "[1, 2, 3]", "no ENLIGHTEN spectrum"),
        ("a.json", "[" * 100_000, "JSON"),
        ("a.csv", files.enlighten_rows((1, "A", "", VALUES[0, :30])), "line 3 has 30 values"),
        ("a.l6m", SOUND["a.l6s"], "LabSpec 6 map.*as XML"),
        ("a.spg", files.spa(), "OMNIC group.*SPA or CSV"),
        ("a.wxd", b"\xd0\xcf\x11\xe0\0", "WiRE.*WDF"),
        ("a.ngs", b"\0\1", "LabSpec 4 or 5"),
        ("a.sp", b"PEPE2D\0", "PerkinElmer"),
        ("a.rds", b"\x1f\x8b\x08\0", "write.csv"),
        ("a.opju", b"CPYUA 4", "Origin"),
        ("a.parquet", b"PAR1\x15\0", "Parquet"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "Unpack"),
        ("a.docx", b"PK\3\4\0", "Word"),
        ("a", b"\x89PNG", "picture"),
        ("a.pdf", b"%PDF-1.4", "PDF"),
        ("a.xml", "<?xml version='1.0'?><a>1 2 3</a>", "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(name, data, words):
    with pytest.raises(UserError, match=words):
        read(name, data)


@pytest.mark.parametrize("name", ["a.sp", "a.map", "a.spc", "a.spe", "a.mat"])
def test_a_table_is_read_whatever_its_name(name):
    (reading,) = read(name, "".join(f"{x} {y}\n" for x, y in zip(AXIS, VALUES[0], strict=True)))
    assert_array_equal(reading.intensity, VALUES[:1])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.spc", files.spc(VALUES[:1], technique=0, units=(1, 2, 0))),
        ("a.spa", files.spa(32, 17)),
        ("a.jdx", files.plain_jcamp(YUNITS="ABSORBANCE")),
    ],
    ids=["spc", "spa", "jcamp"],
)
def test_absorbance_alone_gets_a_note(name, data):
    assert "absorbance" in read(name, data)[0].notes[0]


def test_spa_has_its_axis_laser_and_time():
    (reading,) = read("a.spa", files.spa())
    assert_array_equal(reading.axis, AXIS[::-1])
    assert first_facts(reading, "laser_nm", "averages") == ["800", "16"]
    assert reading.facts["time"] == ["2021-03-05 11:51:36+00:00"]


def test_opus_has_its_axis_and_laser():
    (reading,) = read("a.0", files.opus())
    assert_allclose(reading.axis, AXIS)
    assert reading.laser_nm == 800


def test_wdf_has_times_and_positions_in_micrometres():
    (reading,) = read("a.wdf", files.wdf() + bytes(100))
    assert_array_equal(reading.intensity, VALUES)
    assert (reading.facts["x_um"][2], reading.facts["time_s"][2]) == ("2000", "2")
    assert "y_um" not in reading.facts


@pytest.mark.parametrize(("name", "write"), [("a.spe", files.spe2), ("a.sif", files.sif)])
def test_a_camera_gives_a_spectrum_for_each_frame_and_track(name, write):
    (reading,) = read(name, write(VALUES.reshape(3, 2, 40)))
    assert_array_equal(reading.axis, 802 + 2 * np.arange(40))
    assert_array_equal(reading.intensity, VALUES)
    assert (reading.declared, reading.laser_nm) == ("nm", 785)
    assert reading.labels == {"detector row": list("121212")}


def test_a_stored_laser_line_is_not_believed_under_an_axis_of_wavelength():
    assert read("a.spe", files.spe2(VALUES[:, None], shown_as=4))[0].laser_nm is None
    (reading,) = read("a.sif", files.sif(VALUES[:, None], "Wavelength"))
    assert (reading.declared, reading.laser_nm) == ("nm", None)


def test_a_camera_with_no_calibration_gives_pixels():
    assert read("a.spe", files.spe2(VALUES[:, None], (0, 0)))[0].declared == "pixel"
    data = files.sif(VALUES[:, None], "Pixel number", "0 1 0 0")
    assert read("a.sif", data)[0].declared == "pixel"


def test_spe_2_places_a_binned_region_on_the_detector():
    (reading,) = read("a.spe", files.spe2(VALUES[:, None], region=(11, 90, 2)))
    assert reading.axis[:2].tolist() == [823, 827]
    assert "cropped or binned" in reading.notes[0]


def test_spe_3_has_an_axis_for_each_region_and_a_time_for_each_frame():
    whole, part = read("a.spe", files.spe3())
    assert_array_equal(whole.axis, np.arange(800, 840))
    assert_array_equal(whole.intensity, VALUES[:3])
    assert_array_equal(part.axis, 804.5 + 2 * np.arange(10))
    assert_array_equal(part.intensity, VALUES[3:, :10])
    assert (part.facts["time_s"], part.laser_nm) == (["0", "0.5", "1"], 785)


def test_l6s_has_its_settings_and_its_spectrum_outlasts_them():
    (reading,) = read("a.l6s", SOUND["a.l6s"])
    assert_array_equal(reading.axis, AXIS)
    facts = first_facts(reading, "laser_nm", "exposure_ms", "device")
    assert (facts, reading.notes) == (["632.817", "2500", "A long name"], ())
    (cut,) = read("a.l6s", SOUND["a.l6s"][:-100])
    assert_array_equal(cut.intensity, VALUES[:1])
    assert "not all that follows" in cut.notes[0]


def test_labspec_xml_has_positions_and_times():
    tree = files.labspec_tree(("X", "µm", np.array([-2, 0, 2])), ("Y", "mm", np.array([1, 2])))
    (reading,) = read("a.xml", files.labspec_xml(tree, VALUES))
    assert_array_equal(reading.intensity, VALUES)
    assert reading.facts["x_um"] == ["-2", "0", "2"] * 2
    assert reading.facts["y_um"] == ["1000"] * 3 + ["2000"] * 3
    assert read("a.xml", SOUND["a.xml"])[0].facts["time_s"] == list("012345")


def test_a_witec_map_comes_line_by_line_without_the_lines_that_were_not_measured():
    (reading,) = read("a.wip", files.wip())
    assert_allclose(reading.axis, 1e7 / 785 - 1e7 / (800 + 2 * np.arange(40)))
    assert_array_equal(reading.intensity, VALUES)
    assert reading.facts["x_um"] == ["10", "15", "20"] * 2
    assert reading.facts["y_um"] == ["20"] * 3 + ["25"] * 3
    assert "Histogram" in reading.notes[0]
    (stopped,) = read("a.wip", files.wip((1, 0)))
    assert_array_equal(stopped.intensity, VALUES[:3])
    assert "lacks 3 spectra" in stopped.notes[0]


def test_truematch_has_a_name_for_each_spectrum():
    text = "[WITEC_TRUEMATCH_ASCII_HEADER]\n"
    for at in range(2):
        text += f"[SpectrumHeader]\nTitle = p{at}\nSpectrumSize = 40\nXDataKind = nm\n"
        text += "[SpectrumData]\n" + "".join(map("{},{}\n".format, AXIS, VALUES[at]))
    _, second = read("a.txt", text)
    assert_array_equal(second.intensity, VALUES[1:2])
    assert (second.labels, second.declared) == ({"name": ["p1"]}, "nm")


@pytest.mark.parametrize("is_session", [False, True])
def test_enlighten_json_of_several_measurements(is_session):
    listed = files.enlighten_json(3)
    readings = read("a.json", json.dumps({"Measurements": listed} if is_session else listed))
    assert_array_equal(np.vstack([each.intensity for each in readings]), VALUES[:3])
    assert (readings[2].labels, readings[2].facts["exposure_ms"]) == ({"name": ["s2"]}, ["102"])


@pytest.mark.parametrize("decimal_commas", [False, True])
def test_enlighten_rows_give_processed_spectra_on_the_axis_of_their_spectrometer(decimal_commas):
    text = files.enlighten_rows(
        (1, "A", "wavenumbers", AXIS),
        (1, "A", "wt", VALUES[0]),
        (1, "", "raw", VALUES[4]),
        (1, "", "dark", VALUES[5]),
        (2, "B", "dark", VALUES[1]),
        (3, "A", "ko", VALUES[2]),
    )
    readings = read("a.csv", text.replace(",", ";").replace(".", ",") if decimal_commas else text)
    assert_array_equal(np.vstack([each.intensity for each in readings]), VALUES[:3])
    assert_array_equal([each.axis for each in readings], [AXIS, 800 + 2 * np.arange(40), AXIS])
    assert [each.declared for each in readings] == ["shift", "nm", "shift"]
    assert [each.labels["name"] for each in readings] == [["wt"], ["dark"], ["ko"]]
    assert readings[0].notes == ("its raw and dark rows were skipped",)
