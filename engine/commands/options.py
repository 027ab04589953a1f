"""Options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..base.errors import UserError
from ..data.labels import column, find_label
from ..data.subset import Subset
from ..declared import changed
from ..measures.bounds import bounded
from ..measures.definitions import Measures
from ..measures.values import measured
from ..metadata.provenance import facts_as_labels
from ..preprocessing.recipe import PRESETS, Recipe, load_recipe
from ..progress import Progress
from ..project.contents import Contents
from ..project.edits import Several
from ..project.store import Project, read_project
from ..roles import Roles
from ..validation.analysis import Settings
from ..validation.inputs import checked
from .terminal import say


def assignment(text: str) -> tuple[str, str]:
    """Parse "LABEL=VALUE" into the label and the value."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise ArgumentTypeError(f'"{text}" should look like LABEL=VALUE')
    return name, value


def names(text: str) -> tuple[str, ...]:
    """Parse a list with commas between into lower-case names."""
    return tuple(name.strip().lower() for name in text.split(","))


def whole(text: str) -> int:
    """Parse a whole number, 0 or more."""
    if not text.isdecimal():
        raise ArgumentTypeError(f'"{text}" should be a whole number, 0 or more')
    return int(text)


def _shift_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise ArgumentTypeError(f'"{text}" should be LOW:HIGH in cm-1, such as 600:1800')
    return low, high


def add_spectra_options(parser: ArgumentParser) -> None:
    """Add --recipe, --range, --where and --seed."""
    parser.add_argument(
        "--recipe", metavar="NAME|FILE", help=f"{', '.join(PRESETS)}; default: the project's"
    )
    parser.add_argument(
        "--range", type=_shift_range, metavar="LOW:HIGH", help="replaces the recipe's crop"
    )
    parser.add_argument(
        "--where",
        type=assignment,
        action="append",
        default=[],
        metavar="LABEL=A,B",
        help="only spectra with one of these values, or MEASURE=LOW:HIGH; repeatable",
    )
    parser.add_argument("--seed", type=whole, default=0, metavar="N")


def add_provenance_option(parser: ArgumentParser) -> None:
    """Add --provenance, for commands that write a row for each spectrum."""
    parser.add_argument(
        "--provenance", action="store_true", help="add each spectrum's time, position and settings"
    )


def add_replicate_options(parser: ArgumentParser) -> None:
    """Add --batch, --unit, --json and the spectra options."""
    parser.add_argument("--batch", metavar="LABEL", help="the replicates; default: plate")
    parser.add_argument("--unit", metavar="LABEL", help="independent samples; default: culture")
    parser.add_argument("--json", action="store_true")
    add_spectra_options(parser)


def add_question_options(parser: ArgumentParser) -> None:
    """Add --target, --controls, --exact and the replicate options."""
    parser.add_argument("--target", required=True, metavar="LABEL", help="what to predict")
    parser.add_argument(
        "--controls", type=assignment, metavar="LABEL=VALUE", help="the control wells"
    )
    parser.add_argument("--exact", action="store_true", help="no quicker models in a large study")
    add_replicate_options(parser)


def with_facts(args: Namespace, contents: Contents) -> Contents:
    """The contents with a label for each fact that the options name, as "day of measuring"."""
    return _named_facts(args, contents).apply(contents)


def store_facts(args: Namespace, project: Project) -> None:
    """Store the labels of `with_facts` in the project, for a result that is stored there too."""
    edit = _named_facts(args, project.contents)
    if edit.edits:
        labelled = edit.apply(project.contents)
        asked = settings(args, labelled)
        if asked.roles.target:
            checked(asked, labelled)  # Bad options must not add labels.
        added = [name for name in labelled.labels if name not in project.contents.labels]
        project.record(edit)
        say(f'"{name}" is now a label of the project.' for name in added)


@contextmanager
def opened(args: Namespace) -> Iterator[tuple[Project | None, Contents]]:
    """The project if there is --store, and its contents `with_facts`. Else it is only read."""
    if not args.store:
        yield None, with_facts(args, read_project(args.project, say))
        return
    with Project(args.project) as project:
        say(project.notes)
        store_facts(args, project)
        yield project, with_facts(args, project.contents)


def _named_facts(args: Namespace, contents: Contents) -> Several:
    given = vars(args)
    pairs = [*args.where, *filter(None, [given.get("controls")])]
    named = [given.get(option) for option in ("target", "batch", "unit", "folds")]
    named += [name for name, _ in pairs]
    return facts_as_labels(contents, [*named, *given.get("probe", [])])


def settings(args: Namespace, contents: Contents, **more: object) -> Settings:
    """The analysis settings that the options ask for, with the fields in `more` replaced."""
    asked = Settings.of(
        subset(args, contents),
        roles=Roles(target=args.target, batch=args.batch, unit=args.unit),
        recipe=chosen_recipe(args, contents),
        controls=vars(args).get("controls"),
        exact=vars(args).get("exact", False),
        seed=args.seed,
    )
    return changed(asked, **more)


def untargeted_roles(args: Namespace, contents: Contents) -> Roles:
    """For a command that needs no target: the project's roles, unless the options name others."""
    labels = contents.sample_labels
    named = {role: name for role in ("target", "batch", "unit") if (name := vars(args)[role])}
    return changed(contents.roles.completed(labels), **named).resolved(labels)


def chosen_recipe(args: Namespace, contents: Contents) -> Recipe | None:
    """The recipe that --recipe and --range ask for, or None if neither is given."""
    recipe = load_recipe(args.recipe) if args.recipe else None
    return (recipe or contents.recipe).with_range(*args.range) if args.range else recipe


def subset(args: Namespace, contents: Contents) -> Subset:
    """The spectra that --where allows. A label named twice must meet both conditions."""
    where: dict[str, tuple[str, ...]] = {}
    labels, measures, chosen = contents.sample_labels, Measures.of(contents), Subset()
    for name, text in args.where:
        if (found := measures.get(name)) and not find_label(labels.columns, name):
            table = measured(contents, measures.behind(found.name), Progress()).table
            chosen = bounded(chosen, table[found.name], *_limits(name, text))
            continue
        # A value may itself hold a comma.
        whole = (column(labels, name) == text).any()
        values = (text,) if whole else tuple(text.split(","))
        where[name] = tuple(value for value in values if value in where.get(name, values))
    return Subset(where, chosen.ids, chosen.rule)


def _limits(name: str, text: str) -> tuple[float, float]:
    try:
        low, high = text.split(":")
        return float(low or "-inf"), float(high or "inf")
    except ValueError as error:
        raise UserError(f"{name} is a measure, so give LOW:HIGH, LOW: or :HIGH.") from error
