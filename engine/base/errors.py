"""The one kind of error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError


class UserError(Exception):
    """Bad input or surroundings. The message names the cause and, where there is one, a remedy."""


class NewerRelease(UserError):
    """A file in a format that this release does not know yet."""


OUT_OF_MEMORY = (
    "This computer has too little free memory for that. Close other programs, or work with fewer "
    "spectra or a narrower range."
)


def newer_release(path: Path, found: object, known: int) -> NewerRelease:
    """The error for a file of format `found`, where this release reads up to `known`."""
    return NewerRelease(
        f"{path} was written by a newer RamanPlate (format {found}; this release reads up to "
        f"{known}), and was left as it is. Update RamanPlate to use it."
    )


@contextmanager
def prefixing_errors(prefix: str) -> Iterator[None]:
    """Put `prefix`, such as a file's name, before the message of a UserError raised inside."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{prefix}{error}") from error


def explain_invalid(error: ValidationError) -> str:
    """Say which settings were refused and why, without pydantic's boilerplate."""
    return "; ".join(
        " ".join(map(str, problem["loc"])) + ": " + problem["msg"].removeprefix("Value error, ")
        for problem in error.errors()
    ).removeprefix(": ")
