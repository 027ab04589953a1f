"""Apply a saved model to a project, and write a row for each spectrum."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..base.spreadsheet import TABLE_TYPES, write_rows
from ..exports.guard import check_output
from ..project.store import read_project
from ..saved.model import load_model
from ..saved.predicting import predict
from . import options
from .terminal import progress_bar, say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="model.h5")
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="out.csv")
    options.add_provenance_option(parser)


def run(args: Namespace) -> int:
    """Write the predictions and print their summary. Returns the exit status."""
    model, contents = load_model(args.model), read_project(args.project, say)
    check_output(args.out, TABLE_TYPES, contents)
    with progress_bar() as progress:
        predictions = predict(model, contents, progress)
    table = predictions.by_spectrum(args.provenance)
    write_rows([list(table), *table.to_numpy(object).tolist()], args.out)
    say(predictions.notes)
    show(predictions.summary())
    return 0
