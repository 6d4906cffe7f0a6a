"""Each receiver's record, day by day."""

from typing import NamedTuple

from burstwatch.analysis.network.coverage import Cover, Key, Locations, Network
from burstwatch.analysis.network.records import Tally, survey_day
from burstwatch.catalog.bursts import detected_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.files import to_location
from burstwatch.catalog.pending import Step, add_days
from burstwatch.catalog.windows import read_covers
from burstwatch.core.clock import DAY_S
from burstwatch.core.errors import FileError
from burstwatch.detection.windows import LONGEST_CORE_S

# A day is judged by the records of itself and this many days before; a clock keeps its last offset for fewer.
RECORD_DAYS, OFFSET_DAYS = 14, 2
TALLY_SUMS = ", ".join(f"sum({name})" for name in Tally._fields)


class Standing(NamedTuple):
    """The network as it stood on a day."""

    covers: list[Cover]
    network: Network
    offsets: dict[str, float]
    tallies: dict[Key, Tally]


def record_day(catalog: Catalog, day: int) -> None:
    start, end = day * DAY_S, (day + 1) * DAY_S
    records = survey_day(detected_bursts(catalog, start, end), read_covers(catalog, start, end))
    query = """SELECT station, receiver, min(low), max(high), max(channels), avg(masked), avg(noisy), max(core_end)
        FROM windows WHERE core_start > ?1 - ?3 AND core_start < ?2 AND core_end > ?1 GROUP BY 1, 2"""
    channels = {row[:2]: row[2:] for row in catalog.run(query, start, end, LONGEST_CORE_S)}
    catalog.run("DELETE FROM records WHERE day = ?", day)
    catalog.insert(
        "records",
        (
            (day, *key, *(r.location or (None, None)), r.doubt, r.offset, *r.tally, *channels[key])
            for key, r in records.items()
        ),
    )
    # Events of the day before may reach into this one.
    query = "SELECT DISTINCT day FROM records WHERE day BETWEEN ? AND ?"
    add_days(catalog, Step.MERGE, [day, *catalog.column(query, day - 1, day + RECORD_DAYS)])


def station_called(catalog: Catalog, name: str) -> str:
    """The catalog's own spelling of a name in any letter case."""
    query = "SELECT station FROM records WHERE station = ?1 COLLATE NOCASE ORDER BY station != ?1 LIMIT 1"
    if (found := catalog.value(query, name)) is None:
        raise FileError(catalog.path, f"holds no station {name!r}; `burstwatch stations` lists them")
    return found


def locations_on(catalog: Catalog, day: int) -> Locations:
    """As they are believed, for the receivers of this day and the next."""
    query = "SELECT station, receiver, latitude, longitude FROM records WHERE day IN (?1, ?1 + 1) ORDER BY day DESC"
    return {row[:2]: to_location(*row[2:]) for row in catalog.run(query, day)}


def clock_offsets(catalog: Catalog, day: int) -> dict[str, float]:
    query = "SELECT station, offset FROM records WHERE day BETWEEN ? AND ? AND offset NOT NULL ORDER BY day"
    return dict(catalog.rows(query, day - OFFSET_DAYS, day))


def standing(catalog: Catalog, day: int, end: float) -> Standing:
    """With the coverage from the day's start up to `end`, which may lie in the next day."""
    query = f"SELECT station, receiver, {TALLY_SUMS} FROM records WHERE day BETWEEN ? AND ? GROUP BY 1, 2"
    tallies = {row[:2]: Tally(*row[2:]) for row in catalog.run(query, day - RECORD_DAYS, day)}
    covers = read_covers(catalog, day * DAY_S, end)
    return Standing(covers, Network(covers, locations_on(catalog, day)), clock_offsets(catalog, day), tallies)
