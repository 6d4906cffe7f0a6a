"""From the findings of a receiver's windows to one row for each burst."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from burstwatch.analysis.continua import SWELL_MIN_S, SWELL_SCORE
from burstwatch.analysis.findings import Finding, Searched
from burstwatch.analysis.long_events import with_long_events
from burstwatch.analysis.sun import sun_elevation
from burstwatch.core.boxes import hull
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import to_datetime
from burstwatch.core.spectrogram import MAX_PAUSE_S, Receiver, Source
from burstwatch.detection.detector import Detector
from burstwatch.detection.stitching import group_pieces

# Storms last for hours. A shorter one must fill nearly all the data that there is.
STORM_S, MIN_STORM_S, FILLED = 1200, 600, 0.9


class Thresholds(NamedTuple):
    """`firm` is the detector's default threshold and `least` the one in use. `continua`: it knows Type IV."""

    firm: float
    least: float
    continua: bool

    @classmethod
    def of(cls, detector: Detector, min_score: float) -> "Thresholds":
        return cls(detector.min_score, min_score, "IV" in detector.types)


def assemble_bursts(windows: Iterable[Searched], thresholds: Thresholds) -> list[Burst]:
    """Of one station's windows. Nothing is joined across a gap in the data."""
    return [_burst(pieces, stretch) for stretch in _stretches(windows) for pieces in _groups(stretch, thresholds)]


def _stretches(windows: Iterable[Searched]) -> list[list[Searched]]:
    stretches: list[list[Searched]] = []
    latest: dict[tuple, list[Searched]] = {}
    for window in sorted(windows, key=lambda window: (window.start, window.end)):
        key = window.receiver.code, window.profile.edges
        if key not in latest or window.start > latest[key][-1].end + MAX_PAUSE_S:
            stretches.append([])
            latest[key] = stretches[-1]
        latest[key].append(window)
    return stretches


def _groups(stretch: list[Searched], thresholds: Thresholds) -> list[list[Finding]]:
    findings = [finding for window in stretch for finding in window.findings]
    if stretch[-1].end - stretch[0].start > SWELL_MIN_S or any(finding.box.type == "I" for finding in findings):
        with_swells = thresholds.continua and thresholds.least <= SWELL_SCORE
        findings = with_long_events(findings, stretch, thresholds.firm, with_swells)
    groups = [[findings[i] for i in group] for group in group_pieces([f.box for f in findings], thresholds.firm)]
    boxes = [hull(piece.box for piece in group) for group in groups]
    storm_s = min(max(FILLED * (stretch[-1].end - stretch[0].start), MIN_STORM_S), STORM_S)
    return [
        group for group, box in zip(groups, boxes, strict=True) if box.type != "I" or box.end - box.start >= storm_s
    ]


def _burst(pieces: list[Finding], stretch: Sequence[Searched]) -> Burst:
    box, peak = hull(piece.box for piece in pieces), max(piece.peak for piece in pieces)
    windows = [window for window in stretch if window.start <= box.end and window.end >= box.start]
    sources = sorted({source for window in windows for source in window.sources}, key=lambda source: source.start)
    box = box._replace(start=max(box.start, stretch[0].start), end=min(box.end, stretch[-1].end))
    drifts = [(piece.box.score * (piece.box.end - piece.box.start), piece.drift) for piece in pieces if piece.drift]
    return to_burst(Finding(box, peak, max(drifts)[1] if drifts else None), windows[0].receiver, sources)


def to_burst(finding: Finding, receiver: Receiver, sources: Sequence[Source]) -> Burst:
    """`sources` are the files round it, in order."""
    box, peak, drift = finding
    # Columns are whole seconds, so a box may stick out of the data by a fraction of one.
    first, last = (sources[0].start, max(source.end for source in sources)) if sources else (0, math.inf)
    start, end, peak_time = (min(max(round(t, 1), first), last) for t in (box.start, box.end, peak.seconds))
    return Burst(
        station=receiver.station,
        receiver=receiver.code,
        type=box.type,
        start=to_datetime(start),
        end=to_datetime(end),
        freq_low_mhz=round(box.low, 2),
        freq_high_mhz=round(box.high, 2),
        score=round(box.score, 3),
        files=tuple(source.name for source in sources if source.start < end and source.end > start),
        peak_time=to_datetime(peak_time),
        peak_freq_mhz=round(peak.frequency, 2),
        peak_db=round(peak.db, 1),
        sun_elevation_deg=receiver.location and round(sun_elevation(receiver.location, peak.seconds), 1),
        drift_mhz_s=drift and float(f"{drift:.3g}"),
    )
