"""Matches detections to labels by COCO's rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, area, intersection, iou
from burstwatch.detection.voting import MAX_BOXES
from burstwatch.evaluation.frames import Frame

MISSED, EXCUSED = -1, -2


class Matches(NamedTuple):
    """All detections of some frames, best first.

    Attributes:
        partners: (IoU thresholds, detections): the label of the matched truth, MISSED or EXCUSED.
        truths: (frames, labels): how many there are to find.
    """

    frames: np.ndarray
    scores: np.ndarray
    labels: np.ndarray
    partners: np.ndarray
    truths: np.ndarray


def pair_up(frame: Frame, least_ious: Sequence[float], by_type: bool = True) -> np.ndarray:
    """For each threshold and detection, the index of its truth, MISSED or EXCUSED. Detections must be best first.

    Each takes the free truth it overlaps most. One left over is excused if that share of it lies in a doubtful region.
    """
    found, least = frame.found, np.array(least_ious)[:, None]
    overlap = iou(found.corners[:, None], frame.truth.corners)
    overlap *= (found.labels[:, None] == frame.truth.labels) | (not by_type)
    doubted = intersection(found.corners[:, None], frame.doubtful).max(axis=1, initial=0)
    pairs = np.where(doubted >= least * np.maximum(area(found.corners), 1e-12), EXCUSED, MISSED)
    for row, threshold in zip(pairs, least_ious, strict=True):
        free = np.ones(overlap.shape[1])
        for index in np.flatnonzero((overlap >= threshold).any(axis=1)):
            best = (overlap[index] * free).argmax()
            if overlap[index, best] * free[best] >= threshold:
                row[index], free[best] = best, 0
    return pairs


def match_frames(frames: Sequence[Frame], least_ious: Sequence[float], by_type: bool = True) -> Matches:
    parts = []
    for number, frame in enumerate(frames):
        found = frame.found.best_first().select(slice(MAX_BOXES))
        pairs = pair_up(frame._replace(found=found), least_ious, by_type)
        partners = np.append(frame.truth.labels, [EXCUSED, MISSED])[pairs]
        parts.append((np.full(len(found.scores), number), found.scores, found.labels, partners))
    numbers, scores, labels, partners = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    order = np.argsort(-scores, kind="stable")
    truths = np.array([np.bincount(frame.truth.labels, minlength=len(BURST_TYPES)) for frame in frames])
    return Matches(numbers[order], scores[order], labels[order], partners[:, order], truths)
