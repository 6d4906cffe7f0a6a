"""Reading and exporting events."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from burstwatch.catalog.events import Order, members_of, select_events
from burstwatch.catalog.exports import export_bursts, export_events
from burstwatch.web.context import Filter, Server, existing_event
from burstwatch.web.schema import BurstJson, EventJson

router = APIRouter(tags=["events"])
MOST_EVENTS = 2000


class EventDetail(BaseModel):
    event: EventJson
    bursts: list[BurstJson]


@router.get("/events", response_model=list[EventJson])
def list_events(
    server: Server,
    selection: Filter,
    order: Order = "newest",
    limit: Annotated[int, Query(ge=1, le=MOST_EVENTS)] = 200,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Any:
    """`uncertain` gives the events without a verdict, those that score nearest to one half first."""
    with server.open() as catalog:
        return [event._asdict() for event in select_events(catalog, selection, order, limit, skip)]


@router.get("/events/{name}", response_model=EventDetail)
def get_event(server: Server, name: str) -> Any:
    """An id that an event had before, such as that of its alert, still finds it."""
    with server.open() as catalog, catalog.reading():
        event = existing_event(catalog, name)
        return {"event": event._asdict(), "bursts": [member.burst._asdict() for member in members_of(catalog, event)]}


@router.get("/export/{name}", response_class=FileResponse)
def export(
    server: Server, selection: Filter, name: Literal["events.txt", "events.csv", "events.json", "bursts.csv"]
) -> FileResponse:
    """`events.txt` is the monthly list."""
    path = Path(mkdtemp(prefix="burstwatch-"), name)
    try:
        with server.open() as catalog:
            (export_events if name.startswith("events") else export_bursts)(catalog, selection, path)
    except BaseException:
        shutil.rmtree(path.parent)
        raise
    return FileResponse(path, filename=name, background=BackgroundTask(shutil.rmtree, path.parent))
