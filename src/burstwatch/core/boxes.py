"""Rectangles on a spectrogram: in physical units, and as arrays of pixel corners."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

BURST_TYPES = ("I", "II", "III", "IIIs", "IV", "V")
# Single Type IIIs, their groups and Type V grade into each other, so they compete for the same emission.
FAMILY = {"I": "I", "II": "II", "III": "III", "IIIs": "III", "IV": "IV", "V": "III"}


class Box(NamedTuple):
    """A label or a detection, in seconds since 1970 and MHz. A label that is not `sure` is neither true nor false."""

    type: str
    start: float
    end: float
    low: float
    high: float
    score: float = 1.0
    sure: bool = True


def hull(boxes: Iterable[Box]) -> Box:
    """The smallest box round all of them, with the type and score of the best."""
    boxes = list(boxes)
    return max(boxes, key=lambda box: box.score)._replace(
        start=min(box.start for box in boxes),
        end=max(box.end for box in boxes),
        low=min(box.low for box in boxes),
        high=max(box.high for box in boxes),
    )


def area(corners: np.ndarray) -> np.ndarray:
    """Of boxes (..., 4) given as x0, y0, x1, y1."""
    return (corners[..., 2] - corners[..., 0]) * (corners[..., 3] - corners[..., 1])


def intersection(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that boxes (..., 4) share; broadcasts."""
    sides = np.maximum(np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2]), 0)
    return sides[..., 0] * sides[..., 1]
