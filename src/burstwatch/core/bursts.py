"""Detected bursts, and the table they make."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from burstwatch.core.boxes import Box
from burstwatch.core.errors import FileError
from burstwatch.core.rows import Rows


class Burst(NamedTuple):
    """One burst at one receiver, however many files it crosses. Times are UTC."""

    station: str
    receiver: str
    type: str
    start: datetime
    end: datetime
    freq_low_mhz: float
    freq_high_mhz: float
    score: float
    files: tuple[str, ...]
    peak_time: datetime
    peak_freq_mhz: float
    peak_db: float
    sun_elevation_deg: float | None
    drift_mhz_s: float | None = None

    @property
    def box(self) -> Box:
        span = self.start.timestamp(), self.end.timestamp()
        return Box(self.type, *span, self.freq_low_mhz, self.freq_high_mhz, self.score)


class Bursts(Rows[Burst]):
    """Bursts in order of start time. `problems` names each input file that could not be used."""

    row = Burst

    def __init__(self, bursts: Iterable[Burst] = (), problems: Iterable[FileError] = ()) -> None:
        super().__init__(bursts)
        self.problems = tuple(problems)

    @staticmethod
    def order(row: Burst) -> tuple:
        return row.start, row.station, row.receiver, row.type, row.freq_low_mhz, row.files

    def __repr__(self) -> str:
        lines = [
            f"  {b.station} {b.receiver} {b.type:4} {b.start:%F %T} - {b.end:%T}  {b.score:.2f}" for b in self[:20]
        ]
        return "\n".join([f"<Bursts: {len(self)}>", *lines, *["  ..."] * (len(self) > 20)])
