"""Which driver plays each part, and how far the stage may go."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Driver = Literal["simulator", "wasatch", "micro-manager"]


def _travel(default: float, title: str) -> float:
    return Field(
        default,
        ge=-1e6,
        le=1e6,
        title=title,
        description="The stage is never sent past this position",
        json_schema_extra={"unit": "µm"},
    )


def _camera_shift(title: str) -> float:
    return Field(
        0,
        ge=-5000,
        le=10_000,
        title=title,
        description="Raman shift there. A parabola through the three gives the camera's axis",
        json_schema_extra={"unit": "cm⁻¹"},
    )


class Setup(BaseModel):
    """An instrument's configuration: each part's driver, its settings, and the travel limits."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    spectrometer: Driver = Field("simulator", title="Spectrometer")
    laser: Driver = Field("simulator", title="Laser or shutter")
    stage: Literal["simulator", "micro-manager"] = Field("simulator", title="XY stage")
    focus: Literal["none", "simulator", "micro-manager"] = Field("simulator", title="Z stage")

    config_file: str = Field(
        "", title="Configuration", description="A .cfg file. Empty: attach to a running program"
    )
    adapter_folder: str = Field(
        "", title="Adapters", description="Micro-Manager's folder. Empty: that of the .cfg file"
    )
    port: int = Field(4827, ge=1, le=65535, title="Port", description="Of the running program")
    shutter: str = Field(
        "", title="Shutter", description="The laser's shutter. Empty: the default on connecting"
    )
    first_shift: float = _camera_shift("First pixel")
    middle_shift: float = _camera_shift("Middle pixel")
    last_shift: float = _camera_shift("Last pixel")

    x_min_um: float = _travel(-120_000, "X from")
    x_max_um: float = _travel(120_000, "X to")
    y_min_um: float = _travel(-120_000, "Y from")
    y_max_um: float = _travel(120_000, "Y to")
    z_min_um: float = _travel(-300, "Z from")
    z_max_um: float = _travel(300, "Z to")
    sweep_um: float = Field(
        100,
        gt=0,
        le=5000,
        title="Focus sweep",
        description="How far a sweep goes each way",
        json_schema_extra={"unit": "µm"},
    )

    speed: float = Field(
        1,
        gt=0,
        le=1e12,
        title="Clock speed",
        description="Times faster than life, when every device is simulated",
        json_schema_extra={"unit": "×"},
    )

    @model_validator(mode="after")
    def _limits_in_order(self) -> Self:
        for axis in "xyz":
            if getattr(self, f"{axis}_min_um") > getattr(self, f"{axis}_max_um"):
                raise ValueError(f"the {axis.upper()} limits must run from low to high")
        return self

    @property
    def drivers(self) -> dict[str, str]:
        """The driver's name for each part that is in use, with the laser first."""
        parts = {part: getattr(self, part) for part in ("laser", "spectrometer", "stage", "focus")}
        return {part: driver for part, driver in parts.items() if driver != "none"}

    @property
    def all_simulated(self) -> bool:
        """Whether no real device is in use."""
        return set(self.drivers.values()) == {"simulator"}

    @property
    def pace(self) -> float:
        """How many times faster than life the instrument's clock runs."""
        return self.speed if self.all_simulated else 1
