"""The windows that were searched: what a scan stores, and what tells quiet from not looked at."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from burstwatch.analysis.assembly import Thresholds
from burstwatch.analysis.continua import BANDS, REACH_S, Profile
from burstwatch.analysis.findings import Finding, Searched
from burstwatch.analysis.network.coverage import Cover
from burstwatch.analysis.peak import Peak
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.files import Span, to_location
from burstwatch.catalog.pending import Step, add_days, days_of
from burstwatch.core.boxes import Box
from burstwatch.core.spectrogram import Receiver, Source
from burstwatch.detection.windows import LONGEST_CORE_S, MARGIN_S
from burstwatch.io.callisto import FileInfo

IN_SPAN = "station = ? AND core_start >= ? AND core_start < ?"


def store_windows(
    catalog: Catalog, span: Span, windows: Iterable[Searched], model: str, lost: Sequence[FileInfo]
) -> None:
    """Replaces a span's windows, but keeps those that saw a file which can no longer be read."""
    kept = "".join(" AND NOT (core_start < ? AND core_end > ?)" for _ in lost)
    limits = (limit for info in lost for limit in (info.end + MARGIN_S, info.start - MARGIN_S))
    removed = catalog.run(f"DELETE FROM windows WHERE {IN_SPAN}{kept}", *span[:3], *limits).rowcount
    catalog.insert("windows", rows := [_row(window, model) for window in windows], "IGNORE")
    if removed or rows:
        add_days(catalog, Step.ASSEMBLE, days_of(span.start - REACH_S, span.end + REACH_S), span.station)


def read_windows(catalog: Catalog, station: str, start: float, end: float) -> list[Searched]:
    return [_window(*row) for row in catalog.rows(f"SELECT * FROM windows WHERE {IN_SPAN}", station, start, end)]


def thresholds_at(catalog: Catalog, station: str, start: float, end: float) -> Thresholds | None:
    """Of the model that searched last in this time. None if nothing was searched."""
    latest = f"SELECT model FROM windows WHERE {IN_SPAN} ORDER BY core_start DESC LIMIT 1"
    found = catalog.rows(f"SELECT firm, least, continua FROM models WHERE id = ({latest})", station, start, end)
    return Thresholds(*found[0]) if found else None


def read_covers(catalog: Catalog, start: float, end: float) -> list[Cover]:
    """Cut to this time."""
    query = """SELECT station, receiver, max(core_start, ?1), min(core_end, ?2), low, high, latitude, longitude
        FROM windows WHERE core_start > ?1 - ?3 AND core_start < ?2 AND core_end > ?1 ORDER BY core_start"""
    rows = catalog.run(query, start, end, LONGEST_CORE_S)
    return [Cover(row[:2], row[2], row[3], row[4], row[5], to_location(*row[6:])) for row in rows]


def _row(window: Searched, model: str) -> tuple:
    receiver, (first, levels, edges) = window.receiver, window.profile
    content = json.dumps(
        [window.start, window.end, window.sources, window.findings, first, edges], separators=(",", ":")
    )
    return (
        *(receiver.station, window.core_start, receiver.code, window.core_end, window.sources[0].name),
        *(edges[-1], edges[0], *(receiver.location or (None, None))),
        *(window.channels, window.masked_channels, window.noisy_channels),
        *(model, content, levels.astype("<f2").tobytes()),
    )


def _window(station: str, core_start: int, code: str, core_end: int, *rest: Any) -> Searched:
    *_, latitude, longitude, channels, masked, noisy, _, content, levels = rest
    start, end, sources, findings, first, edges = json.loads(content)
    return Searched(
        *(Receiver(station, code, to_location(latitude, longitude)), core_start, core_end, start, end),
        sources=tuple(Source(*source) for source in sources),
        findings=[Finding(Box(*box), Peak(*peak), drift) for box, peak, drift in findings],
        profile=Profile(first, np.frombuffer(levels, "<f2").reshape(BANDS, -1), tuple(edges)),
        channels=channels,
        masked_channels=masked,
        noisy_channels=noisy,
    )
