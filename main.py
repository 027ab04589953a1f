"""Arguments in; opens the window or runs one headless command."""

import gc
import io
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import version
from pathlib import Path

from ramanplate.engine.base.errors import OUT_OF_MEMORY, UserError
from ramanplate.engine.base.parallel import give_streams
from ramanplate.engine.base.places import reachable
from ramanplate.engine.commands import (
    acquire,
    audit,
    compare,
    demo,
    explore,
    export,
    import_,
    info,
    measure,
    predict,
    quantify,
    report,
    rescue,
    screen,
    train,
)
from ramanplate.gui.shell import system
from ramanplate.hardware.devices import DeviceError

COMMANDS = {
    "demo": demo,
    "import": import_,
    "info": info,
    "export": export,
    "audit": audit,
    "compare": compare,
    "screen": screen,
    "explore": explore,
    "measure": measure,
    "quantify": quantify,
    "train": train,
    "predict": predict,
    "report": report,
    "acquire": acquire,
    "rescue": rescue,
}


def main(arguments: list[str] | None = None) -> int:
    give_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every console can show cm⁻¹ or Δ.
    args = _parse(sys.argv[1:] if arguments is None else arguments)
    vars(args).update({n: reachable(v) for n, v in vars(args).items() if isinstance(v, Path)})
    try:
        if args.command is None or (
            args.command == "demo" and not args.no_window and system.has_screen()
        ):
            return _open_window(args)
        return _run_command(args)
    except (UserError, DeviceError) as error:
        project = getattr(args, "project", None)
        named = f"{project}: " if project and project.name not in str(error) else ""
        print(f"ramanplate: {named}{error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"ramanplate: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("ramanplate: stopped.", file=sys.stderr)
        return 130


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="ramanplate",
        usage="ramanplate [PROJECT]\n       ramanplate COMMAND ...",
        description="With no command, opens the window, and PROJECT in it.",
    )
    parser.add_argument("--version", action="version", version=version("ramanplate"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="ramanplate")
    for name, module in COMMANDS.items():
        module.add_arguments(
            commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
    if len(arguments) == 1 and arguments[0] not in COMMANDS and not arguments[0].startswith("-"):
        return Namespace(command=None, project=Path(arguments[0]))
    return parser.parse_args(arguments, Namespace(project=None))


def _run_command(args: Namespace) -> int:
    gc.freeze()  # Imported objects are never garbage, and each search among them takes 0.1 s.
    try:
        return COMMANDS[args.command].run(args)
    finally:
        gc.unfreeze()


def _open_window(args: Namespace) -> int:
    system.check_window_can_open()
    from ramanplate.gui.shell import app  # Qt is loaded only here, so that commands run without it.

    if args.command == "demo":
        return app.run(
            lambda window: window.open_demo(args.project, args.seed, demo.show_outcome, args.study)
        )
    return app.run(lambda window: window.open_project(args.project) if args.project else None)


if __name__ == "__main__":
    sys.exit(main())
