"""Measure bands and formulas of them in every spectrum, and compare them by a label."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import get_args

from ..base.errors import UserError
from ..base.spreadsheet import TABLE_TYPES
from ..base.wording import count, listing
from ..data.labels import find_label
from ..declared import changed
from ..exports.guard import check_output
from ..exports.measure_table import write_measures
from ..measures.definitions import Band, Formula, Measures
from ..measures.ready_made import ready_made, with_ready_made
from ..measures.values import cleaned, measure
from ..processing import process
from ..project.contents import Contents
from ..responses import sentences
from ..responses.comparing import compare_measures
from ..responses.result import Asked, Fit, Response
from . import options
from .terminal import progress_bar, say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="out.csv")
    for flag, form, about in (
        ("--band", "NAME=LOW:HIGH", "its area; add :height, :position or :width for that"),
        ("--peaks", "NAME=SHAPE[:AT,...]", "fit gaussian, lorentzian or voigt peaks in that band"),
        ("--formula", "NAME=EXPRESSION", "such as share=CD/(CD+CH)"),
    ):
        parser.add_argument(
            flag, type=_named, action="extend", nargs="+", default=[], metavar=form, help=about
        )
    parser.add_argument(
        "--usual", action="append", default=[], metavar="NAME", help='ready-made, as "CD share"'
    )
    parser.add_argument("--by", dest="target", metavar="LABEL", help="compare by this label")
    parser.add_argument("--against", metavar="VALUE", help="compare every group with this one")
    parser.add_argument("--fit", type=str.lower, choices=get_args(Fit), default="auto")
    parser.add_argument(
        "--store", action="store_true", help="keep the measures and comparisons in the project"
    )
    options.add_provenance_option(parser)
    options.add_replicate_options(parser)


def run(args: Namespace) -> int:
    """Write a row for each spectrum, and print any comparisons. Returns the exit status."""
    if not args.target and (args.against is not None or args.fit != "auto"):
        raise UserError("--against and --fit need --by, the label to compare by.")
    with progress_bar() as progress, options.opened(args) as (project, contents):
        check_output(args.out, TABLE_TYPES, contents)
        measures, settings = _measures(args, contents), options.settings(args, contents)
        recipe, roles = settings.recipe or contents.recipe, options.untargeted_roles(args, contents)
        values = measure(cleaned(contents, recipe, roles, progress), measures, progress)
        for band in (each for each in measures.items if isinstance(each, Band)):
            if values.table[band.name].isna().all():
                raise UserError(values.notes[band.name])
        responses = []
        if args.target:
            asked, names = Asked(fit=args.fit, against=args.against), _named_in(args, measures)
            responses = compare_measures(
                contents, settings, measures, names, values, asked, progress
            )
            roles = responses[0].settings.roles
        processed = process(contents, recipe, roles, progress, settings.where, settings.ids)
        excluded = processed.excluded(contents.decisions)
        write_measures(contents, excluded, values.table, args.out, args.provenance)
        if project:
            project.record(_together(Measures.of(contents), measures, contents).as_edit())
            for response in responses:
                project.record(response.as_edit())
    notes = [*values.notes.values(), *(note for each in responses for note in each.notes)]
    say(notes := list(dict.fromkeys(notes)))
    if args.json:
        sizes = {"spectra": len(excluded), "kept": int((excluded == "").sum())}
        defined = {each.name: each.described for each in measures.items}
        compared = [_as_json(each) for each in responses]
        show(json.dumps(sizes | {"measures": defined, "comparisons": compared, "notes": notes}))
    else:
        wrote = f"Wrote {listing(measures.names)} of {count(len(excluded))} to {args.out}."
        show("\n\n".join([*map(details, responses), wrote]))
    return 0


def details(response: Response) -> str:
    """The answer and its table, as plain text."""
    said = (sentences.lead, sentences.headline, sentences.basis, sentences.how_tested)
    table = sentences.effect_texts(response).to_string(index=False)
    return f"{' '.join(part(response) for part in said)} {response.measures.described}\n{table}"


def _named(text: str) -> tuple[str, str]:
    name, equals, rest = text.partition("=")
    if not (equals and name.strip()):
        raise ArgumentTypeError(f'"{text}" should start with NAME=')
    return name.strip(), rest.strip()


def _measures(args: Namespace, contents: Contents) -> Measures:
    """Those that the options define or, if they define no band, the project's own as well."""
    labels = contents.sample_labels.columns
    measures = Measures() if args.band or args.usual else Measures.of(contents)
    for name, text in args.band:
        measures = measures.with_measure(_band(name, text), labels)
    for name in args.usual:
        if (found := find_label(ready_made()[0].names, name)) is None:
            known = listing(ready_made()[0].names, 30)
            raise UserError(f'No usual measure is called "{name}". There are: {known}.')
        measures = with_ready_made(measures, found, labels)
    for name, text in args.peaks:
        if not isinstance(band := measures.get(name), Band):
            raise UserError(f'--peaks needs a band, and none is called "{name}".')
        shape, _, places = text.lower().partition(":")
        fitted = changed(band, shape=shape, peaks=places.split(",") if places else ())
        measures = measures.with_measure(fitted, labels, replacing=name)
    for name, expression in args.formula:
        measures = measures.with_measure(Formula(name=name, expression=expression), labels)
    if not measures.items:
        raise UserError("The project has no measures. Give one, such as --band CH=2800:3050.")
    return measures


def _named_in(args: Namespace, measures: Measures) -> list[str]:
    """The measures that were asked for, without the mere parts of a usual one."""
    given = [*args.usual, *(name for name, _ in (*args.band, *args.formula))]
    return [name for name in measures.names if not given or find_label(given, name)]


def _band(name: str, text: str) -> Band:
    low, _, rest = text.lower().partition(":")
    high, _, figure = rest.partition(":")
    if not high:
        raise UserError(f'"{text}" should be LOW:HIGH in cm-1, such as {name}=2800:3050.')
    return changed(Band(name=name, low=0, high=1), low=low, high=high, figure=figure or "area")


def _together(stored: Measures, new: Measures, contents: Contents) -> Measures:
    """The stored measures with the new ones, each in place of any of its name."""
    for each in new.items:
        if isinstance(each, Formula) and stored.get(each.name):  # It may now use a later band.
            stored = Measures(items=tuple(sorted(stored.items, key=lambda m: m.kind == "formula")))
        stored = stored.with_measure(each, contents.sample_labels.columns, replacing=each.name)
    return stored


def _as_json(response: Response) -> dict[str, object]:
    curve = response.curve
    return response.model_dump(include={"differences", "slope", "cautions", "comparisons"}) | {
        "measure": response.measure.name,
        "by": response.settings.roles.target,
        "units": len(set(response.unit_of)),
        "curve": curve and curve.model_dump(include={"parameters", "halfway"}),
        "significant": sentences.is_found(response),
        "summary": f"{sentences.lead(response)} {sentences.headline(response)}",
    }
