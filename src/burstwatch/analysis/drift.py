"""How fast a burst moves in frequency."""

import math

import numpy as np

from burstwatch.analysis.peak import Peak
from burstwatch.analysis.shock.lanes import lane_slope
from burstwatch.core.boxes import FAMILY, Box
from burstwatch.detection.background import Background, excess
from burstwatch.detection.strip import Strip

SLICES, MIN_SLICE_CHANNELS = 6, 2
AROUND_PEAK_S, MAX_LAG_S = 25, 5
MIN_CORRELATION = 0.6
# A shorter delay across the whole band is less than one-second means can time.
MIN_DELAY_S = 0.4


def measure_drift(window: Strip, background: Background, box: Box, peak: Peak) -> float | None:
    """MHz/s in the middle of the burst, for Type II and the Type III family. None if it cannot be measured."""
    if box.type == "II":
        return lane_slope(window, background, box)
    return _beam_drift(window, background, box, peak) if FAMILY[box.type] == "III" else None


def _beam_drift(window: Strip, background: Background, box: Box, peak: Peak) -> float | None:
    """From the lags between the light curves of neighbouring slices of the band, round the brightest beam."""
    rows = np.flatnonzero(background.usable & window.in_band(box.low, box.high))
    start, end = max(box.start - 3, peak.seconds - AROUND_PEAK_S), min(box.end + 3, peak.seconds + AROUND_PEAK_S)
    part = window.between(math.floor(start), math.ceil(end))
    if len(rows) < SLICES * MIN_SLICE_CHANNELS or part.db.shape[1] <= MAX_LAG_S + 2:
        return None
    weights = np.zeros((SLICES, len(rows)), np.float32)
    weights[np.arange(len(rows)) * SLICES // len(rows), np.arange(len(rows))] = background.unrest[rows] ** -2
    weights /= weights.sum(axis=1, keepdims=True)
    frequencies, curves = weights @ window.frequencies[rows], weights @ excess(part.db[rows], background.select(rows))
    # Only the upper part of each curve counts: tails last longer at low frequencies, and are not drift.
    curves = np.maximum(curves - (0.6 * curves.min(axis=1) + 0.4 * curves.max(axis=1))[:, None], 0)
    curves /= np.linalg.norm(curves, axis=1, keepdims=True) + 1e-9

    delay = width = 0.0
    for upper in range(SLICES - 1):
        match = np.correlate(np.pad(curves[upper + 1], MAX_LAG_S), curves[upper])
        best = int(match.argmax())
        if match[best] >= MIN_CORRELATION and 0 < best < 2 * MAX_LAG_S:
            before, top, after = match[best - 1 : best + 2].tolist()
            delay += best - MAX_LAG_S + 0.5 * (after - before) / (2 * top - before - after + 1e-9)
            width += frequencies[upper] - frequencies[upper + 1]
    enough = width > 0.3 * (frequencies[0] - frequencies[-1]) and abs(delay) >= MIN_DELAY_S
    return -float(width) / delay if enough else None
