"""Make a new project from all that is whole in a damaged one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ramanplate.engine.commands.terminal import show
from ramanplate.engine.project.rescuing import rescue


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path)
    parser.add_argument("out", type=Path, metavar="new.h5")


def run(args: Namespace) -> int:
    show("\n".join(rescue(args.project, args.out)))
    return 0
