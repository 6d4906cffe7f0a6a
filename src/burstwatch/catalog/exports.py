"""Writes a catalog's bursts or events to a file."""

from datetime import date
from pathlib import Path

from burstwatch.catalog.bursts import all_bursts, recorded_days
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
            write_text(path, burst_list_text(events, _quiet_days(catalog, selection)))
        else:
            write_rows(Events, events, path)


def export_bursts(catalog: Catalog, selection: Selection, path: Path) -> None:
    start, end, types, station, min_score, _ = selection
    with catalog.reading():
        bursts = (b for b in all_bursts(catalog, start, end) if b.score >= min_score and (not types or b.type in types))
        write_rows(Bursts, (burst for burst in bursts if station in (None, burst.station)), path)


def _quiet_days(catalog: Catalog, selection: Selection) -> list[date]:
    """Those that were scanned and have no event at all, whatever else was selected."""
    days = recorded_days(catalog, selection.start, selection.end)
    quiet = (day for day in days if not any(select_events(catalog, Selection(day * DAY_S, (day + 1) * DAY_S), limit=1)))
    return [to_datetime(day * DAY_S).date() for day in quiet]
