"""How each receiver is doing, and how often the network agrees by chance."""

import math
from datetime import datetime
from typing import NamedTuple

from burstwatch.analysis.network.chance import chance_events, shared_events
from burstwatch.analysis.network.grouping import sight
from burstwatch.catalog.bursts import detected_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.records import standing
from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.core.rows import Rows

# Chance is measured on this many days, spread evenly over those asked for.
CHANCE_DAYS = 10


class Health(NamedTuple):
    """Channel counts are means over the days. The clock's offset and any doubt are the latest known."""

    station: str
    receiver: str
    days: int
    hours: float
    last_data: datetime
    freq_low_mhz: float
    freq_high_mhz: float
    channels: int
    masked_channels: float
    noisy_channels: float
    clock_offset_s: float | None
    bursts: int
    night_triggers: int
    events_expected: int
    share_seen: float | None
    coordinates_doubt: str


class Healths(Rows[Health]):
    row = Health

    @staticmethod
    def order(row: Health) -> tuple:
        return row.station.lower(), row.station, row.receiver


class Chance(NamedTuple):
    """Events that two sites or more saw, on the days that were sampled: as they are, and with the sites slid apart."""

    days: int
    shared_events_per_day: float
    chance_events_per_day: float


def receiver_health(catalog: Catalog, start: float = -math.inf, end: float = math.inf) -> Healths:
    """Over the whole UTC days that this time touches."""
    days, among = (start / DAY_S - 1, end / DAY_S), "FROM records WHERE day > ? AND day < ?"
    offsets, doubts = (
        {
            row[:2]: row[2]
            for row in catalog.run(
                f"SELECT station, receiver, {name}, max(day) {among} AND {known} GROUP BY 1, 2", *days
            )
        }
        for name, known in (("offset", "offset NOT NULL"), ("doubt", "doubt != ''"))
    )
    query = f"""SELECT station, receiver, count(*), round(sum(seconds) / 3600, 2), max(last), min(low), max(high),
        max(channels), round(avg(masked), 1), round(avg(noisy), 1), sum(beams + long), sum(night), sum(chances),
        round(1.0 * sum(seen) / sum(chances), 3) {among} GROUP BY 1, 2"""
    return Healths(
        Health._make(
            [*row[:4], to_datetime(row[4]), *row[5:10], offsets.get(row[:2]), *row[10:], doubts.get(row[:2], "")]
        )
        for row in catalog.run(query, *days)
    )


def chance_rate(catalog: Catalog, start: float = -math.inf, end: float = math.inf) -> Chance:
    query = "SELECT day FROM records WHERE day > ? AND day < ? GROUP BY day HAVING count(DISTINCT station) > 1"
    days = catalog.column(query, start / DAY_S - 1, end / DAY_S)
    days, shared, chance = days[:: -(-len(days) // CHANCE_DAYS) or 1], 0, 0.0
    for day in days:
        covers, network, offsets, tallies = standing(catalog, day, (day + 1) * DAY_S)
        sightings = sight(detected_bursts(catalog, day * DAY_S, (day + 1) * DAY_S), network, offsets)
        shared += shared_events(sightings, network, tallies)
        chance += chance_events(sightings, covers, network, tallies)
    return Chance(len(days), *(round(count / max(len(days), 1), 2) for count in (shared, chance)))
