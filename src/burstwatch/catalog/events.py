"""Reads the catalog's events."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple

from burstwatch.analysis.network.grouping import MAX_GAP_S
from burstwatch.catalog.database import Catalog, from_cells
from burstwatch.core.boxes import FAMILY, Box, shared_time
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S, as_utc, to_datetime
from burstwatch.core.events import MIN_EVENT_SCORE, Event

Order = Literal["oldest", "newest", "uncertain"]
Status = Literal["listed", "unreviewed", "accepted", "rejected", "all"]
ORDERS: dict[Order, str] = {"oldest": "id", "newest": "id DESC", "uncertain": "abs(score - 0.5), id"}
STATUSES: dict[Status, str] = {
    "listed": "verdict != 'rejected'",
    "unreviewed": "verdict = ''",
    "accepted": "verdict = 'accepted'",
    "rejected": "verdict = 'rejected'",
    "all": "TRUE",
}


class Selection(NamedTuple):
    """Events that start in [start, end). A verdict outranks the score, so `min_score` is for unreviewed ones."""

    start: float = -math.inf
    end: float = math.inf
    types: Sequence[str] = ()
    station: str | None = None
    min_score: float = MIN_EVENT_SCORE
    status: Status = "listed"


class Member(NamedTuple):
    """A burst of an event, by its station's clock, which was `offset` seconds ahead."""

    burst: Burst
    offset: float


def select_events(
    catalog: Catalog, selection: Selection, order: Order = "oldest", limit: int = -1, skip: int = 0
) -> Iterator[Event]:
    """`uncertain` gives only unreviewed events, those that score nearest to one half first."""
    start, end, types, station, min_score, status = selection
    conditions: dict[str, Sequence[Any]] = {STATUSES[status]: (), "(score >= ? OR verdict != '')": [min_score]}
    if order == "uncertain":
        conditions[STATUSES["unreviewed"]] = ()
    if math.isfinite(start):
        conditions["id >= ? AND start >= ?"] = _id_from(start), start
    if math.isfinite(end):
        conditions["id < ? AND start < ?"] = _id_from(end + 1), end
    if types:
        conditions[f"type IN ({', '.join('?' * len(types))})"] = types
    if station is not None:
        conditions["id IN (SELECT event FROM sightings WHERE station = ?)"] = [station]
    query = f"SELECT * FROM events WHERE {' AND '.join(conditions)} ORDER BY {ORDERS[order]} LIMIT ? OFFSET ?"
    values = (value for values in conditions.values() for value in values)
    return (from_cells(Event, row) for row in catalog.run(query, *values, limit, skip))


def find_event(catalog: Catalog, name: str) -> Event | None:
    """By its id. An id holds the start, which new data can move; an earlier id finds the event that has that time."""
    if rows := catalog.rows("SELECT * FROM events WHERE id = ?", name):
        return from_cells(Event, rows[0])
    with suppress(ValueError, KeyError):
        moment, family, *_ = name.split("-")
        seconds, gap = as_utc(datetime.fromisoformat(moment)).timestamp(), MAX_GAP_S[family]
        return event_at(catalog, Box(family, seconds - gap, seconds + gap, 0, 0))
    return None


def event_at(catalog: Catalog, box: Box) -> Event | None:
    """The event, detected as this family, that shares most of its time with the box."""
    query = 'SELECT * FROM events WHERE id >= ? AND id < ? AND "end" >= ?'
    rows = catalog.rows(query, _id_from(box.start - 2 * DAY_S), _id_from(box.end + 1), box.start)
    events = (from_cells(Event, row) for row in rows if FAMILY[row[-1]] == FAMILY[box.type])
    return max(events, key=lambda event: shared_time(event.box, box), default=None)


def as_detected(catalog: Catalog, event: Event) -> Event:
    kind = catalog.value("SELECT detected_type FROM events WHERE id = ?", event.id)
    return event._replace(type=kind, verdict="", note="", speed_km_s=None)


def members_of(catalog: Catalog, event: Event) -> list[Member]:
    rows = catalog.rows("SELECT burst, offset FROM sightings WHERE event = ? ORDER BY number", event.id)
    return [Member(from_cells(Burst, json.loads(burst)), offset) for burst, offset in rows]


def _id_from(seconds: float) -> str:
    """Sorts before the id of any event that starts in this second or later."""
    return f"{to_datetime(min(max(seconds, 0), 1e11)):%Y%m%dT%H%M%S}"
