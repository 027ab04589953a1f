"""Add files, folders or other projects to a project, and create it if need be."""

import codecs
import os
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from glob import glob
from pathlib import Path
from typing import get_args

from natsort import natsorted

from ..base.errors import UserError
from ..base.text import ENCODINGS
from ..base.wording import count
from ..data.plan import SAMPLE
from ..imports.batches import Rename
from ..imports.one_file import ScannedFile
from ..imports.options import Options
from ..imports.plan import Plan, plan
from ..imports.scan import scan
from ..imports.stored_labels import table_labels
from ..imports.updates import changes_table
from ..progress import Progress
from ..project.contents import Contents
from ..project.store import Project
from ..readers.choices import KINDS, Choices
from ..readers.reading import AxisKind
from .options import assignment
from .terminal import progress_bar, say, show

# The usual share of an import's time that goes into reading its files.
_READING = 0.6
_MOST_LINES = 50


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    paths = parser.add_argument(
        "paths", type=Path, nargs="+", metavar="path", help="with none, --table labels the project"
    )
    paths.required = False  # With nargs="*", paths could no longer follow an option.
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
    parser.add_argument(
        "--table", type=Path, metavar="FILE", help="labels by file name, or by a label"
    )
    parser.add_argument(
        "--join",
        action="append",
        default=[],
        metavar="LABEL",
        help="the label that the table's rows are for; repeatable",
    )
    parser.add_argument("--platemap", type=Path, metavar="FILE", help="labels by well")
    parser.add_argument("--layout", choices=KINDS, help="how the tables hold their spectra")
    parser.add_argument(
        "--keep-all",
        action="store_true",
        help="take columns or rows such as Dark and Mean for samples",
    )
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="of text that is not UTF-8, such as cp1251",
    )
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
    parser.add_argument(
        "--same",
        action="append",
        default=[],
        metavar="LABEL[=A,B]",
        help="another project's plates, or other batches, are this project's of the same name",
    )
    parser.add_argument(
        "--rename",
        nargs=3,
        action="append",
        default=[],
        metavar=("LABEL", "OLD", "NEW"),
        help="another name for a plate or other value that comes in; repeatable",
    )


def run(args: Namespace) -> int:
    """Import or label spectra. Returns 1 if a file failed or none held spectra, and else 0."""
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
        join=args.join,
        renames=_renames(args),
        encoding=args.encoding,
    )
    plan([], options, Contents())  # Refuses bad options before any file is read.
    if not args.paths:
        return _label_project(args.project, options)
    with progress_bar() as progress:
        paths = [found for path in args.paths for found in _matches(path)]
        choices = Choices(args.layout, args.encoding, args.keep_all)
        scanned = scan(paths, progress.between(0, _READING), choices)
        planned = _add(scanned, options, args.project, progress.between(_READING, 1))
    return _report(planned, args.project)


def _add(scanned: list[ScannedFile], options: Options, path: Path, progress: Progress) -> Plan:
    progress.update(0, "Labelling the spectra")
    is_new = not os.path.exists(path)  # noqa: PTH110 (Path.exists can raise)
    planned = plan(scanned, options, Contents()) if is_new else None
    if planned and not planned.spectra:  # Nothing to import leaves no empty project behind.
        return planned
    with Project(path, create=is_new) as project:
        say(project.notes)
        planned = planned or plan(scanned, options, project.contents)
        progress.update(0.3, "Storing the spectra")
        planned.add_to(project)
        progress.update(0.6, "Saving the project")
    return planned


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        known = ", ".join(ENCODINGS)
        raise ArgumentTypeError(f'"{name}" is no encoding. The usual ones are: {known}') from None


def _renames(args: Namespace) -> list[Rename]:
    renames = []
    for text in args.same:
        label, equals, values = text.partition("=")
        if equals:
            renames += [Rename(label, value, value) for value in values.split(",")]
        else:
            renames.append(Rename(label, None))
    return renames + [Rename(*each) for each in args.rename]


def _label_project(path: Path, options: Options) -> int:
    """Label the spectra that are in the project, from a table or a plate map."""
    if not (options.table or options.plate_map):
        raise UserError("Name what to import, or give --table or --platemap to label the project.")
    if options.labels or options.pattern or options.renames:
        raise UserError("--set, --pattern, --same and --rename are for spectra that you import.")
    replacing = options.updating != "none"
    with Project(path) as project:
        say(project.notes)
        found = table_labels(
            project.contents, options.table, options.plate_map, options.join, options.encoding
        )
        if (edit := found.edit(replacing)).edits:
            project.record(edit)
    say(found.notes)
    show(f"Added {count(len(found.cells) - found.replaced, 'label')} to {path}.")
    if found.replaced:
        table = found.table()
        lines = [f"The table differs in {count(found.replaced, 'label')}:"]
        replaced = table[table["in the project"] != ""]
        for name, old, new, spectra in replaced.to_numpy()[:_MOST_LINES]:
            lines.append(f'  {name} from "{old}" to "{new}" in {count(spectra)}')
        remedy = "To take the table's labels, run this again with --update-labels."
        show("\n".join([*lines, "Those were updated." if replacing else remedy]))
    return 0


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
    if not planned.options.renames:
        say(_batch_hints(planned))
    files = count(planned.files_used, "file")
    show(f"Imported {count(planned.spectra)} from {files} into {project}.")
    if planned.decisions:
        show(f"Spectra that it had already gained {count(len(planned.decisions), 'decision')}.")
    if planned.changes:
        show("\n".join(_label_lines(planned)))
    found_spectra = any(each.file.readings or each.file.project for each in planned.files)
    return 0 if found_spectra and not failed else 1


def _batch_hints(planned: Plan) -> list[str]:
    """How to join the first batch that was kept apart, and keep apart the first that joined."""
    hints = []
    if apart := next((each for each in planned.batches if each.new == each.free), None):
        hints.append(
            f"Where they are one, import with --same {apart.label}, or now merge the names under "
            "Labels in the window."
        )
    if joined := next((b for b in planned.batches if b.joins and not b.is_of_project), None):
        hints.append(
            f"Files of another {joined.label} of the same name need "
            f"--rename {joined.label} {shlex.quote(joined.old)} NEW."
        )
    return hints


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
