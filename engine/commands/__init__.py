"""The headless commands. Each module parses, calls the engine, and prints.

A command's module has a docstring, which is its help; `add_arguments(parser)`, which declares its
arguments; and `run(args)`, which returns the exit status or raises `UserError`.
"""
