"""The list of work still to do.

Each step stores its result, strikes itself off and adds what depends on it in one transaction. So the catalog is
the same once the list is empty, wherever the work was interrupted.
"""

from collections.abc import Iterable
from enum import IntEnum

from burstwatch.catalog.database import Catalog
from burstwatch.core.clock import DAY_S

# A day later than any; its negative is earlier than any.
EVER = 10**6


class Step(IntEnum):
    SEARCH, ASSEMBLE, SURVEY, MERGE = range(4)


def days_of(start: float, end: float) -> range:
    return range(int(start // DAY_S), int(end // DAY_S) + 1)


def add_days(catalog: Catalog, step: Step, days: Iterable[int], station: str = "") -> None:
    catalog.insert("pending", ((step, day, station, 0, None) for day in days), "IGNORE")


def take(catalog: Catalog, step: Step, first_day: int, last_day: int) -> tuple[int, str] | None:
    """Strikes off the earliest day of a step, and returns it with its station. Call it while writing."""
    query = "SELECT day, station FROM pending WHERE step = ? AND day BETWEEN ? AND ? ORDER BY day, station LIMIT 1"
    for day, station in catalog.rows(query, step, first_day, last_day):
        catalog.run("DELETE FROM pending WHERE step = ? AND day = ? AND station = ?", step, day, station)
        return day, station
    return None
