"""The whole window."""

from ..widgets.controls import holder, line
from .laser_bar import LaserBar
from .menus import Menus
from .project_window import ProjectWindow


class MainWindow(ProjectWindow):
    """The project window, under the menus that act on it and the laser's Stop."""

    def __init__(self) -> None:
        super().__init__()
        self.laser_bar, self.menus = LaserBar(self.station), Menus(self)
        self.setMenuWidget(holder(line(self.menus.bar, None, self.laser_bar)))
        self.updated.connect(self.menus.update)
        self.menus.update()
