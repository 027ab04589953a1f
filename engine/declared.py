"""The base of everything that is declared as typed settings and stored as text."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .base.errors import UserError, explain_invalid

Value = TypeVar("Value", bound=BaseModel)


class Declared(BaseModel):
    """An immutable value that checks its fields and refuses unknown ones."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def setting(
    default: object,
    title: str,
    about: str,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
) -> Any:
    """A field with all that a form needs to show it."""
    extra: dict[str, Any] = {"unit": unit}
    return Field(default, title=title, description=about, ge=low, le=high, json_schema_extra=extra)


def changed(value: Value, **changes: object) -> Value:
    """A copy with these fields changed, and checked."""
    try:
        return type(value).model_validate(dict(value) | changes)
    except ValidationError as error:
        raise UserError(f"That cannot be used: {explain_invalid(error)}.") from error
