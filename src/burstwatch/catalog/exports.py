"""Writes a catalog's bursts or events to a file."""

from datetime import date
from pathlib import Path

from burstwatch.catalog.bursts import all_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, select_events
from burstwatch.core.bursts import Bursts
from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.core.events import Events
from burstwatch.io.burst_list_writer import burst_list_text
from burstwatch.io.documents import write_text
from burstwatch.io.tables import write_rows

LIST_SUFFIX = ".txt"


def export_events(catalog: Catalog, selection: Selection, path: Path) -> None:
    """As a table, or as a monthly list if the name ends in `.txt`."""
    with catalog.reading():
        events = select_events(catalog, selection)
        if path.suffix.lower() == LIST_SUFFIX:
            # Only a list of all types and stations can say that a day had no burst.
            days = [] if selection.types or selection.station is not None else _scanned_days(catalog, selection)
            write_text(path, burst_list_text(events, days))
        else:
            write_rows(Events, events, path)


def export_bursts(catalog: Catalog, selection: Selection, path: Path) -> None:
    start, end, types, station, min_score, _ = selection
    with catalog.reading():
        bursts = (b for b in all_bursts(catalog, start, end) if b.score >= min_score and (not types or b.type in types))
        write_rows(Bursts, (burst for burst in bursts if station in (None, burst.station)), path)


def _scanned_days(catalog: Catalog, selection: Selection) -> list[date]:
    query = "SELECT DISTINCT day FROM records WHERE day > ? AND day < ?"
    days = catalog.column(query, selection.start / DAY_S - 1, selection.end / DAY_S)
    return [to_datetime(day * DAY_S).date() for day in days]
