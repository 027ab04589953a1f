"""Write each spectrum's scores, cluster and components, and say how real they are."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.spreadsheet import TABLE_TYPES, write_rows
from ..clustering import sentences
from ..clustering.clusters import find_clusters
from ..clustering.gaps import MOST_CLUSTERS
from ..clustering.result import Asked, Clustering, Method
from ..data.labels import EXCLUDED
from ..data.spectra import Spectra, piece_ends
from ..exploring.explore import principal_components, with_labels
from ..exports.guard import check_output
from ..measures.definitions import Measures
from ..measures.values import cleaned, measure
from ..processing import process
from ..unmixing import result as unmixing
from ..unmixing import sentences as mixture_sentences
from ..unmixing.components import find_components
from ..unmixing.result import MOST_COMPONENTS, Unmixing
from ..validation.left_out import left_out_records
from . import options
from .terminal import progress_bar, say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="OUT.csv")
    parser.add_argument(
        "--clusters", type=options.whole, metavar="N", help="default: as many as gaps part"
    )
    parser.add_argument("--method", type=str.lower, choices=get_args(Method), default="k-means")
    parser.add_argument(
        "--components", type=options.whole, metavar="N", help="unmix, and add their amounts"
    )
    parser.add_argument("--unmix", type=str.lower, choices=("nmf", "vca"), default="nmf")
    parser.add_argument("--by", dest="target", metavar="LABEL", help="give shares by this label")
    parser.add_argument("--store", action="store_true", help="keep the results in the project")
    options.add_replicate_options(parser)


def run(args: Namespace) -> int:
    """Write a row for each spectrum, and print what was found. Returns the exit status."""
    if args.clusters is not None and not 1 <= args.clusters <= MOST_CLUSTERS:
        raise UserError(f"--clusters takes 1 to {MOST_CLUSTERS}.")
    if args.components is not None and not 2 <= args.components <= MOST_COMPONENTS:
        raise UserError(f"--components takes 2 to {MOST_COMPONENTS}.")
    with progress_bar() as progress, options.opened(args) as (project, contents):
        check_output(args.out, TABLE_TYPES, contents)
        roles, labels = options.untargeted_roles(args, contents), contents.sample_labels
        settings = options.settings(args, contents, roles=roles)
        recipe, asked = (
            settings.recipe or contents.recipe,
            Asked(number=args.clusters, method=args.method),
        )
        processed = process(contents, recipe, roles, progress, settings.where, settings.ids)
        found = find_clusters(contents, settings, processed, asked, progress)
        ours, mixed = _scores(processed.spectra, processed.excluded(contents.decisions)), None
        ours["cluster"] = found.table()["cluster"]
        if args.components:
            parts = cleaned(contents, recipe, roles, progress)
            how = unmixing.Asked(number=args.components, method=args.unmix.upper())
            mixed = find_components(contents, settings, processed, parts, how, progress)
            ours = ours.join(measure(parts, mixed.measures, progress).table)
        write_rows(with_labels(labels, ours), args.out)
        if project:
            project.record(found.as_edit())
        if project and mixed:
            project.record(mixed.added_to(Measures.of(contents), labels.columns).as_edit())
            project.record(mixed.as_edit())
    say(found.notes)
    if args.json:
        left_out = {"left_out": left_out_records(contents, found.left_out)}
        show(json.dumps(_as_json(found) | (_mixture_json(mixed) if mixed else {}) | left_out))
    else:
        show(f"{_details(found)}\n\n{_mixture_details(mixed)}" if mixed else _details(found))
    return 0


def _scores(spectra: Spectra, excluded: pd.Series) -> pd.DataFrame:
    """By id: why a spectrum is left out, or else its principal components."""
    kept = spectra.take((excluded == "").to_numpy())
    return pd.DataFrame({EXCLUDED: excluded}).join(principal_components(kept).table(kept.ids))


def _details(found: Clustering) -> str:
    parts = (sentences.lead, sentences.headline, sentences.basis, sentences.how_tested)
    said = " ".join(part(found) for part in parts)
    shares = sentences.share_table(found).to_string(index=False)
    return f"{said}\n\n{shares}" if len(found.means) > 1 else said


def _as_json(found: Clustering) -> dict[str, object]:
    sizes = found.table()["cluster"].value_counts()
    return found.model_dump(
        include={"spectra", "suggested", "batch_share", "simulated", "notes"}
    ) | {
        "clusters": [
            {"name": name, "spectra": int(sizes[name]), "batches": batches}
            for name, batches in zip(found.names, found.found_in(), strict=True)
        ],
        "range": piece_ends(np.array(found.shift)),
        "summary": f"{sentences.lead(found)} {sentences.headline(found)}",
    }


def _mixture_details(found: Unmixing) -> str:
    said = mixture_sentences
    words = " ".join(part(found) for part in (said.lead, said.headline, said.how_tested))
    return f"{words}\n\n{said.component_table(found).to_string(index=False)}"


def _mixture_json(found: Unmixing) -> dict[str, object]:
    keys = ("name", "share", "recurrence", "batch_share", "spectrum")
    columns = found.names, found.shares, found.recurrence, found.batch_shares, found.components
    return {
        "components": [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)],
        "explained": found.explained,
        "shift": found.shift,
    }
