"""Make a new project from all that is whole in a damaged one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..project.rescuing import rescue
from .terminal import show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="new.h5")


def run(args: Namespace) -> int:
    """Write the new project and print what was rescued. Returns the exit status."""
    show("\n".join(rescue(args.project, args.out)))
    return 0
