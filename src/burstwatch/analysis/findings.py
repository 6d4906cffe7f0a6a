"""From strips to measured boxes, and from those to one row for each burst."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from burstwatch.analysis.peak import Peak, measure_peak
from burstwatch.analysis.sun import sun_elevation
from burstwatch.core.boxes import Box, hull
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import to_datetime
from burstwatch.core.spectrogram import Receiver, Source
from burstwatch.detection.background import estimate_background
from burstwatch.detection.detector import Detector, is_searchable
from burstwatch.detection.stitching import group_pieces
from burstwatch.detection.strip import Strip
from burstwatch.detection.windows import cut_windows


class Finding(NamedTuple):
    """A burst, or a piece of one, as the window with this start and end saw it."""

    box: Box
    peak: Peak
    sources: tuple[Source, ...]
    window: tuple[int, int]


def search_strips(
    strips: Iterable[Strip], detector: Detector, min_score: float, start: float = -math.inf, end: float = math.inf
) -> list[Finding]:
    """Searches the windows whose cores start in [start, end)."""
    findings = []
    for window, core_start, core_end in (window for strip in strips for window in cut_windows(strip)):
        if not start <= core_start < end:
            continue
        background = estimate_background(window.db)
        if not is_searchable(window, background):
            continue
        sources = tuple(s for s in window.sources if s.start < window.end and s.end > window.start)
        for box in detector.find(window, background, min_score):
            if box.start < core_end and box.end > core_start:
                peak = measure_peak(window, background, box)
                findings.append(Finding(box, peak, sources, (window.start, window.end)))
    return findings


def assemble_bursts(findings: Sequence[Finding], receiver: Receiver, firm: float) -> list[Burst]:
    """`firm` is the detector's default threshold."""
    return [_burst(pieces, receiver) for pieces in group_findings(findings, firm)]


def group_findings(findings: Sequence[Finding], firm: float) -> list[list[Finding]]:
    """Joins one receiver's findings across windows, but never across a gap in the data."""
    stretches: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda finding: finding.window):
        if not stretches or finding.window[0] >= stretches[-1][-1].window[1]:
            stretches.append([])
        stretches[-1].append(finding)
    return [
        [stretch[index] for index in group]
        for stretch in stretches
        for group in group_pieces([finding.box for finding in stretch], firm)
    ]


def _burst(pieces: list[Finding], receiver: Receiver) -> Burst:
    box, peak = hull(piece.box for piece in pieces), max(piece.peak for piece in pieces)
    sources = sorted({source for piece in pieces for source in piece.sources}, key=lambda source: source.start)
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
    )
