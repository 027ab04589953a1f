import numpy as np
import pytest

from ramanplate.engine.base.bundled import STANDARD_BANDS
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.calibration.plates import Calibration
from ramanplate.engine.calibration.standards import raman_peaks
from ramanplate.engine.project.contents import Matches
from ramanplate.engine.project.edits import SetMatches
from support.spectra import DATA, contents_of, imported, needs_data, peak, processed

AXIS = np.linspace(300, 3200, 1450)
FORMATS = DATA / "formats"


def seen(bands, stretch=1.0, offset=0.0, seed=0):
    """On an instrument whose true shift is its axis times `stretch` plus `offset`."""
    true, rng = AXIS * stretch + offset, np.random.default_rng(seed)
    lines = sum(3000 / (1 + at % 3) * peak(band, 9, true) for at, band in enumerate(bands))
    return lines + 500 + rng.normal(0, 8, len(AXIS))


def plates(material, errors, bands=None):
    """Each plate has a sample with a band at 1,300 cm⁻¹ and, given its error, a standard."""
    contents = None
    for plate, error in errors.items():
        labels = {"plate": [plate]}
        contents = contents_of(seen([1300], *error or ()), labels, AXIS, contents)
        if error:
            counts = seen(bands or STANDARD_BANDS[material], *error)
            contents = contents_of(counts, labels, AXIS, contents, role=material)
    return contents


def sample_bands(contents):
    spectra = processed(contents, stage="calibrate").spectra
    return [
        (found := raman_peaks(spectra.shift, row)).at[found.heights.argmax()]
        for row in spectra.intensity
    ]


@pytest.mark.parametrize(
    "material", ["polystyrene", "acetaminophen", "cyclohexane", "acetonitrile"]
)
def test_a_stretched_axis_comes_right_and_the_raw_one_is_kept(material):
    contents = plates(material, {"1": (1.006, -11), "2": (0.997, 9)})
    corrected = Calibration(contents).shift("1", AXIS, False)
    assert np.abs(corrected - (AXIS * 1.006 - 11)).max() < 0.5
    assert sample_bands(contents) == pytest.approx([1300, 1300], abs=0.3)
    assert np.array_equal(contents.blocks[0].axis, AXIS)


def test_extra_and_missing_peaks_do_no_harm():
    bands = [*STANDARD_BANDS["polystyrene"][2:-1], 2000, 700]
    assert sample_bands(plates("polystyrene", {"1": (1.004, 5)}, bands)) == pytest.approx(
        [1300], abs=0.3
    )


def test_silicon_gives_an_offset():
    assert sample_bands(plates("silicon", {"1": (1, 7)})) == pytest.approx([1300], abs=0.3)


@pytest.mark.parametrize("material", ["ethanol", "reference"])
def test_days_are_aligned_on_the_first_measured_reference(material):
    bands = np.add(STANDARD_BANDS["ethanol"], [2, -2, 1, 0, -1, 2, 0]).tolist()
    contents = plates(material, {"1": (1, 3), "2": (1.003, -6)}, bands)
    assert sample_bands(contents) == pytest.approx([1297, 1297], abs=0.3)
    calibration = Calibration(contents)
    assert calibration.drift(calibration.standards[1]) == pytest.approx(5.7, abs=0.5)


def test_a_plate_without_a_standard_is_named():
    notes = processed(plates("polystyrene", {"1": (1, 3), "2": None})).notes
    assert "no standard for plate 2" in notes[0]


def test_a_bad_fit_is_refused_until_it_is_corrected_or_switched_off():
    contents = plates("polystyrene", {"1": (1, 80)})
    with pytest.raises(UserError, match="polystyrene standard of plate 1 was refused"):
        processed(contents)

    def told(**matches):
        return SetMatches(standard=1, matches=Matches(**matches)).apply(contents)

    right = {band: band - 80 for band in (620.9, 1001.4, 3054.3)}
    assert sample_bands(told(peaks=right)) == pytest.approx([1300], abs=0.3)
    assert sample_bands(told(used=False)) == pytest.approx([1220], abs=0.3)
    with pytest.raises(UserError, match="is off by"):
        processed(told(peaks=right | {1602.3: 1560}))


@needs_data
def test_the_real_witec_polystyrene_comes_right():
    (file,) = FORMATS.glob("spc/PST_WITE*")
    (standard,) = Calibration(imported([file], role="polystyrene")[1]).standards
    # Measured apart from the matcher: the top of each band in the smoothed spectrum.
    smooth, errors = np.convolve(standard.counts, [1, 2, 3, 2, 1], "same"), {}
    shift = standard.fit(standard.axis)
    for band in np.array(STANDARD_BANDS["polystyrene"])[np.isfinite(standard.fit.measured)]:
        near = np.flatnonzero(np.abs(shift - band) < 9)
        a, b, _ = np.polyfit(shift[near] - band, smooth[near], 2)
        errors[band] = -b / 2 / a
    assert abs(errors[1001.4]) < 2
    assert len(errors) >= 4
    assert np.sqrt(np.mean(np.square(list(errors.values())))) < 2.5


@needs_data
def test_real_days_agree_on_a_band_that_is_left_out():
    contents = None
    for material in ("neon", "acetonitrile"):
        files = sorted(FORMATS.glob(f"standards_openraman_days/*{material}*"))
        _, contents = imported(files, contents, role=material, pattern="{day}_{}", laser_nm=532)
    places = Calibration(contents).standards[4:]
    for standard in places:
        contents = SetMatches(standard=standard.id, matches=Matches(peaks={2253.7: None})).apply(
            contents
        )
    after = Calibration(contents).standards[4:]
    found = [new.fit(old.fit.measured[2]) for old, new in zip(places, after, strict=True)]
    assert len(found) == 4
    assert np.ptp(found) < 2


@needs_data
@pytest.mark.parametrize(
    "real", ["acetaminophen", "acetonitrile", "cyclohexane", "ethanol", "polystyrene"]
)
def test_a_real_standard_passes_as_itself_and_as_nothing_else(real):
    file = FORMATS / "standards" / f"{real}.csv"
    passes = [material for material in STANDARD_BANDS if imported([file], role=material)[0].spectra]
    assert passes == [real]
