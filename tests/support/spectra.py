"""Spectra for tests, from a generator that shares nothing with the demo's simulator."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.metadata.relabel import set_cells
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.processing import process
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Block, Contents
from ramanplate.engine.project.edits import AddSpectra
from ramanplate.engine.project.store import Project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
from support import ROOT

DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real data in ../shared is absent")

SHIFT = np.linspace(250.5, 1950.5, 681)
CENTRES = np.array([520, 720, 785, 855, 1003, 1095, 1250, 1340, 1450, 1660])


def peak(centre, width=16, shift=SHIFT):
    return np.exp(-0.5 * ((shift - centre) / (width / 2.355)) ** 2)


def cells(count, rng, heights=1.0, noise=8.0, shift=SHIFT):
    """Ten bands of about 600 counts on a sloping glow."""
    bands = np.array([peak(centre, 14 + centre % 17, shift) for centre in CENTRES])
    amounts = 600 * heights * rng.lognormal(0, 0.04, (count, len(CENTRES)))
    glow = rng.uniform(2000, 3000, (count, 1)) * np.exp(-shift / 3000)
    return amounts @ bands + glow + rng.normal(0, noise, (count, len(shift)))


def study(seed=0, classes=3, plates=3, sites=8, signal=0.3, well_effect=0.03, plate_effect=0.1):
    """Intensities and labels, with one well of each class on each plate."""
    rng = np.random.default_rng(seed)
    kinds = rng.lognormal(0, signal, (classes, len(CENTRES)))
    rows, labels = [], {"strain": [], "plate": [], "well": []}
    for plate in range(plates):
        day = rng.lognormal(0, plate_effect, len(CENTRES))
        for kind in range(classes):
            own = rng.lognormal(0, well_effect, len(CENTRES))
            rows.append(cells(sites, rng, kinds[kind] * day * own))
            labels["strain"] += [f"s{kind}"] * sites
            labels["plate"] += [f"p{plate + 1}"] * sites
            labels["well"] += [f"{'ABCDEFGH'[kind // 12]}{kind % 12 + 1}"] * sites
    return np.vstack(rows), labels


def drifted_study(offsets, **more):
    """A study with a plate for each offset, by which its bands lie too high, in cm⁻¹."""
    from scipy.interpolate import CubicSpline

    intensity, labels = study(plates=len(offsets), **more)
    plates = zip(np.split(intensity, len(offsets)), offsets, strict=True)
    moved = [CubicSpline(SHIFT, rows, 1)((SHIFT - by).clip(*SHIFT[[0, -1]])) for rows, by in plates]
    return np.vstack(moved), labels


def patients(count=24, spectra=3):
    """The spectra show only the instrument's calibration, which mostly goes with the diagnosis."""
    rng, numbers = np.random.default_rng(0), np.repeat(np.arange(count), spectra)
    calibration = numbers * 4 // count
    is_ill = (calibration % 2 == 1) != (numbers % 11 == 3)
    labels = {
        "diagnosis": ["ill" if each else "well" for each in is_ill],
        "patient": [f"p{number}" for number in numbers],
        "calibration": [f"c{each}" for each in calibration],
        "sex": ["fm"[number % 2] for number in numbers],
    }
    return cells(len(numbers), rng, rng.lognormal(0, 0.3, (4, len(CENTRES)))[calibration]), labels


def addition(intensity, labels=None, shift=SHIFT, first=0, **origin):
    intensity = np.array(intensity, ndmin=2)
    ids = first + np.arange(len(intensity))
    origin = {"role": "sample", "source": "data/table.csv", "digest": "", "device": ""} | origin
    return AddSpectra(
        ids=ids.tolist(),
        blocks=(Block(ids, np.array(shift), intensity),),
        origin={name: [value] * len(ids) for name, value in origin.items()},
        labels={name: list(values) for name, values in (labels or {}).items()},
    )


def labelled(name, value, ids):
    return set_cells({(key, name): value for key in ids.tolist()}).edits[0]


def contents_of(intensity, labels=None, shift=SHIFT, onto=None, **origin):
    onto = onto or Contents()
    return addition(intensity, labels, shift, onto.next_id, **origin).apply(onto)


def project_of(path, intensity, labels=None):
    with Project(path, create=True) as project:
        project.record(addition(intensity, labels))
    return path


def processed(contents, recipe="standard", stage="processed", **roles):
    recipe = load_recipe(recipe) if isinstance(recipe, str) else recipe
    result = process(contents, recipe, Roles(**roles), Progress())
    return replace(result, spectra=result.at(stage))


def audited(contents, target="strain", batch=None, unit=None, **settings):
    settings = {"models": ("svm",), "corrections": ("none",), "permutations": 39} | settings
    roles = Roles(target=target, batch=batch, unit=unit)
    return list(audit(contents, Settings(roles=roles, **settings), Progress()))[-1]


def write_wide(path, intensity, labels, shift=SHIFT):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*labels, *shift])
        for at, values in enumerate(intensity):
            writer.writerow([*(column[at] for column in labels.values()), *values])
    return path


def write_columns(path, values, shift=SHIFT, heading="Raman shift,Intensity"):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.column_stack([shift, values]), "%.4f", ",", header=heading, comments="")
    return path


def full_plates(plates=3):
    """96 wells of 25 sites a plate, at 2,048 points, with a cosmic ray in every fifth."""
    rng, shift, count = np.random.default_rng(0), np.linspace(250, 3300, 2048), plates * 2400
    wells = np.arange(count) // 25
    kinds = rng.lognormal(0, 0.1, (8, len(CENTRES)))[wells % 8]
    intensity = cells(
        count, rng, kinds * rng.lognormal(0, 0.05, (plates * 96, 10))[wells], shift=shift
    )
    intensity[np.arange(0, count, 5), rng.integers(2048, size=count // 5)] += 5000
    labels = {
        "strain": [f"s{well % 8}" for well in wells],
        "plate": [str(well // 96 + 1) for well in wells],
        "well": [f"{'ABCDEFGH'[well % 96 // 12]}{well % 12 + 1}" for well in wells],
    }
    return contents_of(intensity, labels, shift)


def imported(paths, contents=None, **options):
    contents = contents or Contents()
    planned = plan(scan(paths, Progress()), Options(**options), contents)
    return planned, planned.edit().numbered_from(contents.next_id).apply(
        contents
    ) if planned.spectra else contents
