"""The base of everything that is declared as typed settings and stored as text."""

from pydantic import BaseModel, ConfigDict


class Declared(BaseModel):
    """An immutable value that checks its fields and refuses unknown ones."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
