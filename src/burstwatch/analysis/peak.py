"""The brightest moment of a burst."""

import math
from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import Box
from burstwatch.detection.background import Background, excess
from burstwatch.detection.strip import Strip

# A peak must hold over this many neighbouring channels, which a transmitter's one or two do not.
CHANNELS = 5


class Peak(NamedTuple):
    db: float
    seconds: float
    frequency: float


def measure_peak(window: Strip, background: Background, box: Box) -> Peak:
    """The highest one-second excess over the background in the box, after a running median over five channels."""
    usable = np.flatnonzero(background.usable)
    top, bottom = np.searchsorted(-window.frequencies[usable], [-box.high, -box.low])
    top = min(top, len(usable) - CHANNELS)
    rows = usable[top : max(bottom + 1, top + CHANNELS)]
    part = window.between(math.floor(box.start), math.ceil(box.end))
    smooth = _median_of_five(excess(part.db[rows], background.select(rows)))
    row, column = np.unravel_index(smooth.argmax(), smooth.shape)
    seconds = min(max(part.start + int(column) + 0.5, box.start), box.end)
    frequency = min(max(float(window.frequencies[rows[row + CHANNELS // 2]]), box.low), box.high)
    return Peak(float(smooth[row, column]), seconds, frequency)


def _median_of_five(values: np.ndarray) -> np.ndarray:
    """Down the rows, by a sorting network: a few passes, where `np.median` would partition every window."""
    low, high = np.minimum(values[:-1], values[1:]), np.maximum(values[:-1], values[1:])
    a, b = np.maximum(low[:-3], low[2:-1]), np.minimum(high[:-3], high[2:-1])
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), values[4:]))
