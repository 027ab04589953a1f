"""What surrounds a run: the remembered set-up, storing its plan, and staying awake."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ...hardware.wiring import Setup
from ..base.errors import UserError
from ..base.files import replacing, with_folder
from ..base.limits import check_spectra
from ..base.places import own_folder
from ..data.plan import Run
from ..progress import Progress
from ..project.contents import Contents
from ..project.edits import StartRun
from ..project.store import Project
from .history import update_history
from .runner import Ending, Runner

MAY_SLEEP = "This computer could not be kept awake. Switch off sleep in its power settings."


def _setup_path() -> Path:
    return own_folder("config") / "instrument.json"


def remembered_setup() -> Setup:
    """The set-up that was last connected, or the simulator if there is none."""
    with suppress(OSError, ValidationError):
        return Setup.model_validate_json(_setup_path().read_bytes())
    return Setup()


def remember_setup(setup: Setup) -> None:
    """Save the set-up in the user's settings folder, for `remembered_setup`."""
    with replacing(with_folder(_setup_path())) as file:
        file.write(setup.model_dump_json(indent=2).encode())


def check_not_mixed(contents: Contents, simulated: bool) -> None:
    """Raise `UserError` if spectra of this kind may not join the project's."""
    if len(contents.origin) and contents.simulated != simulated:
        raise UserError(
            "Simulated and real spectra are never mixed in one project. Use a new project for "
            f"this {'simulated' if simulated else 'real'} run."
        )


def begin(project: Project, run: Run) -> int:
    """Store the plan, and return the run's number."""
    contents = project.contents
    check_not_mixed(contents, run.simulated)
    check_spectra(len(contents.origin) + len(run.visits) * run.method.sites)
    project.record(StartRun(run=run))
    return len(project.contents.runs) - 1


def run_awake(runner: Runner, progress: Progress, warn: Callable[[str], None]) -> Ending:
    """Run with the computer kept from sleeping. `warn` gets a message if that is not possible."""
    from wakepy import keep

    with keep.running(on_fail="pass") as mode:
        if not mode.active:
            warn(MAY_SLEEP)
        ending = runner.run(progress)
    return ending  # noqa: RET504 (to mypy, that block might swallow an error)


def instrument_warnings(contents: Contents, device: str) -> list[str]:
    """Add the project's standards to their history, and say what is wrong with this device."""
    try:
        return update_history(contents).warnings(device)
    except (UserError, OSError) as error:  # That is no reason not to measure.
        return [str(error)]
