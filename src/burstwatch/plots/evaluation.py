"""Precision-recall curves and the confusion matrix."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure


def draw_precision_recall(curves: Mapping[str, Sequence[float]]) -> Figure:
    """Each type's precision at even steps of recall."""
    figure = Figure((5.5, 4.5), 160, layout="constrained")
    axes = figure.add_subplot(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02), title="At IoU 0.5")
    for kind, precision in curves.items():
        axes.step(np.linspace(0, 1, len(precision)), precision, label=f"{kind}, AP {np.mean(precision):.2f}")
    axes.grid(alpha=0.3)
    if curves:
        axes.legend(loc="lower left")
    return figure


def draw_confusion(types: Sequence[str], true_by_found: Sequence[Sequence[int]]) -> Figure:
    """Shaded by each row's share."""
    figure, counts = Figure((5, 4.5), 160, layout="constrained"), np.array(true_by_found)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    axes = figure.add_subplot(xlabel="Found as", ylabel="Labelled as")
    axes.imshow(shares, "Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(types)), types)
    axes.set_yticks(range(len(types)), types)
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center", color="w" if shares[row, column] > 0.6 else "k")
    return figure
