"""Measure a plate, or finish a run that was cut off."""

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from pathlib import Path

from ...hardware.instrument import Instrument
from ...hardware.wiring import Setup
from ..acquisition import layouts, positioning, session, summary
from ..acquisition.map_files import with_map
from ..acquisition.protocols import Protocol, load_protocol
from ..acquisition.relabelling import redesign
from ..acquisition.route import ONCE, plan_run
from ..acquisition.runner import Runner, Saved
from ..base.errors import UserError
from ..base.wording import count, duration, listing
from ..data.labels import clean_text
from ..data.plan import BLANK, SAMPLE, Layout, Method, Record, Run, Well
from ..data.plate import PLATE_TYPES, plate_type
from ..declared import changed
from ..preprocessing.recipe import load_recipe
from ..processing import process
from ..progress import Progress
from ..project.contents import Contents
from ..project.edits import SetDesign, SetRecipe
from ..project.store import Project, read_project
from ..roles import Roles
from . import options
from .terminal import progress_bar, say, show


def _grid(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)\s*[xX×]\s*(\d+)", text)
    if not match:
        raise ArgumentTypeError(f'"{text}" should look like 5x5')
    return int(match[1]), int(match[2])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("--resume", action="store_true", help="finish the last unfinished run")
    parser.add_argument("--plate", metavar="NAME", help="the plate's label")
    parser.add_argument("--wells", metavar="A1:B3", help="blocks and wells, with commas between")
    parser.add_argument(
        "--instrument",
        choices=("simulator", "saved"),
        help="saved is the set-up last connected in the window",
    )
    parser.add_argument("--plate-type", type=int, choices=[len(k.wells) for k in PLATE_TYPES])
    parser.add_argument("--blank", metavar="WELL", help="an empty well to measure as the blank")
    parser.add_argument(
        "--label",
        type=options.assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="for the wells of this measurement. Earlier spectra keep their labels",
    )
    parser.add_argument("--platemap", type=Path, metavar="FILE", help="labels the wells")
    parser.add_argument("--protocol", type=Path, metavar="FILE", help="or an earlier project")
    parser.add_argument(
        "--adaptive", action="store_true", default=None, help="grid and averages are upper limits"
    )
    parser.add_argument("--every", type=float, metavar="MINUTES", help="for a time course")
    parser.add_argument("--times", type=int, metavar="N", help="its number of rounds")
    for name, field in Record.model_fields.items():
        parser.add_argument(f"--{name}", default="", metavar="TEXT", help=field.description)
    parser.add_argument("--grid", type=_grid, metavar="5x5")
    parser.add_argument("--exposure-ms", type=float, metavar="N")
    parser.add_argument("--averages", type=int, metavar="N")
    parser.add_argument("--power-percent", type=float, metavar="N")
    parser.add_argument("--warm-up-s", type=float, metavar="N")
    parser.add_argument("--no-prescan", dest="prescan", action="store_false", default=None)
    parser.add_argument("--speed", type=float, default=1, metavar="X", help="of the simulator")
    parser.add_argument("--seed", type=options.whole, metavar="N", help="for the order of wells")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    """Start or resume a run, and print what it measured. Returns the exit status."""
    if args.resume and (args.label or args.platemap):
        raise UserError("A resumed run keeps its labels. Give them when you start a run.")
    if (args.every is None) != (args.times is None):
        raise UserError("A time course needs both --every and --times.")
    protocol = load_protocol(args.protocol) if args.protocol and not args.resume else None
    # Planned before the project is opened, so that bad options leave no empty one behind.
    contents = read_project(args.project) if args.resume or args.project.exists() else Contents()
    number = summary.unfinished(contents, args.plate)
    if args.resume and number is None:
        say([f"{args.project} has no unfinished run."])
        return _report(contents, len(contents.runs) - 1, args) if contents.runs else 1
    if args.resume and number is not None:
        setup = _setup(args, contents.runs[number].simulated)
        if _given(args) or args.protocol or args.times:
            say([f"A resumed run keeps its settings: {contents.runs[number].method.described}."])
    else:
        setup = _setup(args, None)
        planned = _planned(args, contents, setup, number, protocol)
    with (
        Project(args.project, create=True) as project,
        closing(Instrument(setup)) as instrument,
        progress_bar() as progress,
    ):
        say(project.notes)
        if not args.resume or number is None:
            positioning.locate(instrument, planned.plate)
            number = session.begin(project, planned)
            project.record(SetDesign(design=project.contents.design.with_plate(planned.plate)))
        if protocol:
            project.record(SetRecipe(recipe=protocol.recipe))
        say(session.instrument_warnings(project.contents, instrument.detector.name))
        if setup.stage != "simulator":
            _confirm_position(instrument, project.contents, number, progress)
        runner = Runner(project, number, instrument, _announce)
        ending = session.run_awake(
            runner, progress, lambda text: say([] if instrument.simulated else [text])
        )
        say(session.instrument_warnings(project.contents, instrument.detector.name))
    if ending.state != "finished":
        raise UserError(
            f"The run {ending.state}. {ending.message} Its spectra are safe: add --resume to go on."
        )
    return _report(project.contents, number, args)


def _setup(args: Namespace, was_simulated: bool | None) -> Setup:
    if args.instrument is None and was_simulated is None:
        raise UserError("Say which instrument to use: --instrument simulator, or saved.")
    simulated = args.instrument == "simulator" if args.instrument else was_simulated
    return changed(Setup() if simulated else session.remembered_setup(), speed=args.speed)


def _planned(
    args: Namespace,
    contents: Contents,
    setup: Setup,
    unfinished: int | None,
    protocol: Protocol | None,
) -> Run:
    name = clean_text(args.plate or "")
    designed = contents.design.plate(name)
    if not name or not (args.wells or args.platemap or designed):
        raise UserError("Give --plate and --wells or --platemap, or --resume.")
    if unfinished is not None:
        raise UserError(f"A run of plate {name} is unfinished. Finish it first, with --resume.")
    kind = protocol.plate if protocol and not args.plate_type else plate_type(args.plate_type or 96)
    plate = designed or Layout(name=name, kind=kind)
    if args.plate_type and plate.kind != plate_type(args.plate_type):
        raise UserError(f"Plate {name} was designed as another type. Leave out --plate-type.")
    if args.platemap:
        design, notes = with_map(contents.design, plate, args.platemap, only=True)
        plate = design.plate(name) or plate
        say(notes)
    wells = plate.kind.parse(args.wells) if args.wells else list(plate.wells)
    if args.platemap:  # Its blank and standards serve any part of the plate.
        wells += [well for well, holds in plate.wells.items() if not holds.holds_cells]
    blanks = plate.kind.parse(args.blank) if args.blank else []
    plate = _filled(plate, wells, blanks, args.label)
    redesign(contents, contents.design.with_plate(plate))  # Refuses what contradicts a run.
    # A plate that was designed in the window keeps that design's settings.
    base = contents.design.method if designed and designed.marks else Method(warm_up_s=0)
    method = changed(protocol.method if protocol else base, **_given(args))
    repeat = ONCE if args.times is None else changed(ONCE, times=args.times, every_min=args.every)
    simulated = setup.spectrometer == "simulator"
    record = Record(**{name: clean_text(getattr(args, name)) for name in Record.model_fields})
    return changed(
        plan_run(plate, method, simulated, wells + blanks, args.seed, repeat), record=record
    )


def _given(args: Namespace) -> dict[str, object]:
    """The settings of the method that the options name."""
    given = {key: getattr(args, key, None) for key in Method.model_fields}
    given |= dict(zip(("grid_rows", "grid_columns"), args.grid or (), strict=False))
    return {key: value for key, value in given.items() if value is not None}


def _filled(
    plate: Layout, wells: list[str], blanks: list[str], labels: list[tuple[str, str]]
) -> Layout:
    """With a sample in each of these wells that is free, and these labels on their samples."""
    others = {name for name, well in plate.wells.items() if well.role != BLANK}
    if taken := listing(name for name in blanks if name in others):
        raise UserError(f"{taken} of plate {plate.name} is in use. Choose an empty well as blank.")
    filled = {well: Well() for well in wells} | plate.wells | {b: Well(role=BLANK) for b in blanks}
    plate = changed(plate, wells=filled)
    for name, value in labels:
        plate = layouts.painted(plate, name, dict.fromkeys(wells, value))
    return plate


def _confirm_position(
    instrument: Instrument, contents: Contents, number: int, progress: Progress
) -> None:
    plate = contents.design.plate(contents.runs[number].plate.name) or contents.runs[number].plate
    well = positioning.go_to_check_well(instrument, plate, progress.check)
    say([f"The laser is off. Is the probe over the centre of well {well}? Type yes to go on."])
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UserError("Nothing was measured. Register the plate again in the window.")


def _announce(saved: Saved) -> None:
    if saved.well:
        say([f"saved {saved.well} {saved.site}"])


def _report(contents: Contents, number: int, args: Namespace) -> int:
    rows, seconds = summary.run_rows(contents, number), contents.runs[number].instrument_seconds
    ids, usable = rows.index[rows["role"] == SAMPLE], 0
    if len(ids):
        where = {"plate": [contents.runs[number].plate.name]}
        flags = process(contents, load_recipe("standard"), Roles(), Progress(), where).flags
        usable = int((flags[ids] == "").sum())
    say([*summary.shortfalls(contents, number), *summary.drift(contents, number)])
    planned = summary.planned_spectra(contents.runs[number])
    if args.json:
        facts = {"spectra": len(ids), "usable": usable, "instrument_seconds": seconds}
        nothing = summary.wells_with_nothing(contents, number)
        log = [each.model_dump() for each in contents.runs[number].log]
        show(json.dumps(facts | {"planned": planned, "wells_with_nothing": nothing, "log": log}))
    else:
        most = "at most " * contents.runs[number].method.adaptive
        mark = " simulated" if contents.runs[number].simulated else ""
        show(
            f"Measured {len(ids):,} of {most}{count(planned)}, {usable:,} usable, in "
            f"{duration(seconds)}{mark}."
        )
    return 0
