"""Events: the bursts of all stations that saw the same thing."""

from datetime import datetime
from typing import NamedTuple

from burstwatch.core.boxes import Box
from burstwatch.core.rows import Rows

# An event that scores less is a candidate: it is kept for review, and left out of lists and alerts.
MIN_EVENT_SCORE = 0.5


class Event(NamedTuple):
    """Times are UTC, with the stations' clocks put right.

    Attributes:
        faint_stations, mistimed_stations: those of `stations` that barely saw it, and whose clock was off.
        silent_stations: those that were looking, in daylight and in its band, and did not report it.
        verdict: empty, `accepted` or `rejected`.
        speed_km_s: from a lane that a reviewer traced.
    """

    type: str
    start: datetime
    end: datetime
    score: float
    stations: tuple[str, ...]
    freq_low_mhz: float
    freq_high_mhz: float
    faint_stations: tuple[str, ...] = ()
    mistimed_stations: tuple[str, ...] = ()
    silent_stations: tuple[str, ...] = ()
    verdict: str = ""
    note: str = ""
    speed_km_s: float | None = None
    id: str = ""

    @property
    def box(self) -> Box:
        span = self.start.timestamp(), self.end.timestamp()
        return Box(self.type, *span, self.freq_low_mhz, self.freq_high_mhz, self.score)


class Events(Rows[Event]):
    """Events in order of start time."""

    row = Event

    @staticmethod
    def order(row: Event) -> tuple:
        return row.start, row.id
