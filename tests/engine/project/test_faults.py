"""What goes wrong around a project: its journal, its folder, other programs, and sheer size."""

import errno
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import h5py
import numpy as np
import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ramanplate.engine.acquisition.summary import describe
from ramanplate.engine.base import files, limits
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.project import journal
from ramanplate.engine.project.edits import Decide, SetRoles
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.roles import Roles
from support.projects import crash, one_more, state
from support.rigs import BRIEF, begin, carry_on, eventually, small_plate
from support.spectra import imported, labelled, project_of, study, write_columns, write_wide
from support.systems import ON_WINDOWS, removes_open_files


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lab").mkdir()
    return project_of(tmp_path / "lab" / "study.h5", *study())


def crashed_after(path, edits):
    """The journal's one segment, and where each record starts and ends."""
    project, ends = Project(path), [journal.TALLY_BYTES]
    for edit in edits(project):
        project.record(edit)
        ends.append(journal.segments(path)[0].stat().st_size)
    crash(project)
    return journal.segments(path)[0], ends


def five_spectra(project):
    return (one_more(project) for _ in range(5))


def test_one_bad_byte_anywhere_costs_one_record_at_most_and_is_reported(path):
    segment, ends = crashed_after(path, five_spectra)
    whole = segment.read_bytes()

    @settings(max_examples=120, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, 4), st.integers(0, 24) | st.integers(0, ends[1] - ends[0] - 1))
    def check(record, offset):
        data, notes = bytearray(whole), []
        data[ends[record] + offset] ^= 0x55
        segment.write_bytes(data)
        lost = set(range(72, 77)) - set(read_project(path, notes.extend).labels.index)
        assert lost == {72 + record} or (record == 4 and offset < 8 and not lost)
        assert ["check your latest changes" in note for note in notes] == [True] * len(lost)

    check()


@pytest.mark.parametrize("whole", range(5))
@pytest.mark.parametrize("into", [0, 5, 200])
def test_a_journal_that_is_cut_says_how_many_edits_it_lost(path, whole, into):
    segment, ends = crashed_after(path, five_spectra)
    segment.write_bytes(segment.read_bytes()[: ends[whole] + into])
    with Project(path) as project:
        assert len(project.contents.labels) == 72 + whole
        assert f"it lost {5 - whole} change" in project.notes[0]
    assert len(list(path.parent.glob("*.unread"))) == 1


def test_a_journal_that_is_cut_to_nothing_is_a_loss_but_a_damaged_tally_is_not(path):
    segment, _ = crashed_after(path, five_spectra)
    whole, notes = segment.read_bytes(), []
    for at in range(journal.TALLY_BYTES):
        segment.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert len(read_project(path, notes.extend).labels) == 77
    assert notes == []
    segment.write_bytes(b"")
    read_project(path, notes.extend)
    assert "it lost at least one" in notes[0]


def test_the_edits_after_a_journal_file_that_is_cut_are_applied(path):
    first, ends = crashed_after(path, five_spectra)
    crashed_after(path, five_spectra)
    first.write_bytes(first.read_bytes()[: ends[3]])
    with Project(path) as project:
        assert list(project.contents.labels.index[72:]) == [72, 73, 74, *range(77, 82)]
        assert "it lost 2 changes" in project.notes[0]


def test_edits_after_a_damaged_stretch_apply_to_the_spectra_that_are_left(path):
    def edits(project):
        yield one_more(project)
        yield one_more(project)
        yield labelled("note", "x", np.array([72, 73]))
        yield Decide.now(np.array([0, 72]), False)
        yield SetRoles(roles=Roles(target="strain"))

    segment, ends = crashed_after(path, edits)
    damaged = bytes(ends[1]) + segment.read_bytes()[ends[1] :]
    segment.write_bytes(damaged)
    project = Project(path)
    crash(project)
    contents = read_project(path)
    assert "is damaged" in project.notes[0]
    assert contents.labels.loc[72:, "note"].to_dict() == {73: "x"}
    assert (list(contents.decisions), contents.roles.target) == ([0], "strain")
    assert [file.read_bytes() for file in path.parent.glob("*.unread")] == [damaged]


def test_a_run_whose_plan_is_damaged_keeps_all_its_spectra(empty, connect):
    instrument = connect()
    begin(empty, instrument, small_plate(), prescan=False, **BRIEF)
    after_plan = journal.segments(empty.path)[0].stat().st_size
    carry_on(empty, instrument)
    (segment,) = journal.segments(empty.path)
    data = bytearray(segment.read_bytes())
    data[after_plan - 20] ^= 1
    segment.write_bytes(data)
    contents = read_project(empty.path)
    assert (len(contents.sample_labels), contents.runs) == (12, ())
    assert "12 spectra" in describe(empty.contents, 0)


def test_a_project_moved_without_its_journal_says_so_and_takes_it_back(path, tmp_path, run):
    segment, _ = crashed_after(path, five_spectra)
    moved = path.rename(tmp_path / "moved.h5")
    before = moved.read_bytes()
    assert "without its journal" in run("info", moved)[2]
    with Project(moved) as project:
        assert f"ends in {segment.suffix}" in project.notes[0]
    assert moved.read_bytes() == before
    segment.rename(tmp_path / f"moved.h5{segment.suffix}")
    with Project(moved) as project:
        assert (len(project.contents.labels), project.notes) == (77, [])
    assert run("info", moved.rename(tmp_path / "again.h5"))[2] == ""


def test_a_journal_that_comes_after_other_edits_is_not_mixed_in_but_imports(path, tmp_path, run):
    segment, _ = crashed_after(path, five_spectra)
    moved = path.rename(tmp_path / path.name)
    with Project(moved) as project:
        project.record(SetRoles(roles=Roles(target="strain")))
    shutil.move(segment, tmp_path)
    with Project(moved) as project:
        assert "another copy" in project.notes[0]
        assert len(project.contents.labels) == 72
    assert run("import", moved, *tmp_path.glob("*.unread"))[0] == 0
    contents = read_project(moved)
    assert contents.labels["day"].tolist() == [""] * 72 + ["1"] * 5
    assert np.array_equal(contents.counts(76), np.arange(20.0))


def test_a_journal_from_a_newer_release_is_refused_untouched(path, monkeypatch):
    def edits(project):
        monkeypatch.setattr(journal.Record, "model_dump_json", lambda *_, **__: '{"new": 1}')
        yield one_more(project)

    crashed_after(path, edits)
    before = {file: file.read_bytes() for file in path.parent.glob("*study.h5*")}
    with pytest.raises(UserError, match="newer RamanPlate"):
        Project(path)
    assert {file: file.read_bytes() for file in before} == before


def test_a_recipe_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "r.toml").write_text('format_version = 99\n[[steps]]\nstep = "new"')
    with pytest.raises(UserError, match="newer RamanPlate"):
        load_recipe(str(tmp_path / "r.toml"))


@pytest.mark.parametrize("edited", [False, True])
@removes_open_files
def test_when_the_folder_vanishes_closing_rescues_the_project(path, own_folders, edited):
    project = Project(path)
    if edited:
        project.record(one_more(project))
    shutil.rmtree(path.parent)
    with pytest.raises(UserError, match="folder is not there"):
        project.record(one_more(project))
    with pytest.raises(UserError, match=r"saved as .*study rescued"):
        project.close()
    (rescued,) = own_folders.rglob("study rescued*.h5")
    assert state(read_project(rescued)) == state(project.contents)
    assert len(project.contents.labels) == 72 + edited


def test_files_that_are_deleted_under_an_open_project_come_back(path):
    with Project(path) as project:
        project.record(one_more(project))
        for file in (path, *journal.segments(path)):
            file.unlink()
        project.record(one_more(project))
        assert project.wants_saving
        project.save()
        assert not project.wants_saving
        assert state(read_project(path)) == state(project.contents)


def test_a_program_that_only_reads_the_project_is_not_in_the_way(path):
    script = "import h5py, sys; f = h5py.File(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as viewer:
        viewer.stdout.readline()
        # Windows cannot replace the file meanwhile, so the change waits in the journal.
        saving = pytest.raises(UserError, match="in the journal") if ON_WINDOWS else nullcontext()
        with saving, Project(path) as project:
            project.record(one_more(project))
    if ON_WINDOWS:
        Project(path).close()
    with h5py.File(path) as file:
        assert len(file["labels/id"]) == 73


def test_a_file_that_cannot_be_replaced_as_on_windows_keeps_its_journal(path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(errno.EACCES, "Access is denied")

    project = Project(path)
    project.record(one_more(project))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        patch.setattr(files.time, "sleep", lambda seconds: None)
        with pytest.raises(UserError, match=r"Close any program that has it open.*in the journal"):
            project.close()
    assert state(read_project(path)) == state(project.contents)


KILLED_AT = """
import os, pathlib, sys
from ramanplate.main import main
left = int(sys.argv[1])
def counted(call):
    def counting(*arguments, **named):
        global left
        if not (left := left - 1):
            os._exit(9)
        return call(*arguments, **named)
    return counting
os.fsync, os.replace, os.unlink = map(counted, (os.fsync, os.replace, os.unlink))
sys.exit(main(sys.argv[2:]))
"""


def test_a_kill_at_each_step_of_a_save_leaves_the_old_or_the_new(path, tmp_path):
    more, found = write_wide(tmp_path / "more.csv", *study(1)), []
    for step in range(1, 20):
        copy, notes = shutil.copy(path, tmp_path / f"{step}.h5"), []
        command = [sys.executable, "-c", KILLED_AT, str(step), "import", copy, more]
        status = subprocess.run(command, capture_output=True).returncode
        found.append(len(read_project(copy, notes.extend).labels))
        assert notes == []
        if status == 0:
            break
    assert len(found) > 5
    assert found == sorted(found)
    assert set(found) <= {72, 144} and found[-1] == 144


def test_too_many_points_are_refused_by_name_and_the_rest_is_imported(tmp_path):
    points = limits.MOST_POINTS + 1
    write_columns(tmp_path / "fine.csv", np.arange(points) % 7, np.linspace(100, 3000, points))
    write_wide(tmp_path / "good.csv", *study())
    planned, contents = imported([tmp_path])
    assert "the limit is 50,000" in planned.files[0].problem
    assert len(contents.labels) == 72


def test_a_table_of_too_many_spectra_is_refused_before_its_numbers_are_read(tmp_path, run):
    heading, row = ",".join(f"{400 + n}.5" for n in range(10)), "1,5,2,4,3,7,2,8,1,3\n"
    (tmp_path / "t.csv").write_text(f"{heading}\n{row}{row.replace('7', '?')}" + row * 250_000)
    status, _, said = run("import", tmp_path / "p.h5", tmp_path / "t.csv")
    assert (status, (tmp_path / "p.h5").exists()) == (1, False)
    assert "holds up to 250,000" in said


def test_a_project_takes_no_spectra_past_its_limit(path, monkeypatch, run):
    monkeypatch.setattr(limits, "MOST_SPECTRA", 73)
    with Project(path) as project:
        project.add(one_more(project))
        with pytest.raises(UserError, match="holds up to 73"):
            project.add(one_more(project))
    assert len(read_project(path).labels) == 73


def test_a_run_that_would_pass_the_limit_is_refused_before_it_starts(tmp_path, run):
    options = "--plate p --plate-type 384 --wells A1:P24 --grid 30x30 --instrument simulator"
    status, _, said = run("acquire", tmp_path / "p.h5", *options.split())
    assert status == 1
    assert "holds up to 250,000" in said
    assert read_project(tmp_path / "p.h5").runs == ()


WORKING = """
import os, time
from ramanplate.engine.base.parallel import processes
with processes() as pool:
    worker = pool.submit(os.getpid).result()
    busy = [pool.submit(time.sleep, 600) for _ in range(8)]
    print(worker, flush=True)
    time.sleep(600)
"""


def test_no_worker_outlives_a_killed_program():
    with subprocess.Popen([sys.executable, "-c", WORKING], stdout=subprocess.PIPE) as program:
        worker = psutil.Process(int(program.stdout.readline()))
        program.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
