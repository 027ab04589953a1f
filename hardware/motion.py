"""Moving the stages: inside their limits, against a deadline, and checked on arrival."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from .devices import Check, Clock, DeviceError, Focus, Glitch, Stage
from .wiring import Setup

STALLED_S = 3.0
_LONGEST_MOVE_S = 120.0
_POLL_S = 0.01
_XY_TOLERANCE_UM = 25.0
_Z_TOLERANCE_UM = 2.0


class Motion:
    """Moves the XY and Z stages, one move at a time. Positions are in µm."""

    def __init__(self, stage: Stage, focus: Focus | None, setup: Setup, clock: Clock) -> None:
        self._stage, self._focus, self._setup, self._clock = stage, focus, setup, clock
        self._one_at_a_time = threading.Lock()
        # By axis: the two ends of the latest move, which are the same once it has arrived.
        self._between: dict[str, tuple[float, float]] = {}

    def take_over(self, stage: Stage, focus: Focus | None) -> None:
        """Use these devices from now on. Raises if they are not where the old ones were left."""
        self._stage, self._focus = stage, focus
        for axis, now in zip("xyz", (*self.position(), self.z_um() or 0), strict=True):
            slack = _Z_TOLERANCE_UM if axis == "z" else _XY_TOLERANCE_UM
            ends = self._between.get(axis, (now, now))
            if not min(ends) - slack <= now <= max(ends) + slack:
                raise DeviceError(
                    "The stage has lost its place on connecting again. Check the registration."
                )

    def position(self) -> tuple[float, float]:
        """The (x, y) that the stage reports now."""
        return self._stage.position()

    def z_um(self) -> float | None:
        """The height that the Z stage reports now, or None if there is no Z stage."""
        return self._focus.focus_position() if self._focus else None

    def check_reach(self, **wanted_um: float | None) -> None:
        """Refuse any of x, y and z that is outside its limits, or is no number."""
        for axis, value in wanted_um.items():
            low, high = (getattr(self._setup, f"{axis}_{end}_um") for end in ("min", "max"))
            if value is not None and not low <= value <= high:
                raise DeviceError(
                    f"{axis.upper()} = {value:,.0f} µm is outside the travel limits, {low:,.0f} to "
                    f"{high:,.0f} µm. Move the plate, or correct the limits under Instrument."
                )

    def move(self, x_um: float, y_um: float, check: Check) -> tuple[float, float]:
        """Go to (x, y), and return the position reported there. Any error halts the stage."""
        self.check_reach(x=x_um, y=y_um)
        stage = self._stage
        with self._one_at_a_time:
            check()
            self._between |= zip(
                "xy", zip(stage.position(), (x_um, y_um), strict=True), strict=True
            )
            try:
                stage.start_move(float(x_um), float(y_um))
                self._arrive(stage.moving, stage.position, (x_um, y_um), _XY_TOLERANCE_UM, check)
            except BaseException:
                with suppress(DeviceError):
                    stage.halt()
                raise
            self._between |= {"x": (x_um, x_um), "y": (y_um, y_um)}
            return stage.position()

    def focus(self, z_um: float, check: Check) -> None:
        """Go to this height and wait for the arrival. Does nothing without a Z stage."""
        focus = self._focus
        if focus is None:
            return
        # From outside the limits, even a step towards them could be a plunge.
        self.check_reach(z=focus.focus_position())
        self.check_reach(z=z_um)
        with self._one_at_a_time:
            check()
            self._between["z"] = focus.focus_position(), z_um
            focus.start_focus(float(z_um))
            self._arrive(
                focus.focusing, lambda: [focus.focus_position()], [z_um], _Z_TOLERANCE_UM, check
            )
            self._between["z"] = z_um, z_um

    def _arrive(
        self,
        busy: Callable[[], bool],
        where: Callable[[], Sequence[float]],
        target: Sequence[float],
        tolerance_um: float,
        check: Check,
    ) -> None:
        """Wait until the stage rests at `target`, or raise `DeviceError` if it stalls.

        The position is checked too, since a stage that was stopped halfway also says it is not
        busy.
        """
        start = nearer_at = self._clock.now()
        nearest, began = math.inf, where()
        while True:
            is_busy, left = busy(), math.dist(where(), target)
            if not is_busy and left <= tolerance_um:
                return
            now = self._clock.now()
            if left < nearest - tolerance_um / 10:
                nearest, nearer_at = left, now
            if now - nearer_at > STALLED_S or now - start > _LONGEST_MOVE_S:
                # One that never set off may have missed its command. Another has hit something.
                kind = Glitch if math.dist(where(), began) <= tolerance_um else DeviceError
                raise kind(
                    f"The stage stalled {left:,.0f} µm short of its target. Look for something in "
                    "its way, and check its controller."
                )
            self._clock.sleep(_POLL_S, check)
