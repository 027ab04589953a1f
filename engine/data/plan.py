"""What is to be measured, and how: all of it data, and all of it stored in the project."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from ..base.wording import count
from ..declared import Declared, setting
from .plate import PlateType, plate_type

SAMPLE = "sample"
CONTROL = "control"
BLANK = "blank"
DARK = "dark"
# The quality of a spectrum whose frames never all had the same light.
UNSTEADY = "unsteady"
# The label of a time course's rounds.
TIME = "time"
# An adaptive run's floors. Rays are rejected between frames, and outliers found among sites.
# On bright samples, these are as many as fit in an eighth of the fixed default's time.
FEWEST_FRAMES, FEWEST_SITES = 2, 13
# On real data, more spectra of one sample than this gained nothing.
ENOUGH_SITES = 16
BLANK_SITES = 3


class Well(Declared):
    """What is in one well. `role` is sample, control, blank, or a standard's material."""

    role: str = SAMPLE
    labels: dict[str, str] = Field(default_factory=dict)

    @property
    def holds_cells(self) -> bool:
        """Whether the well has a sample or a control, rather than a blank or a standard."""
        return self.role in (SAMPLE, CONTROL)

    @property
    def spectrum_labels(self) -> dict[str, str]:
        """The labels that a spectrum of this well gets, besides its plate and well."""
        return self.labels | {CONTROL: "yes"} if self.role == CONTROL else self.labels


class Mark(Declared):
    """Where the stage stood with the probe over a well's centre."""

    x_um: float
    y_um: float
    z_um: float | None = None


Arrangement = Literal["draft", "pasted", "printed", "given"]


class Layout(Declared):
    """One plate. A well that is not listed is not measured.

    arrangement: only a draft may be rearranged unasked. Any other may match a real plate, and
    "given" is one of which no more is known.
    """

    name: str
    kind: PlateType = Field(default_factory=lambda: plate_type(96))
    wells: dict[str, Well] = Field(default_factory=dict)
    marks: dict[str, Mark] = Field(default_factory=dict)
    # The driver of the stage that the marks were made on. They mean nothing on another.
    marked_on: str = ""
    arrangement: Arrangement = "given"

    @property
    def is_draft(self) -> bool:
        """Whether it may be rearranged. A plate with marks has been on the stage, so may not."""
        return self.arrangement == "draft" and not self.marks


class Method(Declared):
    """How each well is measured: the grid of sites, the exposure, the laser and the waits."""

    adaptive: bool = setting(
        False, "Adaptive", "Stop once a well's mean is sure. Sites and averages are upper limits"
    )
    grid_rows: int = setting(5, "Rows of sites", "Sites in each well, down", 1, 30)
    grid_columns: int = setting(5, "Columns of sites", "Sites in each well, across", 1, 30)
    exposure_ms: float = setting(5000, "Exposure", "Of one frame", 1, 600_000, "ms")
    averages: int = setting(
        10, "Averages", "Frames a site. Two or more reject cosmic rays", 1, 1000
    )
    power_percent: float = setting(30, "Laser power", "Of the laser's full power", 1, 100, "%")
    measured_mw: float = setting(
        0, "Measured power", "At the sample, for the record. 0 if not measured", 0, 5000, "mW"
    )
    prescan: bool = setting(True, "Pre-scan", "Look briefly first, and skip empty sites")
    shuffle: bool = setting(True, "Random order", "So that drift cannot pass for a difference")
    discard_first: bool = setting(False, "Discard a frame", "Drop the first frame after each move")
    cover_percent: float = setting(
        50, "Grid width", "As a share of the well's diameter", 1, 65, "%"
    )
    warm_up_s: float = setting(60, "Warm-up", "With the laser on, beside the sites", 0, 3600, "s")
    settle_ms: float = setting(100, "Settling", "The wait after each move", 0, 60_000, "ms")
    dark_every: int = setting(0, "Dark every", "A laser-off spectrum. 0 for none", 0, 384, "wells")
    pause_after: int = setting(
        3, "Pause after", "Empty or saturated wells in a row. 0 for never", 0, 384, "bad wells"
    )

    @property
    def sites(self) -> int:
        """The number of sites in each well."""
        return self.grid_rows * self.grid_columns

    @property
    def blank_frames(self) -> int:
        """At each of the blank's sites. In an adaptive run they share the frames of one site."""
        shared = max(self.averages // BLANK_SITES, FEWEST_FRAMES)
        return min(shared, self.averages) if self.adaptive else self.averages

    @property
    def fewest(self) -> Method:
        """The fixed method that an adaptive one comes to on the easiest samples."""
        sites, frames = min(self.sites, FEWEST_SITES), min(self.averages, FEWEST_FRAMES)
        least = {"adaptive": False, "grid_rows": 1, "grid_columns": sites, "averages": frames}
        return self.model_copy(update=least) if self.adaptive else self

    @property
    def described(self) -> str:
        """Such as "up to 25 sites of up to 10 × 5,000 ms, at 30% power"."""
        most = "up to " * self.adaptive
        return (
            f"{most}{count(self.sites, 'site')} of {most}{self.averages} × "
            f"{self.exposure_ms:,g} ms, at {self.power_percent:g}% power"
        )

    @property
    def site_ms(self) -> float:
        """The total exposure at one site in ms, with any discarded frame."""
        return self.exposure_ms * (self.averages + self.discard_first)

    @property
    def prescan_ms(self) -> float:
        """The pre-scan's exposure in ms.

        It is a fiftieth of a site's time, but at least a second if a frame is that long, since less
        shows little.
        """
        return min(self.exposure_ms, max(1000, self.exposure_ms * self.averages / 50))

    @property
    def glance_ms(self) -> float:
        """The shortest look at a site, in ms. An adaptive run tries a tenth of the pre-scan."""
        return self.prescan_ms // 10 if self.adaptive and self.prescan_ms >= 10 else self.prescan_ms


Shuffling = Literal["wells", "rows", "columns"]


class Design(Declared):
    """The plates that are to be measured, and the method for all of them.

    shuffling: what changes places in a random layout.
    """

    plates: tuple[Layout, ...] = ()
    method: Method = Field(default_factory=Method)
    shuffling: Shuffling = "wells"

    def plate(self, name: str) -> Layout | None:
        """The plate of this name, or None."""
        return next((plate for plate in self.plates if plate.name == name), None)

    def with_plate(self, plate: Layout) -> Design:
        """A copy with this plate in place of the one of its name, or else after the others."""
        plates = {each.name: each for each in (*self.plates, plate)}
        return self.model_copy(update={"plates": tuple(plates.values())})


class Visit(Declared):
    """One stop of a run. A dark is taken wherever the stage is, and has no well.

    round: of a time course, from 0.
    """

    role: str
    well: str = ""
    round: int = 0


class Record(Declared):
    """What the person at the bench writes down about a run."""

    operator: str = setting("", "Operator", "Who measures the plate")
    barcode: str = setting("", "Barcode", "Of the plate. Scan it or type it")
    notes: str = setting("", "Notes", "Anything that a reader of the results should know")


class Event(Declared):
    """One line of a run's log."""

    time: str
    text: str


RunState = Literal["started", "paused", "stopped", "failed", "finished"]


class Run(Declared):
    """The plan and the progress of measuring one plate.

    A run that is found as "started", with nothing running, was cut off by a crash.
    every_s: the interval of a time course's rounds, or 0 if it is none.
    """

    plate: Layout
    method: Method
    visits: tuple[Visit, ...]
    simulated: bool
    seed: int
    started: str
    visits_done: int = 0
    state: RunState = "started"
    message: str = ""
    instrument_seconds: float = 0
    every_s: float = 0
    record: Record = Field(default_factory=Record)
    log: tuple[Event, ...] = ()
