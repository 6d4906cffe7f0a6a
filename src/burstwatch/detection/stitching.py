"""Decides which boxes, from one window or from neighbouring ones, are pieces of the same burst."""

import math
from collections.abc import Iterator, Sequence

from burstwatch.core.boxes import FAMILY, Box, hull, shared_time

# A Type II fades and returns, and a Type IV swells and ebbs: pieces this close in time are one burst.
# So are groups that overlap by more than the uncertainty of their edges.
MAX_LULL_S = {"II": 45.0, "IV": 120.0, "I": 120.0, "IIIs": -30.0}
# Harmonic lanes lie a factor of two apart, which leaves at most this much log MHz between their boxes.
MAX_BAND_GAP = {"II": 0.45}
SHARED_TIME = 0.5


def stitch(boxes: Sequence[Box], firm: float) -> list[Box]:
    """One box for each burst."""
    return [hull(boxes[index] for index in group) for group in group_pieces(boxes, firm)]


def group_pieces(boxes: Sequence[Box], firm: float) -> list[list[int]]:
    """The indices of each burst's boxes, for one receiver.

    Boxes that score under `firm` join only others within a factor of two, and go if they lie in a better burst. So a
    lower threshold adds rows, and never stretches the confident ones.
    """
    tiers = [max(0, math.ceil(math.log2(max(firm, 1e-9) / max(box.score, 1e-9)))) for box in boxes]
    group_of = {index: [index] for index in range(len(boxes))}
    covered = set()
    for a, b in _neighbours(boxes):
        if not _same_burst(boxes[a], boxes[b]):
            continue
        if tiers[a] != tiers[b]:
            weak = a if tiers[a] > tiers[b] else b
            if shared_time(boxes[a], boxes[b]) > SHARED_TIME * (boxes[weak].end - boxes[weak].start):
                covered.add(weak)
        elif (kept := group_of[a]) is not (merged := group_of[b]):
            kept += merged
            group_of.update(dict.fromkeys(merged, kept))
    groups = (
        [member for member in group if member not in covered] for index, group in group_of.items() if group[0] == index
    )
    return list(filter(None, groups))


def _neighbours(boxes: Sequence[Box]) -> Iterator[tuple[int, int]]:
    """The pairs that are close enough in time to matter."""
    recent: list[int] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index].start):
        recent = [other for other in recent if boxes[other].end + max(MAX_LULL_S.values()) > boxes[index].start]
        yield from ((other, index) for other in recent)
        recent.append(index)


def _same_burst(a: Box, b: Box) -> bool:
    family = FAMILY[a.type]
    if family != FAMILY[b.type]:
        return False
    shared = shared_time(a, b)
    band_gap = math.log(max(a.low, b.low) / min(a.high, b.high))
    if shared > SHARED_TIME * min(a.end - a.start, b.end - b.start):
        return band_gap < MAX_BAND_GAP.get(family, 0.1)
    return a.type == b.type and -shared < MAX_LULL_S.get(a.type, -math.inf) and band_gap < 0
