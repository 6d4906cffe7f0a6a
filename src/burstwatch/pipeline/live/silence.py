"""Notices a station that stops sending when it should be recording."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from burstwatch.analysis.sun import sun_elevation
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.files import to_location
from burstwatch.core.clock import DAY_S
from burstwatch.core.spectrogram import Location
from burstwatch.detection.windows import LONGEST_CORE_S
from burstwatch.io.callisto import FileInfo

# A station without a yesterday to go by is expected while the Sun is this high.
EXPECTED_DEG = 10.0


class _Heard(NamedTuple):
    at: float
    data_end: float
    location: Location | None


class SilenceWatch:
    """At the start, it listens for the stations that had data in the last two days."""

    def __init__(self, catalog: Catalog, after_s: float) -> None:
        self._catalog, self._after_s, self._heard = catalog, after_s, dict[str, _Heard]()

    def recall(self) -> None:
        query = "SELECT station, max(last), latitude, longitude FROM records WHERE day >= ? GROUP BY station"
        for station, last, *place in self._catalog.rows(query, time.time() // DAY_S - 2):
            self._heard.setdefault(station, _Heard(last, last, to_location(*place)))

    def heard(self, info: FileInfo) -> None:
        before = self._heard.get(info.receiver.station)
        end = max(info.end, before.data_end) if before else info.end
        self._heard[info.receiver.station] = _Heard(time.time(), end, info.receiver.location)

    def fallen_silent(self) -> Iterator[tuple[str, float]]:
        """Each station once, with the end of its data. It must have been due for the whole of the waiting time."""
        for station, (at, data_end, location) in list(self._heard.items()):
            now = data_end + time.time() - at
            if now - data_end > self._after_s and all(
                self._is_due(station, location, now - share * self._after_s) for share in (0, 0.5, 1)
            ):
                del self._heard[station]
                yield station, data_end

    def _is_due(self, station: str, location: Location | None, moment: float) -> bool:
        """It was recording at this time yesterday."""
        query = "SELECT core_start, core_end FROM windows WHERE station = ? AND core_start BETWEEN ? AND ?"
        yesterday = moment - DAY_S
        if spans := self._catalog.rows(query, station, yesterday - DAY_S / 2 - LONGEST_CORE_S, yesterday + DAY_S / 4):
            return any(start <= yesterday <= end for start, end in spans)
        return location is None or sun_elevation(location, moment) > EXPECTED_DEG
