"""Puts the bursts of all receivers on one clock, and groups those that may be the same."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from burstwatch.analysis.network.coverage import NIGHT_DEG, Key, Network
from burstwatch.core.boxes import FAMILY, Box
from burstwatch.core.bursts import Burst

# Bursts of a family this close in time are one event. A beam takes seconds to cross the network's bands;
# a shock takes minutes, and fades and returns.
MAX_GAP_S = {"III": 5.0, "II": 300.0, "IV": 600.0, "I": 1800.0}


class Sighting(NamedTuple):
    """A burst, with `box` and `peak` on the network's clock."""

    burst: Burst
    box: Box
    peak: float
    site: str
    elevation: float

    @property
    def key(self) -> Key:
        return self.burst.station, self.burst.receiver

    @property
    def at_night(self) -> bool:
        return self.elevation < NIGHT_DEG

    def moved(self, seconds: float) -> "Sighting":
        box = self.box._replace(start=self.box.start + seconds, end=self.box.end + seconds)
        return self._replace(box=box, peak=self.peak + seconds)


def sight(bursts: Iterable[Burst], network: Network, offsets: Mapping[str, float]) -> list[Sighting]:
    """`offsets` are the seconds by which each station's clock is ahead."""
    sightings = []
    for burst in bursts:
        peak = burst.peak_time.timestamp()
        elevation = network.elevation((burst.station, burst.receiver), peak)
        sighting = Sighting(burst, burst.box, peak, network.site(burst.station), elevation)
        sightings.append(sighting.moved(-offsets[burst.station]) if offsets.get(burst.station) else sighting)
    return sightings


def group(sightings: Iterable[Sighting]) -> list[list[Sighting]]:
    """Chains of one family. A burst seen at night links nothing: it is a group of its own."""
    groups: list[list[Sighting]] = []
    latest: dict[str, tuple[list[Sighting], float]] = {}
    for sighting in sorted(sightings, key=lambda s: (s.box.start, s.key, s.box)):
        family = FAMILY[sighting.box.type]
        members, end = latest.get(family, ([], 0.0))
        if sighting.at_night or not members or sighting.box.start > end + MAX_GAP_S[family]:
            groups.append(members := [])
        members.append(sighting)
        if not sighting.at_night:
            latest[family] = members, max(end, sighting.box.end)
    return groups
