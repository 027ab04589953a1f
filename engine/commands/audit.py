"""Test whether a label can be predicted on batches that the model has never seen."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ramanplate.engine.commands import options
from ramanplate.engine.commands.terminal import progress_bar, say, show
from ramanplate.engine.correction import CORRECTIONS, NONE
from ramanplate.engine.models import MODELS
from ramanplate.engine.project.store import Project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation import sentences
from ramanplate.engine.validation.analysis import SCHEMES, Analysis, Cell, Settings
from ramanplate.engine.validation.audit import run_audit
from ramanplate.engine.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("--target", required=True, metavar="LABEL", help="what to predict")
    parser.add_argument("--batch", metavar="LABEL", help="the replicates; default: plate")
    parser.add_argument("--unit", metavar="LABEL", help="independent samples; default: culture")
    parser.add_argument(
        "--models", type=options.names, default=tuple(MODELS), metavar=",".join(MODELS)
    )
    corrections = (NONE, *CORRECTIONS)
    parser.add_argument(
        "--corrections", type=options.names, default=corrections, metavar=",".join(corrections)
    )
    parser.add_argument(
        "--as-published",
        action="store_true",
        help="correct the whole set first; such scores are only descriptive",
    )
    parser.add_argument("--json", action="store_true")
    options.add_spectra_options(parser)


def run(args: Namespace) -> int:
    with Project(args.project) as project, progress_bar() as progress:
        say(project.notes)
        settings = Settings(
            roles=Roles(target=args.target, batch=args.batch, unit=args.unit),
            recipe=options.chosen_recipe(args, project.contents),
            where=options.conditions(args, project.contents),
            models=args.models,
            corrections=args.corrections,
            as_published=args.as_published,
            seed=args.seed,
        )
        analysis = run_audit(project, settings, progress)
    say(sentences.remarks(analysis))
    if args.json:
        show(json.dumps(_as_json(analysis)))
    else:
        show(f"{sentences.headline(analysis)}\n{details(analysis)}")
    return 0


def details(analysis: Analysis) -> str:
    rows = [["", *(sentences.SCHEME_TITLES[scheme] for scheme in SCHEMES)]]
    for model, correction in analysis.methods:
        cells = (analysis.cell(scheme, model, correction) for scheme in SCHEMES)
        title = sentences.method_title(model, correction)
        rows.append([title, *(_cell_text(cell) for cell in cells if cell)])
    widths = [max(map(len, texts)) + 2 for texts in zip(*rows, strict=True)]
    return "\n".join(
        [
            sentences.explanation(analysis),
            f"\n{count(analysis.spectra)}, {analysis.kept:,} kept. "
            "Pooled MCC, then the median and range over folds:",
            *("".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        ]
    )


def _cell_text(cell: Cell) -> str:
    if cell.declined:
        return "declined"
    text = sentences.score_text(cell.pooled_mcc)
    if cell.fold_scores:
        text += f" ({sentences.score_text(cell.median_mcc)}; {sentences.range_text(cell)})"
    return text + (" descriptive" if cell.descriptive else "")


def _as_json(analysis: Analysis) -> dict[str, object]:
    settings = analysis.settings
    return {
        "spectra": analysis.spectra,
        "kept": analysis.kept,
        "simulated": analysis.simulated,
        "results": [
            _cell_json(cell)
            for cell in analysis.cells
            if cell.model in settings.models and cell.correction in settings.corrections
        ],
        "summary": f"{sentences.headline(analysis)} {sentences.explanation(analysis)}",
        "notes": sentences.remarks(analysis),
    }


def _cell_json(cell: Cell) -> dict[str, object]:
    named = cell.model_dump(include={"model", "correction", "scheme", "descriptive"})
    if cell.declined:
        return named | {"declined": cell.declined}
    scores = {"folds": cell.folds, "median_mcc": cell.median_mcc, "pooled_mcc": cell.pooled_mcc}
    return named | scores
