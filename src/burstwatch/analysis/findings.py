"""Searches strips, and keeps of each window what later steps need: its measured boxes, and how the receiver was."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from burstwatch.analysis.continua import Profile, measure_profile
from burstwatch.analysis.drift import measure_drift
from burstwatch.analysis.peak import Peak, measure_peak
from burstwatch.core.boxes import Box
from burstwatch.core.spectrogram import Receiver, Source
from burstwatch.detection.background import Background, estimate_background
from burstwatch.detection.detector import Detector, is_searchable
from burstwatch.detection.strip import Strip
from burstwatch.detection.windows import cut_windows

# A channel is noisy if it changes this many times more than the receiver's median one.
NOISY = 4.0


class Finding(NamedTuple):
    """A burst, or a piece of one, as one window saw it. `drift` is in MHz/s."""

    box: Box
    peak: Peak
    drift: float | None = None


class Searched(NamedTuple):
    """A window that was searched, from `start` to `end`. The cores of a receiver's windows tile its time."""

    receiver: Receiver
    core_start: int
    core_end: int
    start: int
    end: int
    sources: tuple[Source, ...]
    findings: list[Finding]
    profile: Profile
    channels: int
    masked_channels: int
    noisy_channels: int


def measure(window: Strip, background: Background, box: Box) -> Finding:
    peak = measure_peak(window, background, box)
    return Finding(box, peak, measure_drift(window, background, box, peak))


def search_strips(
    strips: Iterable[Strip], detector: Detector, min_score: float, start: float = -math.inf, end: float = math.inf
) -> list[Searched]:
    """Searches the windows whose cores start in [start, end)."""
    searched = []
    for window, core_start, core_end in (window for strip in strips for window in cut_windows(strip)):
        if not start <= core_start < end:
            continue
        background = estimate_background(window.db)
        if not is_searchable(window, background):
            continue
        boxes = detector.find(window, background, min_score)
        findings = [measure(window, background, box) for box in boxes if box.start < core_end and box.end > core_start]
        unrest = np.sort(background.unrest[background.usable])
        searched.append(
            Searched(
                *(window.receiver, core_start, core_end, window.start, window.end),
                sources=tuple(s for s in window.sources if s.start < window.end and s.end > window.start),
                findings=findings,
                profile=measure_profile(window.between(core_start, core_end)),
                channels=len(window.db),
                masked_channels=len(window.db) - len(unrest),
                noisy_channels=int((unrest > NOISY * unrest[len(unrest) // 2]).sum()),
            )
        )
    return searched
