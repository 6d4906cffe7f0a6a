"""How often a burst of each score is real on `val`.

    python benchmarks/calibration.py DATA PLOT [MODEL]

A detection is real if half of it lies in a labelled burst of any type, or it overlaps one at IoU 0.1. One that touches
a doubtful region is left out.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import binomtest

from burstwatch.core.boxes import area, intersection, iou
from burstwatch.datasets.storage import listed_pictures, read_dataset
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.evaluation.frames import Frame, find_frames

EDGES = 0.1, 0.3, 0.5, 0.7, 0.9, 1.0001


def judged(frames: list[Frame]) -> tuple[np.ndarray, np.ndarray]:
    scores, real = [], []
    for _, truth, doubtful, found in frames:
        boxes, size = found.corners[:, None], area(found.corners)[:, None]
        hit = ((intersection(boxes, truth.corners) >= size / 2) | (iou(boxes, truth.corners) >= 0.1)).any(axis=1)
        counted = (found.scores >= EDGES[0]) & (hit | ~(intersection(boxes, doubtful) > size / 5).any(axis=1))
        scores += found.scores[counted].tolist()
        real += hit[counted].tolist()
    return np.array(scores), np.array(real)


def main(data: Path, plot: Path, model: list[str]) -> None:
    detector = load_detector(model_paths(model))
    quiet = [entry for entry, _ in listed_pictures(data / "pictures", "val", quiet=True)]
    sets = {
        "FITS files": read_dataset(data / "fits", "val"),
        "pictures": read_dataset(data / "pictures", "val") + quiet,
    }
    axes = Figure((4.6, 4.2), 110, layout="constrained").add_subplot()
    axes.plot([0, 1], [0, 1], color="0.75")
    for name, entries in sets.items():
        scores, real = judged(find_frames(detector, entries))
        bins = [chosen for number in range(1, len(EDGES)) if (chosen := np.digitize(scores, EDGES) == number).any()]
        means, shares = (np.array([values[chosen].mean() for chosen in bins]) for values in (scores, real))
        limits = np.array([binomtest(int(real[b].sum()), int(b.sum())).proportion_ci(0.68, "wilson") for b in bins])
        axes.errorbar(means, shares, np.abs(limits.T - shares), marker="o", capsize=3, label=f"{name} ({len(real)})")
        print(name, *(f"{mean:.2f}: {real[b].sum()}/{b.sum()}" for mean, b in zip(means, bins, strict=True)), sep="  ")
    axes.set(xlabel="Score", ylabel="Share that is real, with 68% intervals", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.legend(title="Detections on val", loc="upper left")
    axes.figure.savefig(plot)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
