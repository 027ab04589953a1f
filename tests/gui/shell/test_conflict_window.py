"""The window, when the open project's file is replaced."""

from ramanplate.engine.project.store import read_project
from ramanplate.gui.state.recent import recent_projects
from support.spectra import project_of, study


def replace_its_file(user, tmp_path):
    theirs = project_of(tmp_path / "theirs.h5", *study(1, sites=2))
    return theirs.replace(user.document.project.path)


def test_an_edit_goes_on_in_a_new_file_and_the_window_says_where(opened, tmp_path):
    path = replace_its_file(opened, tmp_path)
    opened.pick(opened.workspace.analyse.roles.unit, "well")
    opened.settle()
    ours = opened.document.project.path
    assert (len(read_project(path).labels), read_project(path).roles.unit) == (18, None)
    assert (len(read_project(ours).labels), read_project(ours).roles.unit) == (72, "well")
    said = opened.message()
    assert (str(ours) in said, str(path) in said) == (True, True)
    assert opened.window.windowTitle().startswith("study conflict copy")
    assert recent_projects()[0] == ours


def test_closing_keeps_both_and_the_window_stays_to_say_so(opened, tmp_path):
    opened.pick(opened.workspace.analyse.roles.unit, "well")
    path = replace_its_file(opened, tmp_path)
    opened.shortcut("Ctrl+Q")
    assert len(read_project(path).labels) == 18
    assert opened.window.isVisible()
    assert str(recent_projects()[0]) in opened.message()
    assert read_project(recent_projects()[0]).roles.unit == "well"
