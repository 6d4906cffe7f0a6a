"""Rectangles on a spectrogram: in physical units, and as arrays of pixel corners."""

from collections.abc import Iterable
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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


def shared_time(a: Box, b: Box) -> float:
    """Seconds; negative by the length of the gap if there is one."""
    return min(a.end, b.end) - max(a.start, b.start)


def area(corners: np.ndarray) -> np.ndarray:
    """Of boxes (..., 4) given as x0, y0, x1, y1."""
    return (corners[..., 2] - corners[..., 0]) * (corners[..., 3] - corners[..., 1])


def intersection(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that boxes (..., 4) share; broadcasts."""
    width, height = (np.minimum(a[..., i + 2], b[..., i + 2]) - np.maximum(a[..., i], b[..., i]) for i in (0, 1))
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union of boxes (..., 4); broadcasts."""
    shared = intersection(a, b)
    return shared / np.maximum(area(a) + area(b) - shared, 1e-12)


class Detections(NamedTuple):
    """Corners (n, 4) with a score each, and a label that indexes BURST_TYPES."""

    corners: np.ndarray
    scores: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, rows: Iterable[tuple[ArrayLike, float, int]]) -> "Detections":
        corners, scores, labels = list(zip(*rows, strict=True)) or ((), (), ())
        return cls(np.array(corners, float).reshape(-1, 4), np.array(scores, float), np.array(labels, int))

    @classmethod
    def of_boxes(cls, boxes: Iterable[Box]) -> "Detections":
        """In seconds and log MHz, where overlaps are judged."""
        return cls.of(((b.start, log(b.low), b.end, log(b.high)), b.score, BURST_TYPES.index(b.type)) for b in boxes)

    def to_boxes(self) -> list[Box]:
        rows = zip(self.corners.tolist(), self.scores.tolist(), self.labels.tolist(), strict=True)
        return [Box(BURST_TYPES[label], x0, x1, exp(y0), exp(y1), score) for (x0, y0, x1, y1), score, label in rows]

    def select(self, which: np.ndarray | slice | list[int]) -> "Detections":
        return Detections(self.corners[which], self.scores[which], self.labels[which])

    def best_first(self, min_score: float = 0) -> "Detections":
        return self.select(self.ranking(min_score))

    def ranking(self, min_score: float) -> np.ndarray:
        """The indices of those that reach a score, best first."""
        kept = np.flatnonzero(self.scores >= min_score)
        return kept[np.argsort(-self.scores[kept], kind="stable")]
