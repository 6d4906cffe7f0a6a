"""Fuses the boxes of several models, by the three methods of Tassan-Din et al. 2026 (section 6)."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, PositiveFloat

from burstwatch.core.boxes import Detections, iou

Method = Literal["hard", "soft", "wbf"]


class Fusion(BaseModel):
    """A method with its thresholds.

    Attributes:
        member_score: the least score for a member's box to take part.
        cluster_iou: boxes that overlap by more than this are one object.
        min_score: the default threshold on the fused score. In hard voting, that is the share of members agreeing.
        weights: of each member, for weighted box fusion. Empty for equal weights.
    """

    method: Method = "wbf"
    member_score: float = Field(0.05, ge=0, le=1)
    cluster_iou: float = Field(0.4, ge=0, le=1)
    min_score: float = Field(0.35, ge=0, le=1)
    weights: tuple[PositiveFloat, ...] = ()

    def fuse(self, members: Sequence[Detections]) -> Detections:
        """Best first, and not yet cut at `min_score`."""
        members = [member.best_first(self.member_score) for member in members]
        owners = np.repeat(np.arange(len(members)), [len(member.scores) for member in members])
        pooled = Detections(*map(np.concatenate, zip(*members, strict=True)))
        if self.method == "wbf":
            return self._weighted(pooled, owners, np.array(self.weights or [1.0] * len(members))).best_first()
        return self._voted(pooled, owners, len(members)).best_first()

    def _voted(self, pooled: Detections, owners: np.ndarray, voters: int) -> Detections:
        """Clusters form round the best free box, across classes. Each member has one vote for a class in a cluster."""
        free, fused = np.ones(len(owners), bool), []
        for leader in np.argsort(-pooled.scores, kind="stable"):
            if not free[leader]:
                continue
            near = free & (iou(pooled.corners, pooled.corners[leader]) > self.cluster_iou)
            near[leader], free = True, free & ~near
            corners, scores, labels = pooled.select(near)
            ballots = np.zeros((labels.max() + 1, voters))
            np.maximum.at(ballots, (labels, owners[near]), scores)
            votes = np.count_nonzero(ballots, axis=1)
            confidence = ballots.sum(axis=1) / np.maximum(votes, 1)
            if self.method == "hard":
                label = int(np.lexsort((confidence, votes))[-1])
                fused.append((np.median(corners[labels == label], axis=0), votes[label] / voters, label))
            else:
                fused.append((corners.mean(axis=0), confidence.max(), int(confidence.argmax())))
        return Detections.of(fused)

    def _weighted(self, pooled: Detections, owners: np.ndarray, weights: np.ndarray) -> Detections:
        """Solovyev et al. 2021: within a class, each box joins the running weighted mean that it overlaps most."""
        strengths = pooled.scores * weights[owners]
        sums, totals, counts = np.zeros((len(owners), 4)), np.zeros(len(owners)), np.zeros(len(owners))
        labels, used = np.full(len(owners), -1), 0
        for index in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]:
            corners, label = pooled.corners[index], pooled.labels[index]
            overlaps = iou(sums[:used] / totals[:used, None], corners) * (labels[:used] == label)
            cluster = int(overlaps.argmax()) if used and overlaps.max() > self.cluster_iou else used
            used = max(used, cluster + 1)
            sums[cluster] += strengths[index] * corners
            totals[cluster] += strengths[index]
            counts[cluster] += 1
            labels[cluster] = label
        sums, totals, counts = sums[:used], totals[:used], counts[:used]
        scores = totals / counts * np.minimum(counts, len(weights)) / weights.sum()
        return Detections(sums / totals[:, None], scores.clip(max=1), labels[:used])


def rank_weights(merits: Sequence[float]) -> tuple[float, ...]:
    """The square root of each member's rank, the worst being 1 (section 6.4)."""
    return tuple(np.sqrt(np.argsort(np.argsort(merits, kind="stable")) + 1).round(4).tolist())
