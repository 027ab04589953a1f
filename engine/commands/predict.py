"""Apply a saved model to a project, and write a row for each spectrum."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ramanplate.engine.commands import options
from ramanplate.engine.commands.terminal import progress_bar, say, show
from ramanplate.engine.outputs import check_output
from ramanplate.engine.project.store import read_project
from ramanplate.engine.saved.model import load_model
from ramanplate.engine.saved.predicting import predict
from ramanplate.engine.spreadsheet import TABLE_TYPES, write_rows


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="model.h5")
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="out.csv")
    options.add_provenance_option(parser)


def run(args: Namespace) -> int:
    model, contents = load_model(args.model), read_project(args.project, say)
    check_output(args.out, TABLE_TYPES, contents)
    with progress_bar() as progress:
        predictions = predict(model, contents, progress)
    table = predictions.by_spectrum(args.provenance)
    write_rows([list(table), *table.to_numpy(object).tolist()], args.out)
    say(predictions.notes)
    show(predictions.summary())
    return 0
