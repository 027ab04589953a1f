"""The report's sections on the whole project: its quality control and its instrument."""

import pandas as pd

from ..acquisition.summary import describe, wells_with_nothing
from ..base.errors import UserError
from ..base.wording import count, listing
from ..data.labels import column, distinct
from ..data.spectra import spans
from ..metadata.circumstances import SETTINGS, times, vendor_settings
from ..preprocessing.summary import REASONS, loss_warnings, losses, tally
from ..presentation.parts import Part, table
from ..processing import process
from ..progress import Progress
from ..project.contents import Contents, by_axis

_RECORDED = SETTINGS | {
    "measured_mw": ("power at the sample", " mW"),
    "temperature_c": ("detector temperature", " °C"),
}
_MOST_VALUES = 6
_MOST_VENDOR_SETTINGS = 40


def quality_section(contents: Contents, progress: Progress) -> list[Part]:
    """What the project's recipe and the user left out, and the wells that gave nothing."""
    labels = contents.sample_labels
    roles = contents.roles.present(labels).resolved(labels)
    parts = [Part("title", "Quality control")]
    try:
        processed = process(contents, contents.recipe, roles, progress)
    except UserError as error:
        parts.append(Part("warning", f"No quality rules were applied. {error}"))
        return parts + _empty_wells(contents, column(labels, None))
    excluded = processed.excluded(contents.decisions)
    counts, _ = losses(excluded, labels, roles)
    lost = f"Left out: {tally(excluded)}." if tally(excluded) else "None was left out."
    summary = (
        f"{(excluded == '').sum():,} of {count(len(excluded))} are kept, with the project's recipe "
        f"({contents.recipe.name}) and any decisions made by hand. {lost} This is the whole "
        "project. An analysis of a subset gives its own counts and range."
    )
    return [
        *parts,
        Part("text", summary),
        *(Part("warning", text) for text in loss_warnings(excluded, labels, roles)),
        table(counts),
        *(Part("bullet", f"{name}: {why}.") for name, why in REASONS.items() if name in counts),
        *(Part("bullet", str(note)) for note in processed.notes),
        *_empty_wells(contents, excluded),
    ]


def _empty_wells(contents: Contents, excluded: pd.Series) -> list[Part]:
    plates, wells = column(contents.labels, "plate"), column(contents.labels, "well")
    measured = set(zip(plates, wells, strict=True))
    why: dict[tuple[str, str], str] = {}
    for layout in contents.design.plates:
        why |= {(layout.name, well): "Planned, but not measured" for well in layout.wells}
    for number, run in enumerate(contents.runs):
        for well in wells_with_nothing(contents, number):
            why[run.plate.name, well] = "Visited, but no spectrum came"
    why = {place: reason for place, reason in why.items() if place not in measured}
    all_lost = (excluded != "").groupby([plates[excluded.index], wells[excluded.index]]).all()
    why |= dict.fromkeys(all_lost.index[all_lost].tolist(), "Every spectrum was left out")

    found: dict[tuple[str, str], list[str]] = {}
    for (plate, well), reason in why.items():
        if well:
            found.setdefault((plate, reason), []).append(well)
    rows = [[plate, ", ".join(distinct(names)), reason] for (plate, reason), names in found.items()]
    heading = Part("heading", "Wells that gave nothing")
    if rows:
        return [heading, Part("table", rows=[["Plate", "Wells", "Why"], *rows])]
    if (wells == "").all():
        return [heading, Part("text", "Not known: the spectra have no well label.")]
    return [heading, Part("text", "Every well that the project knows of gave a kept spectrum.")]


def instrument_section(contents: Contents, progress: Progress) -> list[Part]:
    """The settings that the files or the runs recorded, and which they did not."""
    origin = contents.origin.loc[contents.sample_labels.index]
    rows, unknown = [["Setting", "Value"]], []
    for key, (name, unit) in _RECORDED.items():
        if text := _values(column(origin, key), unit):
            rows.append([name.capitalize(), text])
        elif key in SETTINGS:
            unknown.append(name)
    if days := distinct(times(origin, local=True).dropna().dt.strftime("%Y-%m-%d")):
        rows.append(["Measured", " to ".join(dict.fromkeys([min(days), max(days)]))])
    axes = [
        count(len(block.axis), "point")
        + ("" if block.pixels else f" over {spans(sorted(block.shift))}")
        for block, *_ in by_axis(contents.blocks)
    ]
    rows.append(["Axis", listing(distinct(axes), _MOST_VALUES)])
    own = [[name.capitalize(), _values(v, "")] for name, v in vendor_settings(origin).items()]
    parts = [
        Part("title", "Instrument settings"),
        Part("text", "Of all the project's sample spectra, whichever an analysis used."),
        Part("table", rows=rows + own[:_MOST_VENDOR_SETTINGS]),
    ]
    if len(own) > _MOST_VENDOR_SETTINGS:
        parts.append(Part("text", "The files hold more settings. An export can list them all."))
    # A file's header may have one in its maker's own words, with no unit.
    if unknown := [name for name in unknown if not any(name in row[0].casefold() for row in own)]:
        parts.append(Part("text", f"Not recorded in the project: {', '.join(unknown)}."))
    return parts + [Part("bullet", describe(contents, at)) for at in range(len(contents.runs))]


def _values(values: pd.Series, unit: str) -> str:
    """Such as "500 ms (30 spectra), 1000 ms (42 spectra)", or "" if none is known."""
    counts = values[values != ""].value_counts()
    texts = [
        f"{str(value)[:120]}{unit}" + ("" if number == len(values) else f" ({count(number)})")
        for value, number in counts.items()
    ]
    return listing(texts, _MOST_VALUES) if texts else ""
