"""Writes events in the format of e-CALLISTO's monthly burst list."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

from burstwatch.core.events import Event
from burstwatch.io.csv_rows import as_text

# The list has no code for a group of Type IIIs. It calls one of ten minutes or more Type VI.
SERIES = timedelta(minutes=10)
HEADER = "# Prepared by burstwatch. Rows that nobody has reviewed are model-labelled.", "#"
COLUMNS = "#Date\t\tTime\t\tType\tStations", "#" + "-" * 79
LEGEND = (
    "",
    "() hardly visible in the spectrum",
    "[] the station's clock was off; the times are corrected",
    "+ the burst goes on after midnight",
    "##:##-##:## data checked but no burst observed",
)


def burst_list_text(events: Iterable[Event], quiet_days: Iterable[date]) -> str:
    """An event that crosses midnight ends at 24:00, and gets a row on the next day if it lasts ten minutes more."""
    rows = [row for event in events for row in _rows(event)]
    months = {f"{day:%Y_%m}" for day in {*quiet_days} | {day for day, _ in rows}}
    rows += [(day, "##:##-##:##") for day in {*quiet_days} - {day for day, _ in rows}]
    product = [f"# Product: e-CALLISTO_{month}.txt" for month in months] * (len(months) == 1)
    lines = (f"{day:%Y%m%d}\t{text}" for day, text in sorted(rows, key=lambda row: (row[0], row[1][:5])))
    return "\n".join([*product, *HEADER, *COLUMNS, *lines, *LEGEND, ""])


def _rows(event: Event) -> Iterator[tuple[date, str]]:
    kind = event.type if event.type != "IIIs" else "VI" if event.end - event.start >= SERIES else "III"
    stations, start = as_text(", ".join(_marked(station, event) for station in event.stations)), event.start
    while True:
        midnight = datetime.combine(start.date() + timedelta(days=1), time(), start.tzinfo)
        end = f"{event.end:%H:%M}" if event.end < midnight else "24:00+"
        yield start.date(), f"{start:%H:%M}-{end}\t{kind}\t{stations}"
        if event.end - (start := midnight) < SERIES:
            return


def _marked(station: str, event: Event) -> str:
    name = re.sub(r"[^\w.+-]+", "_", station) or "unknown"
    name = f"({name})" if station in event.faint_stations else name
    return f"[{name}]" if station in event.mistimed_stations else name
