"""Write the latest audits and comparisons as a report, in HTML or PDF."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..exports.guard import check_output
from ..project.store import read_project
from ..report import content
from ..report.writing import REPORT_TYPES, write_report
from ..saved.model import load_model
from ..saved.predicting import predict
from .terminal import progress_bar, say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="out.html|out.pdf")
    parser.add_argument("--model", type=Path, metavar="MODEL.h5", help="add its predictions")


def run(args: Namespace) -> int:
    """Write the report, with a model's predictions if one is given. Returns the exit status."""
    contents = read_project(args.project, say)
    check_output(args.out, REPORT_TYPES, contents)
    with progress_bar() as progress:
        predictions = predict(load_model(args.model), contents, progress) if args.model else None
        parts = content.parts(contents, content.sections(contents, predictions).values())
        write_report(args.project.stem, parts, args.out, progress)
    show(f"Wrote {args.out}.")
    return 0
