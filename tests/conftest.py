import os
import tempfile
import threading
from contextlib import ExitStack, closing

import numpy as np
import pytest
from hypothesis import settings

from ramanplate.engine.base.places import HOME
from ramanplate.engine.project.store import Project
from ramanplate.hardware.instrument import Instrument
from ramanplate.main import main
from support.rigs import FAST, FakeBench

# For fixtures that outlast one test, and so come before `own_folders`.
_SHARED_HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ[HOME] = _SHARED_HOME.name
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test touches the user's own settings, data or documents."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv(HOME, str(home))
    return home


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def no_thread_left_running():
    yield
    left = [thread for thread in threading.enumerate() if not thread.daemon]
    assert left == [threading.main_thread()]


@pytest.fixture
def run(capsys):
    """Run a command. Gives its status, standard output and standard error."""

    def command(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def wasatch(tmp_path, monkeypatch):
    return FakeBench(tmp_path / "bench", monkeypatch)


@pytest.fixture
def connect():
    """Connects instruments, and closes them afterwards."""
    with ExitStack() as stack:
        yield lambda setup=FAST: stack.enter_context(closing(Instrument(setup)))


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "run.h5", create=True) as project:
        yield project
