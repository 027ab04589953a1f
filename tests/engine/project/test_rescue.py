"""A project file that is cut short or damaged."""

import zlib

import h5py
import numpy as np
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.project.rescuing import rescue
from ramanplate.engine.project.store import Project, read_project
from support.projects import crash, one_more, state
from support.rigs import FAST, begin, carry_on, small_plate, stored_sites
from support.spectra import project_of, study


@pytest.fixture
def path(tmp_path):
    """72 spectra on one axis, and one on another."""
    with Project(project_of(tmp_path / "study.h5", *study())) as project:
        project.record(one_more(project))
        project.record(Decide.now(np.array([0, 71]), False, "debris"))
    return project.path


def row_ends(path):
    with h5py.File(path) as file:
        values = [group["intensity"] for group in file["raw"].values()]
        return np.concatenate(
            [v.id.get_offset() + v[0].nbytes * np.arange(1, len(v) + 1) for v in values]
        )


@pytest.mark.parametrize("padded", [False, True], ids=["cut", "the rest zeros"])
def test_wherever_a_copy_broke_off_it_is_refused_and_every_whole_spectrum_rescued(path, padded):
    whole, ends, before = path.read_bytes(), row_ends(path), read_project(path)
    heads = np.linspace(100, ends[0] - 8, 3, dtype=int)
    for size in [*heads, *ends[[0, 30, 71]], *(ends[[31, 72]] - 8)]:
        cut, new = whole[:size].ljust(len(whole) * padded, b"\0"), path.with_name(f"{size}.h5")
        path.write_bytes(cut)
        with pytest.raises(UserError, match=r"damaged or incomplete|not a RamanPlate"):
            Project(path)
        wanted = np.flatnonzero(ends <= size).tolist()
        if wanted:
            rescue(path, new)
            after = read_project(new)
            assert state(after)[0] == {key: state(before)[0][key] for key in wanted}
            assert after.labels.equals(before.labels.loc[wanted, ["strain", "plate", "well"]])
            assert list(after.decisions) == [key for key in (0, 71) if key in wanted]
        else:
            with pytest.raises(UserError, match=r"Too little|not a RamanPlate"):
                rescue(path, new)
            assert not new.exists()
        assert path.read_bytes() == cut


def test_one_changed_bit_costs_one_spectrum_and_the_journal_comes_along(path, tmp_path, run):
    project = Project(path)
    project.record(one_more(project))
    crash(project)
    data = bytearray(path.read_bytes())
    data[row_ends(path)[34] - 8] ^= 1
    path.write_bytes(data)
    status, _, said = run("export", path, tmp_path / "out.csv")
    assert (status, "ramanplate rescue" in said) == (1, True)
    assert run("rescue", path, tmp_path / "new.h5")[:2] == (
        0,
        "Rescued 73 of 74 spectra into new.h5.\n"
        "Lost: 1 spectrum, with role sample; strain s1; plate p2; well A2.\n",
    )
    assert set(range(74)) - set(read_project(tmp_path / "new.h5").labels.index) == {34}
    assert "exists" in run("rescue", path, path)[2]
    assert path.read_bytes() == data
    alone = path.rename(tmp_path / "alone.h5")
    assert "without its journal" in rescue(alone, tmp_path / "other.h5")[-1]


def test_the_checksums_are_as_documented(path):
    with h5py.File(path) as file:
        raw = file["raw/0"]
        assert raw["crc32"][5] == zlib.crc32(
            raw["axis"][:].tobytes() + raw["intensity"][5].tobytes()
        )


@pytest.mark.parametrize("whole", [1, 9, 11])
def test_a_run_that_lost_its_end_measures_just_those_sites_again(tmp_path, connect, whole):
    path, new, instrument = tmp_path / "run.h5", tmp_path / "new.h5", connect(FAST)
    with Project(path, create=True) as project:
        begin(project, instrument, small_plate("A1:A4"), grid_rows=2, grid_columns=2, prescan=False)
        assert carry_on(project, instrument)[0].state == "finished"
    sites, ends = stored_sites(path), row_ends(path)
    path.write_bytes(path.read_bytes()[: ends[whole - 1]])
    rescue(path, new)
    with Project(new) as project:
        (run,) = project.contents.runs
        assert run.state == "stopped"
        assert run.message.startswith(f"It lost {len(ends) - whole} spectra")
        assert len(carry_on(project, instrument)[1]) == len(ends) - whole
    assert stored_sites(new) == sites
