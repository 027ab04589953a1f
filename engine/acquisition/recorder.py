"""Putting a run's spectra into the project, without ever hanging on a disk."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

import numpy as np

from ...hardware.devices import Detector
from ...hardware.instrument import Instrument
from ..base.errors import UserError
from ..base.wording import timestamp
from ..data.plan import CONTROL, DARK, SAMPLE, Method, Run, Visit
from ..preprocessing.response import RESPONSE, response_text
from ..project.contents import Block
from ..project.edits import AddSpectra, AdvanceRun
from ..project.store import Project
from .summary import run_rows

STALLED_DISK_S = 10.0


class StalledDisk(UserError):
    """A write took too long. It may yet finish, and resuming waits for it, so no site repeats."""


def new_spectrum(
    detector: Detector, counts: np.ndarray, origin: dict[str, object], labels: dict[str, str]
) -> AddSpectra:
    """The edit that stores `counts` (pixels,), which this detector has just measured."""
    origin = origin | {"device": detector.name, "time": timestamp()}
    if detector.response is not None:
        origin[RESPONSE] = response_text(detector.shift, detector.response)
    return AddSpectra(
        ids=[0],
        blocks=(Block(np.array([0]), detector.shift, counts[None].astype(np.float32)),),
        origin={name: ["" if value is None else str(value)] for name, value in origin.items()},
        labels={name: [value] for name, value in labels.items()},
    )


def conditions(instrument: Instrument, method: Method, visit: Visit) -> dict[str, object]:
    """What is recorded of the instrument with each spectrum."""
    return {
        "power_percent": 0 if visit.role == DARK else instrument.laser.power_percent,
        "measured_mw": method.measured_mw or None,
        "temperature_c": instrument.temperature_c(),
        "prescan": "yes" if method.prescan else "no",
    }


class Recorder:
    """Writes to run `number` of the project. A write that hangs raises `StalledDisk`."""

    def __init__(self, project: Project, number: int, detector: Detector) -> None:
        self._project, self._number, self._detector = project, number, detector
        self._saver: threading.Thread | None = None

    def advance(self, **changes: object) -> None:
        """Store the run's progress. `changes` are fields of `AdvanceRun`."""
        edit = AdvanceRun.model_validate({"number": self._number, **changes})
        self._write(partial(self._project.record, edit))

    def spectrum(
        self,
        run: Run,
        visit: Visit,
        counts: np.ndarray,
        facts: dict[str, object],
        more_labels: dict[str, str],
    ) -> None:
        """Store `counts` (pixels,) with `facts` as its origin, and return once it is on disk."""
        labels = self._well_labels(run, visit) | {"plate": run.plate.name, "well": visit.well}
        origin = facts | {
            "role": SAMPLE if visit.role == CONTROL else visit.role,
            "source": f"run {self._number + 1}" + f", round {visit.round + 1}" * bool(more_labels),
            "run": self._number,
            "operator": run.record.operator,
            "barcode": run.record.barcode,
        }
        edit = new_spectrum(self._detector, counts, origin, labels | more_labels)
        self._write(partial(self._add, edit))

    def _well_labels(self, run: Run, visit: Visit) -> dict[str, str]:
        """The well's labels when its first site was measured, which its later sites share."""
        if visit.role not in (SAMPLE, CONTROL):
            return {}
        contents, planned = self._project.contents, run.plate.wells[visit.well]
        now = (contents.design.plate(run.plate.name) or run.plate).wells.get(visit.well, planned)
        if now != planned:
            rows = run_rows(contents, self._number)
            if len(earlier := rows.index[rows["well"] == visit.well]):
                stored = contents.labels.loc[earlier[-1]]
                return stored[stored != ""].to_dict()
        return now.spectrum_labels

    def _add(self, edit: AddSpectra) -> None:
        self._project.add(edit)
        if self._project.wants_saving and not (self._saver and self._saver.is_alive()):
            self._saver = threading.Thread(target=self._save, daemon=True)
            self._saver.start()

    def _save(self) -> None:
        with suppress(UserError):  # The journal still holds it all, and closing will report it.
            self._project.save()

    def _write(self, write: Callable[[], object]) -> None:
        done: Future[object] = Future()

        def work() -> None:
            try:
                done.set_result(write())
            except Exception as error:
                done.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            done.result(STALLED_DISK_S)
        except TimeoutError:
            raise StalledDisk(
                f"The disk that holds {self._project.path.name} has not answered for "
                f"{STALLED_DISK_S:g} s. Reconnect the drive or the network."
            ) from None
