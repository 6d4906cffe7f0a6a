"""The catalog's bursts: assembled from its windows, and read with the reviewers' corrections."""

import math
from collections.abc import Iterator

from burstwatch.analysis.assembly import assemble_bursts
from burstwatch.analysis.continua import REACH_S
from burstwatch.catalog.database import Catalog, from_cells, to_cells
from burstwatch.catalog.pending import Step, add_days
from burstwatch.catalog.reviews import BoxEdit, read_reviews
from burstwatch.catalog.windows import read_windows, thresholds_at
from burstwatch.core.bursts import Burst, Bursts
from burstwatch.core.clock import DAY_S
from burstwatch.detection.windows import LONGEST_CORE_S


def assemble_day(catalog: Catalog, day: int, station: str) -> None:
    """Replaces the bursts of a station that start on a day."""
    start, end = day * DAY_S, (day + 1) * DAY_S
    removed = catalog.run("DELETE FROM bursts WHERE start >= ? AND start < ? AND station = ?", start, end, station)
    thresholds = thresholds_at(catalog, station, start - LONGEST_CORE_S, end + LONGEST_CORE_S)
    reach = end + REACH_S
    while thresholds:
        found = assemble_bursts(read_windows(catalog, station, start - REACH_S, reach), thresholds)
        bursts = [burst for burst in found if start <= burst.start.timestamp() < end]
        if all(burst.end.timestamp() < reach - REACH_S / 2 for burst in bursts):
            catalog.insert("bursts", map(to_cells, bursts))
            if any(burst.box.start < start - REACH_S / 2 and burst.box.end > start for burst in found):
                add_days(catalog, Step.ASSEMBLE, [day - 1], station)  # a burst of that day reaches far into this
            break
        reach += DAY_S
    if thresholds or removed.rowcount:
        add_days(catalog, Step.SURVEY, [day])


def detected_bursts(
    catalog: Catalog, start: float, end: float, station: str | None = None, ending_after: float = -math.inf
) -> list[Burst]:
    """Those that start in [start, end), as the model found them."""
    query = 'SELECT * FROM bursts WHERE start >= ? AND start < ? AND station = coalesce(?, station) AND "end" > ?'
    return [from_cells(Burst, row) for row in catalog.run(query, start, end, station, ending_after)]


def corrected_bursts(
    catalog: Catalog, start: float, end: float, station: str | None = None, ending_after: float = -math.inf
) -> list[Burst]:
    if not (edits := [review for review in read_reviews(catalog, start, end) if isinstance(review, BoxEdit)]):
        return detected_bursts(catalog, start, end, station, ending_after)
    # A correction may have moved a burst in from outside.
    times = [start, end, *(time for edit in edits for time in edit.span)]
    bursts = detected_bursts(catalog, min(times), max(times), station)
    for edit in edits:
        edit.apply(bursts)
    return [
        b for b in bursts if start <= b.box.start < end and b.box.end > ending_after and station in (None, b.station)
    ]


def recorded_days(catalog: Catalog, start: float, end: float) -> list[int]:
    """The days with data that this time touches."""
    return catalog.column("SELECT DISTINCT day FROM records WHERE day > ? AND day < ?", start / DAY_S - 1, end / DAY_S)


def all_bursts(catalog: Catalog, start: float = -math.inf, end: float = math.inf) -> Iterator[Burst]:
    """Corrected and in order. Only a day is held at a time."""
    for day in recorded_days(catalog, start, end):
        yield from Bursts(corrected_bursts(catalog, max(day * DAY_S, start), min((day + 1) * DAY_S, end)))
