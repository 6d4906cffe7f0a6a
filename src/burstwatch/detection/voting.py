"""From a model's many overlapping candidates to a few boxes."""

from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import area, intersection

# Candidates this much weaker than the threshold still help to place a box.
VOTER_SHARE = 0.5
AGREEMENT_IOU = 0.3
CONTAINED = 0.6
# Boxes of two families that overlap this much are two guesses at one burst.
SAME_EMISSION_IOU = 0.55
# A box is scored by its best few votes, so that one stray cell cannot raise an alarm.
QUORUM = 3


class Candidates(NamedTuple):
    """Corners (n, 4) in view pixels, with a score and a label each."""

    corners: np.ndarray
    scores: np.ndarray
    labels: np.ndarray


def _iou(a: np.ndarray, b: np.ndarray) -> float:
    shared = intersection(a, b)
    return float(shared / (area(a) + area(b) - shared))


def vote(candidates: Candidates, families: np.ndarray, min_score: float) -> Candidates:
    """Fuses candidates of a family that agree, strongest first. `families` gives a family's number for each label."""
    voters = np.flatnonzero(candidates.scores >= VOTER_SHARE * min_score)
    voters = voters[np.argsort(-candidates.scores[voters], kind="stable")]
    corners, scores, labels = (array[voters] for array in candidates)
    areas, family = area(corners), families[labels]
    free = (corners[:, 2] > corners[:, 0]) & (corners[:, 3] > corners[:, 1])
    fused = []
    for leader in np.flatnonzero(scores >= min_score):
        if not free[leader]:
            continue
        rivals = free & (family == family[leader])
        shared = intersection(corners, corners[leader])
        agree = rivals & (shared > AGREEMENT_IOU * (areas + areas[leader] - shared))
        weights = scores[agree] ** 2
        box = weights @ corners[agree] / weights.sum()
        free &= ~(agree | rivals & (intersection(corners, box) > CONTAINED * areas))
        score = scores[agree][:QUORUM].mean()
        if score >= min_score:
            fused.append((box, score, np.bincount(labels[agree], weights).argmax()))
    fused = [
        one
        for one in fused
        if not any(other[1] > one[1] and _iou(one[0], other[0]) > SAME_EMISSION_IOU for other in fused)
    ]
    if not fused:
        return Candidates(corners[:0], scores[:0], labels[:0])
    return Candidates(*map(np.array, zip(*fused, strict=True)))
