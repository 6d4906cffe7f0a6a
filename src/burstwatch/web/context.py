"""What the routes share: the server's settings, and the filter for events."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, Status, find_event
from burstwatch.core.clock import parse_period
from burstwatch.core.events import MIN_EVENT_SCORE, Event
from burstwatch.detection.loading import Models
from burstwatch.web.schema import BurstType


@dataclass(frozen=True)
class Settings:
    """Without a `token`, the server must listen on loopback only. `models` search the files that are uploaded."""

    catalog: Path
    models: Models
    token: str | None = None

    def open(self) -> Catalog:
        """A connection for one request."""
        return Catalog(self.catalog)


def _settings(request: Request) -> Settings:
    return request.app.state.settings


def _period(
    start: Annotated[str | None, Query(alias="from", description="UTC: a month, a day or a moment.")] = None,
    end: Annotated[str | None, Query(alias="to", description="A month or a day counts whole.")] = None,
) -> tuple[float, float]:
    return parse_period(start)[0] if start else -math.inf, parse_period(end)[1] if end else math.inf


Server = Annotated[Settings, Depends(_settings)]
Period = Annotated[tuple[float, float], Depends(_period)]


def _selection(
    period: Period,
    types: Annotated[list[BurstType] | None, Query(alias="type")] = None,
    station: str | None = None,
    min_score: Annotated[float, Query(ge=0, le=1, description="For events without a verdict.")] = MIN_EVENT_SCORE,
    status: Annotated[Status, Query(description="`listed` is all but the rejected.")] = "listed",
) -> Selection:
    return Selection(*period, types or (), station, min_score, status)


Filter = Annotated[Selection, Depends(_selection)]


def existing_event(catalog: Catalog, name: str) -> Event:
    if event := find_event(catalog, name):
        return event
    raise HTTPException(404, "there is no such event; a rescan or a correction may have removed it")
