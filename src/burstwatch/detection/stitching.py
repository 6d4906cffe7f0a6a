"""Decides which boxes, from one window or from neighbouring ones, are pieces of the same burst."""

import math
from collections.abc import Sequence

from burstwatch.core.boxes import FAMILY, Box

# A Type II fades and returns, and a Type IV swells and ebbs: pieces this close in time are one burst.
MAX_LULL_S = {"II": 45.0, "IV": 120.0, "I": 120.0}
# Harmonic lanes lie a factor of two apart, which leaves at most this much log MHz between their boxes.
MAX_BAND_GAP = {"II": 0.45}
SHARED_TIME = 0.5


def group_pieces(boxes: Sequence[Box]) -> list[list[int]]:
    """The indices of each burst's boxes, for one receiver."""
    group_of: dict[int, list[int]] = {}
    recent: list[int] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index].start):
        box = boxes[index]
        recent = [other for other in recent if boxes[other].end + max(MAX_LULL_S.values()) > box.start]
        group_of[index] = [index]
        for other in recent:
            kept, merged = group_of[other], group_of[index]
            if kept is not merged and _same_burst(boxes[other], box):
                kept += merged
                group_of.update(dict.fromkeys(merged, kept))
        recent.append(index)
    return [group for index, group in group_of.items() if group[0] == index]


def _same_burst(a: Box, b: Box) -> bool:
    family = FAMILY[a.type]
    if family != FAMILY[b.type]:
        return False
    shared = min(a.end, b.end) - max(a.start, b.start)
    band_gap = math.log(max(a.low, b.low) / min(a.high, b.high))
    if shared > SHARED_TIME * min(a.end - a.start, b.end - b.start):
        return band_gap < MAX_BAND_GAP.get(family, 0.1)
    return family in MAX_LULL_S and -shared < MAX_LULL_S[family] and band_gap < 0
