"""Cuts a strip into overlapping windows.

Cuts lie on a fixed UTC grid, so a window is the same whichever files and whichever worker it comes from.
"""

from itertools import pairwise
from typing import NamedTuple

from burstwatch.detection.strip import Strip

GRID_S = 1800
MARGIN_S = 240
# No cut this near an end: a lone file, or two, stay whole.
MIN_CORE_S = 960
LONGEST_CORE_S = GRID_S + 2 * MIN_CORE_S
# The data that decides the windows whose cores start between two grid lines reaches this far before and after them.
REACH_BEFORE_S = MIN_CORE_S + 30
REACH_AFTER_S = GRID_S + MIN_CORE_S + 30


class Window(NamedTuple):
    """Cores tile the strip. A window answers for the bursts that touch its core, and sees a margin beyond it."""

    strip: Strip
    core_start: int
    core_end: int


def cut_windows(strip: Strip) -> list[Window]:
    first = -(-(strip.start + MIN_CORE_S) // GRID_S) * GRID_S
    cuts = [strip.start, *range(first, strip.end - MIN_CORE_S + 1, GRID_S), strip.end]
    return [Window(strip.between(start - MARGIN_S, end + MARGIN_S), start, end) for start, end in pairwise(cuts)]
