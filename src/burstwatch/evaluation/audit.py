"""Finds the labels that a model confidently disputes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, area, intersection, iou
from burstwatch.evaluation.frames import Frame

SAME_BURST_IOU = 0.4
# Below this score on everything that touches a label, the model sees nothing there.
NOTHING_SEEN = 0.05


class Dispute(NamedTuple):
    """Corners are in the dataset's own units: pixels, or seconds and MHz."""

    file: str
    problem: str
    labelled: str
    found: str
    confidence: float
    x0: float
    y0: float
    x1: float
    y1: float


def audit(frames: Iterable[Frame], min_score: float) -> list[Dispute]:
    """The most confident first."""
    return sorted((d for frame in frames for d in _disputes(frame, min_score)), key=lambda d: -d.confidence)


def _disputes(frame: Frame, min_score: float) -> Iterator[Dispute]:
    def dispute(
        problem: str, labelled: int | None, found: int | None, confidence: float, corners: np.ndarray
    ) -> Dispute:
        x0, y0, x1, y1 = corners if frame.entry.size else np.where([0, 1, 0, 1], np.exp(corners.clip(max=20)), corners)
        truth, guess = ("" if label is None else BURST_TYPES[label] for label in (labelled, found))
        numbers = (round(float(value), 3) for value in (confidence, x0, y0, x1, y1))
        return Dispute(str(frame.entry.path), problem, truth, guess, *numbers)

    found, known = frame.found, np.vstack([frame.truth.corners, frame.doubtful])
    for corners, score, label in zip(*found.best_first(min_score), strict=True):
        if not (intersection(known, corners) > 0.2 * np.minimum(area(known), area(corners))).any():
            yield dispute("no label", None, label, score, corners)
    for corners, _, label in zip(*frame.truth, strict=True):
        seen = found.scores[intersection(found.corners, corners) > 0].max(initial=0)
        rivals = found.select(iou(found.corners, corners) >= SAME_BURST_IOU).best_first(min_score)
        if seen < NOTHING_SEEN:
            yield dispute("nothing there", label, None, 1 - seen, corners)
        elif len(rivals.labels) and label not in rivals.labels:
            yield dispute("another type", label, rivals.labels[0], rivals.scores[0], corners)
