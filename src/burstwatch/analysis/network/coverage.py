"""Who was looking: when, in which band, from where, and with the Sun how high."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from burstwatch.analysis.sun import sun_elevation
from burstwatch.core.boxes import Box
from burstwatch.core.spectrogram import Location

# A receiver's station and focus code.
Key = tuple[str, str]
Locations = Mapping[Key, Location | None]
# Receivers this close share their interference, so they are one witness.
SAME_SITE_KM, EARTH_RADIUS_KM = 30.0, 6371.0
# A receiver is expected to see bursts above the first elevation. The second is well under the horizon, since a
# longitude with the wrong sign moves the Sun by up to ten degrees in Europe.
DAY_DEG, NIGHT_DEG = 5.0, -10.0
# To have been looking, a receiver must cover this share of an event's time and of its band in log frequency.
TIME_SHARE, BAND_SHARE = 0.7, 0.4


class Cover(NamedTuple):
    """A time that was searched, with the header's coordinates."""

    key: Key
    start: float
    end: float
    low: float
    high: float
    location: Location | None

    def elevation(self, location: Location) -> float:
        return sun_elevation(location, (self.start + self.end) / 2)


class Network:
    """The receivers of about a day, at the locations that are believed."""

    def __init__(self, covers: Iterable[Cover], locations: Locations) -> None:
        self._locations, self._sites = locations, _sites(locations)
        spans = joined(c for c in covers if (place := locations.get(c.key)) and c.elevation(place) > DAY_DEG)
        self._keys = [span.key for span in spans]
        self._starts, self._ends, lows, highs = np.array([span[1:5] for span in spans]).reshape(-1, 4).T
        self._lows, self._highs = np.log(lows.clip(min=1)), np.log(highs.clip(min=1))

    def site(self, station: str) -> str:
        return self._sites.get(station, station)

    def elevation(self, key: Key, seconds: float) -> float:
        """A receiver whose place is unknown is taken to be in daylight."""
        location = self._locations.get(key)
        return sun_elevation(location, seconds) if location else 90.0

    def looking(self, box: Box) -> list[Key]:
        """The receivers that should have seen it."""
        low, high = math.log(box.low), math.log(box.high)
        time = np.minimum(self._ends, box.end) - np.maximum(self._starts, box.start)
        band = np.minimum(self._highs, high) - np.maximum(self._lows, low)
        enough = (time >= TIME_SHARE * (box.end - box.start)) & (band > BAND_SHARE * (high - low))
        return list(dict.fromkeys(self._keys[index] for index in np.flatnonzero(enough).tolist()))


def joined(covers: Iterable[Cover]) -> list[Cover]:
    """Each receiver's covers, with those that touch or overlap in one band made one."""
    spans: list[Cover] = []
    for cover in sorted(covers, key=lambda cover: cover[:5]):
        last = spans[-1] if spans else None
        if last and (last.key, last.low, last.high) == (cover.key, cover.low, cover.high) and cover.start <= last.end:
            spans[-1] = last._replace(end=max(last.end, cover.end))
        else:
            spans.append(cover)
    return spans


def _sites(locations: Locations) -> dict[str, str]:
    """Each station's site, named after the first of its stations."""
    sites = {station: station for station, _ in locations}
    placed = sorted({(station, location) for (station, _), location in locations.items() if location})
    for (a, here), (b, there) in combinations(placed, 2):
        if sites[a] != sites[b] and _kilometres(here, there) < SAME_SITE_KM:
            kept, dropped = sorted((sites[a], sites[b]))
            sites = {station: kept if site == dropped else site for station, site in sites.items()}
    return sites


def _kilometres(a: Location, b: Location) -> float:
    """Good for short distances only."""
    east = ((a.longitude - b.longitude + 180) % 360 - 180) * math.cos(math.radians(a.latitude))
    return EARTH_RADIUS_KM * math.radians(math.hypot(a.latitude - b.latitude, east))
