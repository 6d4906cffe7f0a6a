"""Tells a Type III from a group by counting its beams, which lie too close for the network's cells."""

import math

import numpy as np

from burstwatch.core.boxes import Box
from burstwatch.detection.background import Background, excess
from burstwatch.detection.strip import Strip

# A beam rises and falls by this share of the light curve's range, and by this many times one channel's noise.
BEAM_SHARE, BEAM_NOISES = 0.1, 0.5
MARGIN_S = 3
# In a longer box, beams may have run together.
LONGEST_BEAM_S = 60


def typed_by_beams(window: Strip, background: Background, box: Box) -> Box:
    """Three beams make a group, and one is none. With two, a third may be too faint to count, and the type stands."""
    rows = np.flatnonzero(background.usable & window.in_band(box.low, box.high))
    if box.type not in ("III", "IIIs") or not len(rows):
        return box
    part = window.between(math.floor(box.start) - MARGIN_S, math.ceil(box.end) + MARGIN_S)
    weights = background.unrest[rows] ** -2
    weights /= weights.sum()
    curve = weights @ excess(part.db[rows], background.select(rows))
    beams = _peaks(curve.tolist(), max(BEAM_SHARE * np.ptp(curve), BEAM_NOISES * weights @ background.noise[rows]))
    if beams >= 3:
        return box._replace(type="IIIs")
    return box._replace(type="III") if beams == 1 and box.end - box.start <= LONGEST_BEAM_S else box


def _peaks(curve: list[float], height: float) -> int:
    """How often it rises by `height` and then falls by as much."""
    turns, extreme = 0, curve[0]
    for value in curve:
        change = extreme - value if turns % 2 else value - extreme
        if change >= height:
            turns += 1
        if not 0 < change < height:
            extreme = value
    return turns // 2
