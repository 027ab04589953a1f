"""Add files or folders of spectra to a project, and create it if need be."""

import os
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
from ramanplate.engine.imports.updates import changes_table
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import Project
from ramanplate.engine.readers.reading import AxisKind
from ramanplate.engine.wording import count

_MOST_LINES = 50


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
    parser.add_argument(
        "--update-labels",
        action="store_true",
        help="give spectra that are already in the project the labels that the files have now",
    )
    parser.add_argument(
        "--overwrite-labels",
        action="store_true",
        help="the same, also for labels that were changed in the project since import",
    )
    parser.add_argument(
        "--with-exports",
        action="store_true",
        help="import files that look like this project's own exports",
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
        updating="all" if args.overwrite_labels else "unedited" if args.update_labels else "none",
        with_exports=args.with_exports,
    )
    plan([], options, Contents())  # Refuses bad options before any file is read.
    with progress_bar() as progress:
        scanned = scan([found for path in args.paths for found in _matches(path)], progress)
    if os.path.exists(args.project):  # noqa: PTH110 (Path.exists can raise)
        with Project(args.project) as project:
            say(project.notes)
            planned = plan(scanned, options, project.contents)
            planned.add_to(project)
    else:
        planned = plan(scanned, options, Contents())
        if planned.spectra:  # Nothing to import leaves no empty project behind.
            with Project(args.project, create=True) as project:
                say(project.notes)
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
    if planned.skips_exports:
        say(["If an export holds other samples, import it with --with-exports."])
    files = count(planned.files_used, "file")
    show(f"Imported {count(planned.spectra)} from {files} into {project}.")
    if planned.changes:
        show("\n".join(_label_lines(planned)))
    return 1 if failed or not any(each.file.readings for each in planned.files) else 0


def _label_lines(planned: Plan) -> list[str]:
    """Each label that differs, what became of it, and the option that would update the rest."""
    table = changes_table(planned.changes, planned.options.updating)
    lines = [f"The files differ in {count(len(planned.changes), 'label')}:"]
    for name, old, new, spectra, where, outcome in table[:_MOST_LINES].itertuples(index=False):
        lines.append(f'  {name} from "{old}" to "{new}" in {count(spectra)} ({where}): {outcome}')
    if len(table) > _MOST_LINES:
        lines.append(f"  and {table['spectra'][_MOST_LINES:].sum():,} more")
    kept = [each for each in planned.changes if not each.is_made_by(planned.options.updating)]
    if planned.updates:
        lines.append(f"Updated {count(len(planned.updates), 'label')}.")
    if any(not each.edited for each in kept):
        lines.append("To take the files' labels, run this again with --update-labels.")
    if any(each.edited for each in kept):
        lines.append("Labels changed in the project are replaced only with --overwrite-labels.")
    return lines
