"""Write the latest audit of each target as a report, in HTML or PDF."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ramanplate.engine.commands.terminal import progress_bar, show
from ramanplate.engine.project.store import read_project
from ramanplate.engine.report import content
from ramanplate.engine.report.writing import write_report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="out.html|out.pdf")


def run(args: Namespace) -> int:
    contents = read_project(args.project)
    parts = content.parts(contents, content.latest(contents))
    with progress_bar() as progress:
        write_report(args.project.stem, parts, args.out, progress)
    show(f"Wrote {args.out}.")
    return 0
