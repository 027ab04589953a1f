import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.project import journal
from ramanplate.engine.project.contents import Block, Contents
from ramanplate.engine.project.edits import Decide, SetRecipe, SetRoles
from ramanplate.engine.project.store import Project, read_project, write_new
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.audit_result import Analysis
from support.projects import crash, one_more, state
from support.spectra import SHIFT, addition, audited, labelled, project_of, study
from support.systems import makes_links


@pytest.fixture
def path(tmp_path):
    return project_of(tmp_path / "study.h5", *study())


def every_edit(project):
    yield one_more(project)
    yield labelled("a/b", "<b>Δ</b>", np.array([0, 3]))
    yield labelled("STRAIN", "", np.array([1]))
    yield Decide.now(np.array([2, 4]), False)
    yield Decide.now(np.array([2]), None)
    yield SetRecipe(recipe=load_recipe("yeast-plates"))
    yield SetRoles(roles=Roles(target="strain"))


def test_each_edit_is_on_disk_at_once_and_can_be_undone_and_redone(path):
    with Project(path) as project:
        history = [state(project.contents)]
        for edit in every_edit(project):
            project.edit("edit", edit)
            history.append(state(project.contents))
            assert history[-1] != history[-2]
            assert state(read_project(path)) == history[-1]
        for before in reversed(history[:-1]):
            project.undo()
            assert state(project.contents) == state(read_project(path)) == before
        for after in history[1:]:
            project.redo()
            assert state(project.contents) == after
    assert not journal.segments(path)
    assert state(read_project(path)) == history[-1]


def test_an_analysis_comes_back_whole_from_the_journal_and_the_file(path):
    with Project(path) as project:
        analysis = audited(project.contents)
        project.record(analysis.as_edit())
        assert Analysis.all_in(read_project(path)) == [analysis]
    assert Analysis.all_in(read_project(path)) == [analysis]


@given(
    st.lists(
        st.tuples(
            st.integers(1, 5),
            st.sampled_from([2, 30, 3000]),
            st.sampled_from(["u2", "i4", "f4", ">f4", "f8"]),
            st.sampled_from("CF"),
        ),
        max_size=6,
    )
)
def test_spectra_of_any_mix_of_axes_and_types_are_saved_exactly(shapes):
    rng, blocks, given_values = np.random.default_rng(0), [], {}
    for rows, points, dtype, order in shapes:
        ids = len(given_values) + np.arange(rows)
        values = rng.uniform(0, 6e4, (rows, points)).astype(dtype, order)
        blocks.append(Block(ids, np.arange(points, dtype=float), values))
        given_values.update(zip(ids.tolist(), values.tolist(), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixed.h5")
        write_new(path, Contents(blocks=tuple(blocks)))
        with h5py.File(path) as file:
            stored = {
                key: row.tolist()
                for group in file["raw"].values()
                for key, row in zip(group["id"], group["intensity"][:], strict=True)
            }
        assert stored == given_values
        assert len(read_project(path).blocks) == len({points for _, points, *_ in shapes})


@pytest.mark.parametrize("dtype", ["u2", ">f4", "f8"])
@pytest.mark.parametrize("laid_out", [np.array, np.asfortranarray, np.fliplr])
def test_the_journal_gives_back_spectra_of_any_type_and_layout(path, dtype, laid_out):
    values = laid_out(np.arange(60).reshape(3, 20).astype(dtype))
    with Project(path) as project:
        spectra = addition(np.ones((3, 20)), {}, np.arange(20.0))
        blocks = (Block(np.arange(3), np.arange(20.0), values),)
        project.add(spectra.model_copy(update={"blocks": blocks}))
        (*_, replayed) = read_project(path).blocks
    assert replayed.intensity.dtype == values.dtype
    assert replayed.intensity.tolist() == values.tolist()


def test_spectra_that_are_python_objects_never_reach_the_journal(path):
    with Project(path) as project:
        before = state(project.contents)
        with pytest.raises(TypeError):
            project.add(addition(np.ones(20, object), {}, np.arange(20.0)))
        assert state(read_project(path)) == state(project.contents) == before


def test_saving_a_run_makes_no_copy_of_its_spectra(tmp_path):
    axis = np.arange(2048.0)
    blocks = tuple(Block(np.array([key]), axis, np.ones((1, 2048))) for key in range(1000))
    contents = Contents(blocks=blocks)
    tracemalloc.start()
    write_new(tmp_path / "run.h5", contents)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "run.h5").stat().st_size / 10


def test_the_file_reads_with_plain_h5py_as_documented(path):
    intensity, labels = study()
    with h5py.File(path) as file:
        assert file.attrs["format_version"] == 3
        assert np.array_equal(file["raw/0/intensity"], intensity)
        assert np.array_equal(file["raw/0/axis"], SHIFT)
        assert list(file["labels/names"].asstr()) == list(labels)
        assert list(file["labels/values"].asstr()[:, 0]) == labels["strain"]
        assert json.loads(file["recipe"][()])["name"] == "standard"


@given(st.text(min_size=1).map("x{}".format), st.text())
def test_any_text_survives_as_a_label(name, value):
    with tempfile.TemporaryDirectory() as folder:
        path = project_of(Path(folder) / "p.h5", np.ones(len(SHIFT)))
        edit = labelled(name, f"v{value}", np.array([0]))
        with Project(path) as project:
            project.edit("label", edit)
        assert read_project(path).labels.to_dict() == {edit.name: edit.values}


def test_raw_spectra_cannot_be_written_to(path):
    with pytest.raises(ValueError, match="read-only"):
        read_project(path).blocks[0].intensity[0, 0] = 0


def test_a_killed_process_loses_nothing_and_leaves_no_lock(path):
    script = (
        "import sys, time, pathlib\n"
        "from ramanplate.engine.project import edits, store\n"
        "project = store.Project(pathlib.Path(sys.argv[1]))\n"
        "project.edit('label', edits.SetLabel(name='note', values={5: 'kept'}))\n"
        "print('saved', flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"saved"
        with pytest.raises(UserError, match="already open"):
            Project(path)
        child.kill()
    with Project(path) as project:
        assert project.contents.labels["note"][5] == "kept"


@pytest.mark.parametrize("cut", [1, 40, 300])
def test_a_record_that_a_crash_cut_short_is_dropped_and_later_edits_still_count(path, cut):
    project = Project(path)
    project.edit("first", one_more(project))
    (segment,) = journal.segments(path)
    whole, before = state(project.contents), segment.read_bytes()
    project.edit("torn", one_more(project))
    crash(project)
    segment.write_bytes(before + segment.read_bytes()[len(before) : -cut])
    project = Project(path)
    assert (state(project.contents), project.notes) == (whole, [])
    project.edit("later", Decide.now(np.array([0]), True))
    crash(project)
    assert state(read_project(path)) == state(project.contents)


def test_the_journal_of_a_deleted_project_is_not_applied_to_a_new_one(tmp_path):
    project = Project(tmp_path / "p.h5", create=True)
    project.edit("import", one_more(project))
    crash(project)
    project.path.unlink()
    with Project(project.path, create=True) as new:
        assert len(new.contents.labels) == 0
        assert "another copy" in new.notes[0]


def test_a_crash_between_saving_and_clearing_the_journal_applies_nothing_twice(path, tmp_path):
    with Project(path) as project:
        project.edit("import", one_more(project))
        (segment,) = journal.segments(path)
        shutil.copy(segment, tmp_path / "copy")
    shutil.copy(tmp_path / "copy", segment)
    assert len(read_project(path).labels) == 73


def test_a_full_disk_refuses_the_edit_and_spares_the_project(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    project = Project(path)
    project.edit("stored", one_more(project))
    before = state(project.contents)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(UserError, match="No space left"):
            project.edit("refused", one_more(project))
        assert state(project.contents) == before
        with pytest.raises(UserError, match="in the journal"):
            project.close()
    assert state(read_project(path)) == before
    assert not list(path.parent.glob(".*.saving"))


def test_edits_and_reads_during_saves_lose_nothing(path):
    with Project(path) as project:
        stop = threading.Event()

        def keep_saving():
            while not stop.wait(0.001):
                project.save()

        saver = threading.Thread(target=keep_saving)
        saver.start()
        try:
            for added in range(1, 41):
                project.record(one_more(project))
                assert len(read_project(path).labels) == 72 + added
        finally:
            stop.set()
            saver.join()


@makes_links
def test_a_second_writer_is_refused_under_any_name_but_a_reader_is_not(path, tmp_path):
    (tmp_path / "link.h5").symlink_to(path)
    with Project(path):
        for name in (path, tmp_path / "link.h5"):
            with pytest.raises(UserError, match="already open"):
                Project(name)
        assert len(read_project(path).labels) == 72


def _other_hdf5(path):
    with h5py.File(path, "w") as file:
        file["x"] = 1


def _newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 99


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("a,b\n1,2\n"), "not a RamanPlate project"),
        (lambda path: path.write_bytes(b""), "not a RamanPlate project"),
        (_other_hdf5, "not a RamanPlate project"),
        (_newer, "newer RamanPlate"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged or incomplete"),
    ],
)
def test_what_is_not_a_readable_project_is_refused_untouched(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(UserError, match=message):
        Project(path, create=True)
    assert path.read_bytes() == before


@contextmanager
def not_as_root():
    """Root may write anywhere."""
    root = os.getuid() == 0
    if root:
        os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        if root:
            os.setresuid(0, 0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="changes user and modes as Linux does")
def test_a_read_only_folder_can_be_read_and_says_why_it_cannot_be_written():
    with tempfile.TemporaryDirectory() as folder:
        path = project_of(Path(folder) / "p.h5", *study())
        read_project(path)
        Path(folder).chmod(0o555)
        with not_as_root():
            assert len(read_project(path).labels) == 72
            for target in (path, path.with_name("new.h5")):
                with pytest.raises(UserError, match="read-only"):
                    Project(target, create=True)
