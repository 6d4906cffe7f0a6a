"""What one day tells about each receiver: where it is, how its clock stands, and how far its word is good."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from burstwatch.analysis.network.clocks import clock_offsets
from burstwatch.analysis.network.coverage import Cover, Key, Network, joined
from burstwatch.analysis.network.grouping import Sighting, group, sight
from burstwatch.core.boxes import FAMILY, hull, shared_time
from burstwatch.core.bursts import Burst
from burstwatch.core.spectrogram import Location

# This many other sites must be looking for a burst to count as checked, or agree for an event to count as a chance.
WITNESSES = 2
# A receiver that records for this long, nearly all at its header's night, has a wrong longitude.
SCHEDULE_S, NEARLY_ALL = 4 * 3600, 0.8


class Tally(NamedTuple):
    """Counts that add up over days. Beams are the Type III family, and all else is `long`.

    A burst is `checked` if others were looking or it came at night, and `confirmed` if another site saw it too.
    `chances` are events of other sites for which the receiver was looking, and `seen` those that it reported.
    """

    seconds: float = 0
    beams: int = 0
    beams_checked: int = 0
    beams_confirmed: int = 0
    long: int = 0
    long_checked: int = 0
    long_confirmed: int = 0
    night: int = 0
    chances: int = 0
    seen: int = 0

    def of(self, family: str) -> tuple[int, int, int]:
        """All bursts of that kind, the checked and the confirmed."""
        return self[1:4] if family == "III" else self[4:7]


class Record(NamedTuple):
    """`doubt` says why the header's coordinates are not `location`. `offset` is None if it could not be measured."""

    location: Location | None
    doubt: str
    offset: float | None
    tally: Tally


def survey_day(bursts: Sequence[Burst], covers: Sequence[Cover]) -> dict[Key, Record]:
    own = defaultdict[Key, list[Cover]](list)
    for cover in covers:
        own[cover.key].append(cover)
    places = {key: _by_schedule(part) for key, part in own.items()}
    network = Network(covers, {key: location for key, (location, _) in places.items()})
    if misplaced := _sunlit_at_night(sight(bursts, network, {})):
        places |= dict.fromkeys(misplaced, (None, "sees the network's bursts at night"))
        network = Network(covers, {key: location for key, (location, _) in places.items()})
    offsets = clock_offsets(sight(bursts, network, {}))
    counts = _count(group(sight(bursts, network, offsets)), network)
    return {
        key: Record(*places[key], offsets.get(key[0]), Tally(sum(c.end - c.start for c in joined(part)), **counts[key]))
        for key, part in own.items()
    }


def _by_schedule(covers: list[Cover]) -> tuple[Location | None, str]:
    """Most stations record by day only, which gives away east written for west."""
    location, seconds = covers[-1].location, sum(cover.end - cover.start for cover in covers)
    if location and seconds >= SCHEDULE_S:
        mirrored = location._replace(longitude=-location.longitude)
        stated, other = (sum(c.end - c.start for c in covers if c.elevation(at) > 0) for at in (location, mirrored))
        if stated < (1 - NEARLY_ALL) * seconds and other > NEARLY_ALL * seconds:
            return mirrored, "east and west are swapped"
    return location, ""


def _sunlit_at_night(sightings: list[Sighting]) -> list[Key]:
    """The receivers whose bursts at night are mostly those that others see by day. One Type II counts as two beams."""
    by_day = [s for s in sightings if not s.at_night]
    agreeing, alone = Counter[Key](), Counter[Key]()
    for night in (s for s in sightings if s.at_night and FAMILY[s.box.type] in ("II", "III")):
        if alone[night.key] > 20 + agreeing[night.key]:
            continue
        family = FAMILY[night.box.type]
        if any(shared_time(night.box, s.box) > 0 and FAMILY[s.box.type] == family for s in by_day):
            agreeing[night.key] += 2 if family == "II" else 1
        else:
            alone[night.key] += 1
    return [key for key, count in agreeing.items() if count >= max(2, alone[key] + 1)]


def _count(groups: list[list[Sighting]], network: Network) -> dict[Key, Counter[str]]:
    counts = defaultdict[Key, Counter[str]](Counter)
    for members in groups:
        box, sites, reporters = hull(s.box for s in members), {s.site for s in members}, {s.key for s in members}
        looking = network.looking(box)
        watching = sites | {network.site(station) for station, _ in looking}
        kind = "beams" if FAMILY[box.type] == "III" else "long"
        for sighting in members:
            count = counts[sighting.key]
            count[kind] += 1
            count["night"] += sighting.at_night
            count[f"{kind}_checked"] += sighting.at_night or len(sites) > 1 or len(watching) > WITNESSES
            count[f"{kind}_confirmed"] += len(sites) > 1
        for key in looking if len(sites) >= WITNESSES else ():
            if len(sites) - (network.site(key[0]) in sites) >= WITNESSES:
                counts[key]["chances"] += 1
                counts[key]["seen"] += key in reporters
    return counts
