"""Figures from matches. `weights` counts each frame any number of times, for the bootstrap."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.evaluation.matching import EXCUSED, MISSED, Matches

RECALL_STEPS = np.linspace(0, 1, 101)
BOOTSTRAP_ROUNDS = 500
# The threshold when there is no hit to choose one by.
UNTUNED_SCORE = 0.3


class Curve(NamedTuple):
    """After each detection, from the best down."""

    scores: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    @property
    def f1(self) -> np.ndarray:
        return 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)

    def envelope(self) -> np.ndarray:
        """The best precision at each of RECALL_STEPS or beyond. Its mean is COCO's average precision."""
        best = np.maximum.accumulate(np.append(self.precision, 0)[::-1])[::-1]
        return best[np.searchsorted(self.recall, RECALL_STEPS)]

    def at(self, min_score: float) -> tuple[float, float, float]:
        """Precision, recall and F1 of the detections that reach the score."""
        last = np.count_nonzero(self.scores >= min_score) - 1
        return (0, 0, 0) if last < 0 else (float(self.precision[last]), float(self.recall[last]), float(self.f1[last]))


def curve(matches: Matches, row: int = 0, label: int | None = None, weights: np.ndarray | None = None) -> Curve:
    """At the `row`-th IoU threshold, for one label or for all together."""
    weights = np.ones(len(matches.truths)) if weights is None else weights
    counted = (matches.partners[row] != EXCUSED) & ((matches.labels == label) | (label is None))
    each = weights[matches.frames[counted]]
    hits, truths = np.cumsum(each * (matches.partners[row, counted] != MISSED)), weights @ matches.truths
    total = truths.sum() if label is None else truths[label]
    return Curve(matches.scores[counted], hits / np.maximum(np.cumsum(each), 1e-12), hits / max(total, 1e-12))


def curves_by_type(matches: Matches, row: int = 0, weights: np.ndarray | None = None) -> dict[str, Curve]:
    """For the types that there are to find."""
    truths = matches.truths.sum(axis=0) if weights is None else weights @ matches.truths
    return {BURST_TYPES[label]: curve(matches, row, label, weights) for label in np.flatnonzero(truths).tolist()}


def mean_average_precision(matches: Matches, row: int = 0, weights: np.ndarray | None = None) -> float:
    return mean([one.envelope().mean() for one in curves_by_type(matches, row, weights).values()])


def best_threshold(matches: Matches, row: int = 0) -> tuple[float, float]:
    """The least score that gives the highest F1, half-way to the next lower one, and that F1."""
    overall = curve(matches, row)
    if not overall.f1.any():
        return UNTUNED_SCORE, 0.0
    below = np.append(overall.scores[1:], 0.9 * overall.scores[-1])
    best = int((overall.f1 * (overall.scores > below)).argmax())  # a threshold cannot part equal scores
    return float(overall.scores[best] + below[best]) / 2, float(overall.f1[best])


def confusion(matches: Matches, min_score: float) -> np.ndarray:
    """From matches across types: rows are the true type and columns the found one. The last of each is "none"."""
    counted = (matches.scores >= min_score) & (matches.partners[0] != EXCUSED)
    table = np.zeros((len(BURST_TYPES) + 1,) * 2, int)
    np.add.at(table, (matches.partners[0, counted], matches.labels[counted]), 1)
    table[:-1, -1] = matches.truths.sum(axis=0) - table[:-1].sum(axis=1)
    return table


def bootstrap(days: Sequence[str], figure: Callable[[np.ndarray], float]) -> tuple[float, float]:
    """The 95% interval of a figure when whole days are drawn again, since one day's frames are far from independent."""
    names, day_of = np.unique(days, return_inverse=True)
    draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), BOOTSTRAP_ROUNDS)
    low, high = np.percentile([figure(draw[day_of]) for draw in draws], [2.5, 97.5]).tolist()
    return low, high


def mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else 0.0
