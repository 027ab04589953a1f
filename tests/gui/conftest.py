import gc

import pytest
from PySide6.QtCore import QEvent, QSettings

from ramanplate.gui.base.appearance import apply_theme
from ramanplate.gui.base.settings import place_settings
from ramanplate.gui.shell.main_window import MainWindow
from support.driver import Driver
from support.spectra import project_of, study


@pytest.fixture(autouse=True)
def own_settings(own_folders):
    place_settings()


@pytest.fixture
def user(qtbot, qapp, own_folders):
    """The real window, and the hands to work it."""
    qapp.setOrganizationName("RamanPlate tests")
    QSettings().setValue("folder", str(own_folders))
    if not qapp.styleSheet():
        apply_theme()
    gc.disable()  # As in the application: Qt objects must die on the GUI thread.
    window = MainWindow()
    window.resize(1366, 738)
    with qtbot.waitActive(window):
        window.show()
    yield Driver(qtbot, window)
    window.stop_and_close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()


@pytest.fixture
def opened(user, tmp_path):
    """The same, with three strains in wells A1 to A3 of three plates."""
    user.open(project_of(tmp_path / "study.h5", *study()))
    return user
