"""Chooses thresholds, for one model or for an ensemble, by F1 on entries that nothing was trained on."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from burstwatch.detection.fusion import Fusion, Method, rank_weights
from burstwatch.evaluation.frames import Frame
from burstwatch.evaluation.matching import match_frames
from burstwatch.evaluation.metrics import best_threshold

# The paper's grid of 0.2 to 0.9, and lower member scores for models that are less confident than its own.
MEMBER_SCORES = 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9
CLUSTER_IOUS = 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9


class Tuned(NamedTuple):
    fusion: Fusion
    f1: float


def tune_threshold(frames: Sequence[Frame], iou: float = 0.5) -> tuple[float, float]:
    """The least score, and the F1 it gives."""
    return best_threshold(match_frames(frames, [iou]))


def tune_fusion(
    members: Sequence[Sequence[Frame]],
    method: Method,
    iou: float = 0.5,
    advance: Callable[[int], None] = lambda _: None,
) -> Tuned:
    """`members` are each model's frames of the same entries. Weighted fusion ranks the members by their own F1."""
    weights = rank_weights([tune_threshold(frames, iou)[1] for frames in members]) if method == "wbf" else ()
    trials = []
    for member_score, cluster_iou in product(MEMBER_SCORES, CLUSTER_IOUS):
        fusion = Fusion(method=method, member_score=member_score, cluster_iou=cluster_iou, weights=weights)
        fused = [
            same[0]._replace(found=fusion.fuse([frame.found for frame in same])) for same in zip(*members, strict=True)
        ]
        min_score, f1 = tune_threshold(fused, iou)
        trials.append(Tuned(fusion.model_copy(update={"min_score": round(min_score, 4)}), f1))
        advance(1)
    return max(trials, key=lambda trial: trial.f1)
