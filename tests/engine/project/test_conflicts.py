"""A project whose name goes to another version while it is open. Both must be kept."""

import os
import shutil
from contextlib import suppress

import h5py
import numpy as np
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.project import hdf5, journal
from ramanplate.engine.project.store import Project, read_project
from support.projects import crash, one_more, state
from support.rigs import BRIEF, begin, carry_on, small_plate, stored_sites
from support.spectra import labelled, project_of, study, write_wide
from support.systems import ON_WINDOWS, removes_open_files


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lab").mkdir()
    return project_of(tmp_path / "lab" / "study.h5", *study(sites=2))


@pytest.fixture
def theirs(path, tmp_path):
    """The bytes of a copy that was edited on another computer."""
    with Project(shutil.copy(path, tmp_path / "theirs.h5")) as project:
        note(project, "theirs")
    return project.path.read_bytes()


def note(project, text, key=0):
    project.edit("note", labelled("note", text, np.array([key])))


def notes_in(path):
    """The label of that name, joined. The project must open without a warning."""
    warnings = []
    labels = read_project(path, warnings.extend).labels
    assert warnings == []
    return " ".join(filter(None, labels.get("note", ())))


def versions(path):
    return sorted(notes_in(each) for each in path.parent.glob("*.h5"))


def by_rename(path, data):
    path.with_name("incoming").write_bytes(data)
    path.with_name("incoming").replace(path)


def in_place(path, data):
    """With the old times, as a restore may leave them."""
    before = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def delete_lock(path):
    path.with_name(f".{path.name}.lock").unlink()


def close(project):
    with suppress(UserError):
        project.close()


@pytest.mark.parametrize("put", [by_rename, in_place])
@pytest.mark.parametrize("before", ["", "before"])
@pytest.mark.parametrize("after", ["", "after"])
def test_a_file_that_is_replaced_is_left_to_the_byte_and_ours_is_kept(
    path, theirs, put, before, after
):
    project = Project(path)
    if before:
        note(project, before)
    put(path, theirs)
    if after:
        note(project, after, key=1)
    with pytest.raises(UserError, match="Both versions are kept") as told:
        project.close()
    assert (path.read_bytes() == theirs, notes_in(path)) == (True, "theirs")
    assert notes_in(project.path) == f"{before} {after}".strip()
    assert state(read_project(project.path)) == state(project.contents)
    assert str(project.path) in str(told.value)
    assert str(path) in str(told.value)


def test_a_backup_that_is_restored_stays_and_undo_goes_on_in_our_version(path):
    backup, project = path.read_bytes(), Project(path)
    note(project, "saved")
    project.save()
    note(project, "slip", key=1)
    in_place(path, backup)
    project.undo()
    close(project)
    assert versions(path) == ["", "saved"]


def test_a_file_that_is_replaced_in_the_middle_of_a_save_is_not_overwritten(
    path, theirs, monkeypatch
):
    project, sync = Project(path), os.fsync
    note(project, "mine")

    def replace_meanwhile(descriptor):
        monkeypatch.setattr(os, "fsync", sync)
        by_rename(path, theirs)

    monkeypatch.setattr(os, "fsync", replace_meanwhile)
    project.save()
    close(project)
    assert (notes_in(path), versions(path)) == ("theirs", ["mine", "theirs"])


def test_a_file_that_is_replaced_just_as_a_journal_begins_is_not_marked(path, theirs, monkeypatch):
    project = Project(path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: in_place(path, theirs))
        note(project, "mine")
    assert path.read_bytes() == theirs
    close(project)
    assert versions(path) == ["mine", "theirs"]


def test_our_journal_is_never_applied_to_the_other_version_after_a_crash(path, theirs):
    project = Project(path)
    note(project, "first", key=1)
    note(project, "second", key=2)
    by_rename(path, theirs)
    crash(project)
    with Project(path) as again:
        assert "another copy" in again.notes[0]
    assert notes_in(path) == "theirs"
    assert len(list(path.parent.glob("*.unread"))) == 1


@pytest.mark.parametrize("put", [by_rename, in_place, lambda path, data: path.touch()])
def test_a_touch_or_a_true_copy_is_no_conflict(path, put):
    unmarked = path.read_bytes()
    with Project(path) as project:
        note(project, "one")
        put(path, unmarked)
        (segment,) = journal.segments(path)
        put(segment, segment.read_bytes())
        if not ON_WINDOWS:
            delete_lock(path)
        note(project, "two", key=1)
        with pytest.raises(UserError, match="already open"):
            Project(path)
    assert (project.path, versions(path)) == (path, ["one two"])


@removes_open_files
def test_a_tool_that_holds_the_file_for_writing_is_no_conflict_until_it_writes(path):
    with h5py.File(path, "r+"), Project(path) as project:
        note(project, "one")
    assert (project.notes, versions(path)) == ([], ["one"])
    project = Project(path)
    with h5py.File(path, "r+") as file:
        file["fit"] = [1, 2]
    note(project, "two", key=1)
    close(project)
    with h5py.File(path) as file:
        assert list(file["fit"]) == [1, 2]
    assert notes_in(project.path) == "one two"


# A and B edit, a and b save, and 1 and 2 close the first and the second writer.
@pytest.mark.parametrize(
    "turns", ["AB12", "BA21", "B2A1", "BbAaBA12", "AaBbAB21", "BA1B2", "ABAB", "BaB", "B1", "A2A"]
)
@removes_open_files
def test_two_writers_each_keep_all_their_edits_even_if_they_crash(path, turns):
    first = Project(path)
    note(first, "shared")
    delete_lock(path)
    second = Project(path)
    writers = dict(zip("Aa1Bb2", [first] * 3 + [second] * 3, strict=True))
    expected = {first: ["shared"], second: ["shared"]}
    for key, turn in enumerate(turns, start=1):
        writer = writers[turn]
        if turn in "AB":
            note(writer, f"{turn}{key}", key)
            expected[writer].append(f"{turn}{key}")
        elif turn in "ab":
            writer.save()
        else:
            close(writer)
    assert first.path != second.path
    for writer, made in expected.items():
        crash(writer)
        assert notes_in(writer.path) == " ".join(made)


@removes_open_files
def test_a_second_writer_that_came_and_crashed_keeps_its_journal(path):
    first = Project(path)
    note(first, "shared")
    delete_lock(path)
    second = Project(path)
    note(second, "second", key=1)
    crash(second)
    note(first, "first", key=1)
    close(first)
    assert versions(path) == ["shared first", "shared second"]


def test_a_run_loses_no_spectrum_when_its_file_is_replaced(path, tmp_path, connect):
    other, instrument = path.read_bytes(), connect()
    project = Project(tmp_path / "run.h5", create=True)
    begin(project, instrument, small_plate(), prescan=False, **BRIEF)
    replace = {5: lambda *_: by_rename(tmp_path / "run.h5", other)}
    ending, saved = carry_on(project, instrument, after=replace)
    crash(project)
    assert (ending.state, len(saved)) == ("finished", 12)
    assert stored_sites(project.path) == sorted((each.well, each.site) for each in saved)
    assert (tmp_path / "run.h5").read_bytes() == other


def test_where_the_folder_takes_no_new_file_ours_goes_to_the_data_folder(
    path, theirs, own_folders, monkeypatch
):
    project, write = Project(path), hdf5.write

    def only_elsewhere(target, *more):
        if target.parent == path.parent:
            raise UserError("No space left on device.")
        return write(target, *more)

    monkeypatch.setattr(hdf5, "write", only_elsewhere)
    by_rename(path, theirs)
    note(project, "mine")
    close(project)
    assert own_folders in project.path.parents
    assert (notes_in(project.path), notes_in(path)) == ("mine", "theirs")


def test_a_command_says_where_both_versions_are(path, theirs, tmp_path, run, monkeypatch):
    record = Project.record

    def replaced_meanwhile(project, edit):
        record(project, edit)
        by_rename(path, theirs)

    monkeypatch.setattr(Project, "record", replaced_meanwhile)
    status, _, said = run("import", path, write_wide(tmp_path / "more.csv", *study(1, sites=2)))
    (ours,) = path.parent.glob("study conflict copy *.h5")
    assert (status, str(ours) in said, str(path) in said) == (1, True, True)
    assert (len(read_project(ours).labels), notes_in(path)) == (36, "theirs")


def test_a_journal_file_that_a_sync_client_brings_back_is_no_conflict(path):
    with Project(path) as project:
        project.record(one_more(project))
        (segment,) = journal.segments(path)
        data = segment.read_bytes()
        project.save()
        segment.write_bytes(data)
        note(project, "later")
    assert versions(path) == ["later"]
