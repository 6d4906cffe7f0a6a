"""From one model's many overlapping candidates to a few boxes."""

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, FAMILY, Detections, area, intersection, iou

MAX_BOXES = 100
FAMILY_OF_LABEL = np.array([BURST_TYPES.index(FAMILY[kind]) for kind in BURST_TYPES])
# Candidates down to this share of the leader's score help to place its box.
VOTER_SHARE = 0.5
# Unsure cells lie at and beyond the edge, and would stretch the box, so a vote counts by this power of its score.
PLACING_POWER = 6
AGREEMENT_IOU = 0.3
CONTAINED = 0.6
# A clearly weaker candidate that overlaps a box this much is its fringe, and would only draw the burst out.
FRINGE_SHARE, FRINGE_CONTAINED = 0.85, 0.25
# Boxes of two families that overlap this much are two guesses at one burst.
SAME_EMISSION_IOU = 0.55
# A box is scored by its best few votes, so that one stray cell cannot raise an alarm.
QUORUM = 3


def vote(candidates: Detections, precision: np.ndarray, min_score: float) -> Detections:
    """Fuses candidates of a family that agree. `precision` (n, 4) is how far to believe each about each side."""
    if candidates.scores.max(initial=0) < min_score:
        return Detections.of([])
    voters = candidates.ranking(VOTER_SHARE * min_score)
    (corners, scores, labels), weights = candidates.select(voters), precision[voters]
    weights = weights * scores[:, None].astype(float) ** PLACING_POWER + 1e-300
    areas, family, free = area(corners), FAMILY_OF_LABEL[labels], _upright(corners)
    fused: list[tuple[np.ndarray, float, int]] = []
    while free.any() and scores[leader := int(free.argmax())] >= min_score and len(fused) < MAX_BOXES:
        rivals = free & (family == family[leader])
        agree = rivals & (scores >= VOTER_SHARE * scores[leader]) & (iou(corners, corners[leader]) > AGREEMENT_IOU)
        agree[leader] = True
        box = (weights[agree] * corners[agree]).sum(axis=0) / weights[agree].sum(axis=0)
        claimed = np.where(scores < FRINGE_SHARE * scores[leader], FRINGE_CONTAINED, CONTAINED)
        free &= ~(agree | rivals & (intersection(corners, box) > claimed * areas))
        fused.append((box, scores[agree][:QUORUM].mean(), int(np.bincount(labels[agree], scores[agree] ** 2).argmax())))
    return suppress(Detections.of(fused), min_score, SAME_EMISSION_IOU, across_types=True)


def suppress(candidates: Detections, min_score: float, max_iou: float, across_types: bool = False) -> Detections:
    """Non-maximum suppression: drops each box that overlaps a better one by more than `max_iou`."""
    ranked = candidates.best_first(min_score)
    corners, _, labels = ranked
    beats = (iou(corners[:, None], corners) > max_iou) & ((labels[:, None] == labels) | across_types)
    free, kept = _upright(corners), list[int]()
    for index in range(len(corners)):
        if free[index]:
            kept.append(index)
            free &= ~beats[index]
    return ranked.select(kept[:MAX_BOXES])


def _upright(corners: np.ndarray) -> np.ndarray:
    return (corners[:, 2] > corners[:, 0]) & (corners[:, 3] > corners[:, 1])
