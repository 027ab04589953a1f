"""Add files or folders of spectra to a project, and create it if need be."""

from argparse import ArgumentParser, Namespace
from glob import glob
from pathlib import Path
from typing import get_args

from natsort import natsorted

from ramanplate.engine.acquisition.plan import SAMPLE
from ramanplate.engine.commands.options import assignment
from ramanplate.engine.commands.terminal import progress_bar, say, show
from ramanplate.engine.imports.plan import Options, Plan, plan
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import Project
from ramanplate.engine.readers.reading import AxisKind
from ramanplate.engine.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", metavar="path")
    parser.add_argument(
        "--pattern", default="", help='labels from file names, such as "{strain}_{plate}_{}"'
    )
    parser.add_argument(
        "--set",
        type=assignment,
        action="append",
        default=[],
        metavar="LABEL=VALUE",
        help="a label for all these spectra; repeatable",
    )
    parser.add_argument("--table", type=Path, metavar="FILE", help="labels by file name")
    parser.add_argument("--platemap", type=Path, metavar="FILE", help="labels by well")
    parser.add_argument("--axis", choices=get_args(AxisKind), help="what the axis is")
    parser.add_argument("--laser", type=float, metavar="NM", help="needed for an axis in nm")
    parser.add_argument(
        "--as", dest="role", default=SAMPLE, metavar="blank|MATERIAL", help="not samples"
    )


def run(args: Namespace) -> int:
    options = Options(
        args.pattern,
        dict(args.set),
        args.axis,
        args.laser,
        args.role,
        table=args.table,
        plate_map=args.platemap,
    )
    plan([], options, Contents())  # Refuses bad options before any file is read.
    with progress_bar() as progress:
        scanned = scan([found for path in args.paths for found in _matches(path)], progress)
    planned = plan(scanned, options, Contents())
    # Nothing to import leaves no empty project behind.
    if planned.spectra:
        with Project(args.project, create=True) as project:
            say(project.notes)
            if len(project.contents.origin):
                planned = plan(scanned, options, project.contents)
            if planned.spectra:
                planned.add_to(project)
    return _report(planned, args.project)


def _matches(path: Path) -> list[Path]:
    """On Windows no shell expands *.csv."""
    found = [] if path.exists() else natsorted(glob(str(path)))  # noqa: PTH207
    return [Path(name) for name in found] or [path]


def _report(planned: Plan, project: Path) -> int:
    say(planned.notes)
    say(f"Skipped {each.file.path}: {each.skipped}" for each in planned.files if each.skipped)
    failed = [each for each in planned.files if each.problem]
    say(f"Not imported: {each.file.path}: {each.problem}" for each in failed)
    files = count(planned.files_used, "file")
    show(f"Imported {count(planned.spectra)} from {files} into {project}.")
    return 1 if failed or not any(each.file.readings for each in planned.files) else 0
