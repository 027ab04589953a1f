"""From places on the plate to positions of the stage, by wells that the user has marked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..base.errors import UserError
from ..base.wording import count
from ..data.plan import Design, Layout, Mark
from ..data.plate import PlateType

# A fit may miss a mark by this share of a well's diameter, and a stage's scale by this share.
_TOLERANCE = 0.1
_SCALE_TOLERANCE = 0.05


@dataclass(frozen=True, eq=False)
class Registration:
    """The map from plate to stage: stage = plate @ turn + offset, in µm.

    `turn` is (2, 2) and `offset` is (2,). `error_um` is the largest miss of a mark. `tilt` (3,)
    gives z from (x, y, 1) on the plate, or is None where the marks have no heights.
    """

    turn: np.ndarray
    offset: np.ndarray
    error_um: float = 0
    tilt: np.ndarray | None = None

    def to_stage(self, on_plate_um: np.ndarray) -> Mark:
        """The stage position for a place (x, y) on the plate, in µm."""
        x_um, y_um = on_plate_um @ self.turn + self.offset
        z_um = None if self.tilt is None else float(np.append(on_plate_um, 1) @ self.tilt)
        return Mark(x_um=x_um, y_um=y_um, z_um=z_um)

    def describe(self) -> str:
        """A sentence with the fit's error and the plate's angle."""
        angle = np.degrees(np.arctan2(self.turn[0, 1], self.turn[0, 0]))
        mirrored = ", mirrored" if np.linalg.det(self.turn) < 0 else ""
        return f"Registered: error {self.error_um:.0f} µm, turned {angle + 0.0:.1f}°{mirrored}."


# The simulator's plate lies square on its stage, with A1 at zero.
SQUARE = Registration(np.eye(2), np.zeros(2))


def register(plate: Layout, stage: str) -> Registration:
    """Fit the marks that were made on this stage, or raise `UserError` with what to mark.

    The fit allows turning, mirroring and one scale. A full affine fit would match any three marks
    exactly, and so hide a wrong one.
    """
    marks, kind = plate.marks if plate.marked_on == stage else {}, plate.kind
    if not marks and stage == "simulator":
        return SQUARE
    needed = 1 + (kind.rows > 1) + (kind.columns > 1)
    if len(marks) < needed:
        raise UserError(
            f"Not registered. Mark {count(needed - len(marks), 'more well')}, far apart: select "
            "one, jog the probe over its centre, and press Mark."
        )
    on_plate = np.array([kind.centre_um(name) for name in marks])
    if np.linalg.matrix_rank(on_plate - on_plate[0]) < needed - 1:
        raise UserError("The marked wells lie on one line. Mark one that is off it.")
    fit = _fit(marks, kind)
    if not _is_good(fit, kind):
        raise UserError(_explain_bad_fit(marks, kind, fit))
    in_use = np.array([kind.centre_um(name) for name in [*marks, *plate.wells]])
    if (np.ptp(on_plate, axis=0) < np.ptp(in_use, axis=0) / 2).any():
        raise UserError(
            "The marks are too close together to reach the far wells. Mark one of those."
        )
    return fit


def lender(design: Design, plate: Layout, stage: str) -> Layout | None:
    """The last other plate of this type that is registered on this stage by marks, if any."""
    for other in reversed(design.plates):
        if other.name != plate.name and other.kind == plate.kind and other.marked_on == stage:
            with suppress(UserError):
                if register(other, stage) is not SQUARE:
                    return other
    return None


def roughly(design: Design, plate: Layout, stage: str) -> Registration | None:
    """A guess from too few marks, good for getting near a well. It never moves the focus.

    The plate is taken to lie as another did, or else square, and two marks then turn it.
    """
    if not plate.marks or plate.marked_on != stage:
        return None
    other = lender(design, plate, stage)
    turn = register(other, stage).turn if other else SQUARE.turn
    on_plate = np.array([plate.kind.centre_um(name) for name in plate.marks])
    on_stage = np.array([(mark.x_um, mark.y_um) for mark in plate.marks.values()])
    expected, real = ((each - each.mean(axis=0)) @ (1, 1j) for each in (on_plate @ turn, on_stage))
    angle = np.angle(np.vdot(expected, real))
    turn = turn @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return Registration(turn, on_stage.mean(axis=0) - on_plate.mean(axis=0) @ turn)


def _fit(marks: Mapping[str, Mark], kind: PlateType) -> Registration:
    on_plate = np.array([kind.centre_um(name) for name in marks])
    on_stage = np.array([(mark.x_um, mark.y_um) for mark in marks.values()])
    a, b = on_plate - on_plate.mean(axis=0), on_stage - on_stage.mean(axis=0)
    turn = np.eye(2)
    if len(marks) > 1:
        left, strengths, right = np.linalg.svd(a.T @ b)
        turn = left @ right * strengths.sum() / (a**2).sum()
    heights, tilt = np.array([mark.z_um for mark in marks.values()], float), None
    if np.isfinite(heights).all():
        slopes = np.linalg.lstsq(a, heights - heights.mean())[0]
        tilt = np.append(slopes, heights.mean() - on_plate.mean(axis=0) @ slopes)
    error_um = float(np.linalg.norm(a @ turn - b, axis=1).max())
    return Registration(turn, on_stage.mean(axis=0) - on_plate.mean(axis=0) @ turn, error_um, tilt)


def _scale(fit: Registration) -> float:
    return float(np.sqrt(abs(np.linalg.det(fit.turn))))


def _is_good(fit: Registration, kind: PlateType) -> bool:
    close = fit.error_um <= _TOLERANCE * 1000 * kind.diameter_mm
    return close and abs(_scale(fit) - 1) <= _SCALE_TOLERANCE


def _explain_bad_fit(marks: Mapping[str, Mark], kind: PlateType, fit: Registration) -> str:
    """The message for a bad fit, which names the marks that are probably wrong."""
    if fit.error_um <= _TOLERANCE * 1000 * kind.diameter_mm:
        return (
            f"The marks are {_scale(fit):.0%} as far apart as this plate's wells. Check the type "
            "of plate, and that each mark was made over the selected well."
        )
    without = {
        name: _fit({other: mark for other, mark in marks.items() if other != name}, kind)
        for name in marks
    }
    suspects = [name for name, rest in without.items() if _is_good(rest, kind)] or list(marks)
    return (
        f"The marks do not fit the plate (error {fit.error_um:,.0f} µm). "
        f"Mark {' or '.join(suspects)} again."
    )
