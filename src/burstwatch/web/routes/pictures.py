"""What the page draws: the receivers of a time, their spectrograms, and a Type II's lane."""

import json
import math
from typing import Annotated

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Response

from burstwatch.analysis.network.clocks import MAX_OFFSET_S
from burstwatch.analysis.shock.fit import ShockFit, fit_lane
from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.catalog.events import members_of
from burstwatch.catalog.records import clock_offsets, locations_on
from burstwatch.catalog.reviews import TracedLane, read_reviews
from burstwatch.catalog.windows import read_covers
from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.pipeline.shock import representative
from burstwatch.pipeline.stored import shocks_of, stored_strips
from burstwatch.plots.raster import frequency_rows, raster
from burstwatch.web.context import Server, existing_event
from burstwatch.web.schema import Panel, ReceiverSpan, ShockJson, Span

router = APIRouter(tags=["pictures"])
ROWS, MOST_COLUMNS = 256, 1400
LOWEST_DB, STEPS_PER_DB = -2.0, 6


@router.get("/panels")
def list_panels(server: Server, span: Annotated[Span, Query()]) -> list[Panel]:
    """The receivers that were scanned in this time, with their bursts."""
    start, end = span.seconds
    with server.open() as catalog, catalog.reading():
        day = int((start + end) / 2 // DAY_S)
        offsets, locations = clock_offsets(catalog, day), locations_on(catalog, day)
        covers = {cover.key: cover for cover in read_covers(catalog, start, end)}
        bursts = corrected_bursts(catalog, start - DAY_S, end + 600, ending_after=start - 600)
    return [
        Panel(
            station=key[0],
            receiver=key[1],
            freq_low_mhz=cover.low,
            freq_high_mhz=cover.high,
            offset_s=offsets.get(key[0], 0),
            sun_elevation_deg=(place := locations.get(key)) and cover._replace(start=start, end=end).elevation(place),
            bursts=[burst._asdict() for burst in bursts if burst[:2] == key],
        )
        for key, cover in sorted(covers.items(), key=lambda item: item[0])
    ]


@router.get("/spectrogram", response_class=Response)
def get_spectrogram(server: Server, span: Annotated[ReceiverSpan, Query()]) -> Response:
    """One byte a pixel, highest frequency first: 0 for no data, else 1 + 6 (dB over the background + 2).

    The header `X-Raster` holds JSON: `rows`, `columns`, `start` and `end` in seconds since 1970, `low` and `high` in
    MHz, and whether the rows are `logarithmic`.
    """
    start, end = math.floor(span.seconds[0]), math.ceil(span.seconds[1])
    with server.open() as catalog:
        strips = stored_strips(catalog, (span.station, span.receiver), start, end)
    if not (strips := [strip for strip in strips if strip.start < end and strip.end > start]):
        raise HTTPException(404, "no data here, or its files are no longer there")
    rows, logarithmic = frequency_rows(strips, ROWS)
    db = raster(strips, rows, start, end, MOST_COLUMNS)
    pixels = np.nan_to_num(np.clip(1.5 + STEPS_PER_DB * (db - LOWEST_DB), 1, 255)).astype(np.uint8)
    end = start + db.shape[1] * -(-(end - start) // MOST_COLUMNS)
    axes = {"rows": ROWS, "columns": db.shape[1], "start": start, "end": end, "low": rows[-1], "high": rows[0]}
    headers = {"X-Raster": json.dumps(axes | {"logarithmic": logarithmic})}
    return Response(pixels.tobytes(), media_type="application/octet-stream", headers=headers)


@router.get("/events/{name}/shock")
def get_shock(server: Server, name: str) -> ShockJson | None:
    """The lane that a reviewer traced, or else the one that is traced for them. Null unless it is a Type II."""
    with server.open() as catalog, catalog.reading():
        event = existing_event(catalog, name)
        if event.type != "II":
            return None
        for review in (
            reversed(read_reviews(catalog, event.box.start - MAX_OFFSET_S, event.box.end + MAX_OFFSET_S))
            if event.speed_km_s
            else ()
        ):
            if isinstance(review, TracedLane) and review.speed_km_s == event.speed_km_s:
                return shock_json(review.station, review.receiver, fit_lane(review.points, review.lane), reviewed=True)
        if not (shocks := shocks_of(catalog, members_of(catalog, event))):
            return None
    shock = representative(shocks)
    return shock_json(*shock.burst[:2], shock.fit, reviewed=False).model_copy(update={"caption": shock.caption})


def shock_json(station: str, receiver: str, fit: ShockFit | None, reviewed: bool) -> ShockJson:
    def on_lane(frequencies: np.ndarray) -> list:
        return list(zip(map(to_datetime, fit.times), frequencies.round(2).tolist(), strict=True)) if fit else []

    return ShockJson(
        station=station,
        receiver=receiver,
        caption=str(fit),
        reviewed=reviewed,
        **{name: getattr(fit, name, None) for name in ("lane", "speed_km_s", "speed_low_km_s", "speed_high_km_s")},
        points=on_lane(fit.frequencies) if fit else [],
        fitted=on_lane(fit.fitted_frequencies) if fit else [],
    )
