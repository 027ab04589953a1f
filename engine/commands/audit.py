"""Test whether a label can be predicted on batches that the model has never seen."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ..auditing.section import score_rows
from ..base.wording import count
from ..correction import CONTROLS, CORRECTIONS, NONE, correction_names
from ..data.spectra import piece_ends
from ..models import AUDITED, MODELS
from ..project.contents import Contents
from ..project.store import Project
from ..validation import sentences
from ..validation.accuracy import held_out_accuracy
from ..validation.audit import run_audit
from ..validation.audit_result import Analysis, Cell
from ..validation.evidence import vote_mcc
from ..validation.left_out import left_out_records
from . import options
from .terminal import progress_bar, say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    options.add_question_options(parser)
    parser.add_argument("--models", type=options.names, default=AUDITED, metavar=",".join(MODELS))
    parser.add_argument("--corrections", type=options.names, metavar=",".join(correction_names()))
    parser.add_argument("--permutations", type=options.whole, default=999, metavar="N")
    parser.add_argument(
        "--probe",
        action="append",
        default=[],
        metavar="LABEL",
        help='also predict this, "well row", "well column" or "run order"; repeatable',
    )
    parser.add_argument(
        "--as-published",
        action="store_true",
        help="correct the whole set first; such scores are only descriptive",
    )


def run(args: Namespace) -> int:
    """Run the audit, store it in the project, and print the verdict. Returns the exit status."""
    with Project(args.project) as project, progress_bar() as progress:
        say(project.notes)
        options.store_facts(args, project)
        by_default = (NONE, *CORRECTIONS, CONTROLS) if args.controls else (NONE, *CORRECTIONS)
        settings = options.settings(
            args,
            project.contents,
            models=args.models,
            corrections=args.corrections or by_default,
            permutations=args.permutations,
            probes=tuple(args.probe),
            as_published=args.as_published,
        )
        analysis = run_audit(project, settings, progress, _Announcer(args.json).tell)
    say(sentences.remarks(analysis))
    rival = analysis.verdict.rival if analysis.verdict else None
    if rival and rival.can_be_held_out:
        batch = analysis.settings.roles.batch
        say([f'To hold it out, give --batch "{rival.name}" --unit "{batch}".'])
    if args.json:
        show(json.dumps(_as_json(analysis, project.contents)))
    else:
        show(details(analysis))
    return 0


class _Announcer:
    """Prints the verdict as soon as it is there, and then each later score on standard error."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: int | None = None

    def tell(self, analysis: Analysis) -> None:
        if analysis.verdict is None:
            return
        if self._told is None:
            headline = sentences.headline(analysis)
            if self._as_json:
                say([headline])
            else:
                show(headline)
        elif sys.stderr.isatty():
            say(_score_line(cell) for cell in analysis.cells[self._told :] if not cell.declined)
        self._told = len(analysis.cells)


def _score_line(cell: Cell) -> str:
    method = sentences.method_title(cell.model, cell.correction)
    scheme = cell.scheme.replace("_", " ")
    return f"{method}, {scheme}: MCC {sentences.score_text(cell.pooled_mcc)}"


def details(analysis: Analysis) -> str:
    """The verdict's explanation and the table of scores, as plain text."""
    rows = score_rows(analysis)
    widths = [max(map(len, texts)) + 2 for texts in zip(*rows, strict=True)]
    return "\n".join(
        [
            sentences.explanation(analysis),
            f"\n{count(analysis.spectra)}, {analysis.kept:,} kept. "
            "Pooled MCC, then the median and range over folds:",
            *("".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        ]
    )


def _as_json(analysis: Analysis, contents: Contents) -> dict[str, object]:
    settings, verdict = analysis.settings, analysis.verdict
    assert verdict is not None
    test = verdict.test
    return {
        "spectra": analysis.spectra,
        "kept": analysis.kept,
        "range": piece_ends(np.array(analysis.shift)),
        "left_out": left_out_records(contents, analysis.left_out),
        "simulated": analysis.simulated,
        "results": [
            _cell_json(analysis, cell)
            for cell in analysis.cells
            if cell.model in settings.models and cell.correction in settings.corrections
        ],
        "verdict": verdict.model_dump(exclude={"test"})
        | {"p": test and test.p, "smallest_p": test and test.smallest_p}
        | {"tested_mcc": test and test.observed, "tested_on": test and test.level},
        "accuracy": asdict(found) if (found := held_out_accuracy(analysis)) else None,
        "probes": analysis.probes,
        "summary": f"{sentences.headline(analysis)} {sentences.explanation(analysis)}",
        "notes": sentences.remarks(analysis),
    }


def _cell_json(analysis: Analysis, cell: Cell) -> dict[str, object]:
    named = cell.model_dump(include={"model", "correction", "scheme", "descriptive"})
    if cell.declined:
        return named | {"declined": cell.declined}
    scores = {"folds": cell.folds, "median_mcc": cell.median_mcc, "pooled_mcc": cell.pooled_mcc}
    return named | scores | {"unit_mcc": vote_mcc(analysis, cell)}
