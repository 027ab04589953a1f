"""Damage outside the spectra, and other programs' changes. bench_flips.py tries many more bits."""

import shutil
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from ramanplate.engine.base import hdf5_files
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.project.hdf5 import FORMAT
from ramanplate.engine.project.rescuing import rescue
from ramanplate.engine.project.store import Project, read_project
from support import FIXTURES
from support.flips import flipped, outcome, owners, project_of_everything, without
from support.projects import one_more, state

FORMAT_1 = FIXTURES / "release-0.1.0" / "results.h5"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return project_of_everything(tmp_path_factory.mktemp("whole") / "study.h5")


@pytest.fixture
def path(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


@pytest.fixture(scope="module")
def old_contents():
    return read_project(FORMAT_1)


@pytest.fixture
def old(tmp_path):
    for file in FORMAT_1.parent.glob("results.h5*"):
        shutil.copy(file, tmp_path)
    return tmp_path / "results.h5"


def flip(path, at, bit=0):
    path.write_bytes(flipped(path.read_bytes(), at, bit))


def offset_of(path, name):
    with h5py.File(path) as file:
        return file[name].id.get_offset()


def header_of(path, name):
    with h5py.File(path) as file:
        return h5py.h5o.get_info(file[name].id).addr


@pytest.mark.parametrize(
    "stored",
    [b"p3\0", b"blank\0", b'"order":5', b'"target":"strain', b"pixel", np.float64(785).tobytes()],
    ids=["label", "role", "recipe", "target", "unit", "laser"],
)
def test_a_changed_setting_is_refused_and_comes_back_as_it_was(path, stored):
    before, data = read_project(path), path.read_bytes()
    flip(path, data.rindex(stored) + len(stored.rstrip(b"\0")) - 1)
    assert outcome(path, before) == "rescued whole"


def test_whichever_bit_flips_rescue_gives_all_but_the_spectrum_that_it_is_in(path, tmp_path):
    whole, before, owner = path.read_bytes(), read_project(path), owners(path)
    rng = np.random.default_rng(0)
    for number, at in enumerate([0, 8, 40, 96, *rng.integers(len(whole), size=20).tolist()]):
        path.write_bytes(flipped(whole, at, int(rng.integers(8))))
        rescue(path, tmp_path / f"{number}.h5")
        assert state(read_project(tmp_path / f"{number}.h5")) == state(without(before, owner[at]))


@pytest.mark.parametrize("start", [0, 4096, 24576])
def test_lost_sectors_are_called_damage_and_cost_nothing_outside_the_spectra(path, start):
    before, data = read_project(path), bytearray(path.read_bytes())
    data[start : start + 16384] = bytes(16384)
    path.write_bytes(data)
    with pytest.raises(UserError, match="is damaged"):
        read_project(path)
    rescue(path, path.with_name("new.h5"))
    assert state(read_project(path.with_name("new.h5"))) == state(before)


def test_a_file_on_which_hdf5_hangs_is_refused_and_rescued(path, monkeypatch):
    monkeypatch.setattr("ramanplate.engine.base.hdf5_trial._PATIENCE_S", 0.5)
    before, data = read_project(path), bytearray(path.read_bytes())
    heap = data.index(b"GCOL")  # HDF5 never gets past an entry of no size in its heap of text.
    data[heap + 16 : heap + 32] = bytes(16)
    path.write_bytes(data)
    with pytest.raises(UserError, match="structure cannot be read"):
        read_project(path)
    rescue(path, path.with_name("new.h5"))
    assert state(read_project(path.with_name("new.h5"))) == state(before)


def test_what_another_program_added_is_no_obstacle_and_is_kept(path):
    before = read_project(path)
    with h5py.File(path, "r+") as file:
        file["my fit"] = [1, 2]
    theirs = path.read_bytes()
    with Project(path) as project:
        assert state(project.contents) == state(before)
        project.record(one_more(project))
        assert path.read_bytes() == theirs
    (kept,) = path.parent.glob("study as found *.h5")
    assert (kept.name in project.notes[0], kept.read_bytes() == theirs) == (True, True)
    assert state(read_project(path)) == state(project.contents)


def test_a_file_that_a_tool_has_compressed_opens_and_can_be_rescued(path, tmp_path):
    before, packed = read_project(path), tmp_path / "packed.h5"
    with h5py.File(path) as source, h5py.File(packed, "w") as file:
        file.attrs.update(source.attrs)
        for name in source:
            source.copy(name, file)
        for group in file["raw"].values():
            values = group["intensity"][:]
            del group["intensity"]
            group.create_dataset("intensity", data=values, compression="gzip")
    rescue(packed, tmp_path / "new.h5")
    assert state(read_project(packed)) == state(read_project(tmp_path / "new.h5")) == state(before)


def test_any_format_from_version_2_on_is_sealed_and_reads_its_older_versions(tmp_path):
    path = tmp_path / "thing.h5"
    first, second, third = (replace(FORMAT, noun="thing", version=n) for n in (1, 2, 3))
    for written in (first, second):
        with written.writing(path) as file:
            file["text"] = "unchanged"
        with third.reading(path) as file:
            assert hdf5_files.stored_version(file) == written.version
    with pytest.raises(UserError, match="newer RamanPlate"), first.reading(path):
        pass
    flip(path, path.read_bytes().index(b"unchanged"))
    with pytest.raises(UserError, match="is damaged"), third.reading(path):
        pass


@pytest.mark.parametrize(
    "where",
    [
        lambda path: 13,
        lambda path: offset_of(path, "raw/0/axis") + 100,
        lambda path: offset_of(path, "raw/0/id") + 17,
        lambda path: header_of(path, "raw/0/intensity"),
    ],
    ids=["superblock", "axis", "id", "header of the intensities"],
)
def test_format_1_is_rescued_whole_where_its_other_parts_make_up_for_one(old, old_contents, where):
    flip(old, where(old), bit=1)
    rescue(old, old.with_name("new.h5"))
    assert state(read_project(old.with_name("new.h5"))) == state(old_contents)


def test_format_1_keeps_its_spectra_and_names_the_parts_that_are_lost(old, old_contents):
    places = header_of(old, "labels/values"), header_of(old, "recipe")
    for at in places:
        flip(old, at, bit=1)
    said = " ".join(rescue(old, old.with_name("new.h5")))
    after = read_project(old.with_name("new.h5"))
    assert state(after)[0] == state(old_contents)[0]
    assert after.origin.equals(old_contents.origin)
    assert "the recipe; the labels." in said
