"""Count a project's sample spectra by label."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..base.wording import count, listing
from ..data.labels import counts
from ..project.store import read_project
from ..questions import unknown_notes
from .terminal import say, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    """Print the counts, as text or JSON. Returns the exit status."""
    contents = read_project(args.project, say)
    say(unknown_notes(contents))
    spectra, labels = len(contents.sample_labels), counts(contents.sample_labels)
    if args.json:
        show(json.dumps({"spectra": spectra, "labels": labels, "simulated": contents.simulated}))
        return 0
    show(count(spectra) + (" (simulated)" if contents.simulated else ""))
    for name, values in labels.items():
        show(f"  {name}: {listing((f'{value} ({n})' for value, n in values.items()), 10)}")
    return 0
