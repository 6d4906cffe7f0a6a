"""The JSON that the API takes and gives. Times are ISO 8601 in UTC."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, create_model, model_validator

from burstwatch.analysis.shock.fit import Lane
from burstwatch.catalog.health import Chance, Health
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S, as_utc
from burstwatch.core.events import Event

# The longest time that one picture or one box may span.
MAX_SPAN_S = 2 * DAY_S
BurstType = Literal["I", "II", "III", "IIIs", "IV", "V"]
Moment = Annotated[datetime, AfterValidator(as_utc)]
Megahertz = Annotated[float, Field(gt=0, lt=1e6)]


def _object(row: Any) -> Any:
    """A named tuple's fields as a JSON object."""
    fields: dict[str, Any] = {name: (kind, ...) for name, kind in row.__annotations__.items()}
    return create_model(row.__name__, __doc__=row.__doc__, **fields)


EventJson, BurstJson, HealthJson, ChanceJson = map(_object, (Event, Burst, Health, Chance))


class Span(BaseModel):
    start: Moment
    end: Moment

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not 1 <= (self.end - self.start).total_seconds() <= MAX_SPAN_S:
            raise ValueError("the end must be from a second to two days after the start")
        return self

    @property
    def seconds(self) -> tuple[float, float]:
        return self.start.timestamp(), self.end.timestamp()


class ReceiverSpan(Span):
    """By the station's own clock."""

    station: str
    receiver: str


class DrawnBox(ReceiverSpan):
    type: BurstType
    freq_low_mhz: Megahertz
    freq_high_mhz: Megahertz


class BoxChange(BaseModel):
    """Leave out `was` to draw a missed burst, and `now` to remove one."""

    was: DrawnBox | None = None
    now: DrawnBox | None = None


class VerdictGiven(BaseModel):
    """What is left out stays as it is. An empty verdict takes one back."""

    verdict: Literal["accepted", "rejected", ""] | None = None
    type: BurstType | None = None
    note: str | None = Field(None, max_length=2000)


class LaneGiven(BaseModel):
    """Points on one receiver's picture, by the station's clock. Without `save`, the fit is only shown."""

    station: str
    receiver: str
    lane: Lane
    points: list[tuple[Moment, Megahertz]] = Field(min_length=2, max_length=500)
    save: bool = True


class Reviewed(BaseModel):
    """`review` is the number to undo it by. `event` is the id of the event that it now bears on."""

    review: int | None
    event: str | None


class ShockJson(BaseModel):
    """`points` and `fitted` are times by the station's clock, with MHz."""

    station: str
    receiver: str
    caption: str
    reviewed: bool
    lane: Lane | None
    speed_km_s: float | None
    speed_low_km_s: float | None
    speed_high_km_s: float | None
    points: list[tuple[datetime, float]]
    fitted: list[tuple[datetime, float]]


class Panel(BaseModel):
    """A receiver that was scanned at the time. Its clock was `offset_s` ahead, and its `bursts` are by that clock."""

    station: str
    receiver: str
    freq_low_mhz: float
    freq_high_mhz: float
    offset_s: float
    sun_elevation_deg: float | None
    bursts: list[BurstJson]  # type: ignore[valid-type]
