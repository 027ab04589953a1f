"""The one kind of error that users are meant to read."""

from pydantic import ValidationError


class UserError(Exception):
    """Bad input or surroundings. The message names the cause and, where there is one, a remedy."""


def explain_invalid(error: ValidationError) -> str:
    """Say which settings were refused and why, without pydantic's boilerplate."""
    return "; ".join(
        " ".join(map(str, problem["loc"])) + ": " + problem["msg"].removeprefix("Value error, ")
        for problem in error.errors()
    ).removeprefix(": ")
