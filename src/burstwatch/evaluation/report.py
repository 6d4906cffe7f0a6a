"""Everything that `evaluate` says of a detector on a dataset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.datasets.labels import Entry
from burstwatch.detection.detector import Detector
from burstwatch.evaluation.frames import Frame, find_frames
from burstwatch.evaluation.matching import match_frames
from burstwatch.evaluation.metrics import bootstrap, confusion, curve, curves_by_type, mean, mean_average_precision

COCO_IOUS = np.linspace(0.5, 0.95, 10).tolist()
CHOSEN = len(COCO_IOUS)


@dataclass(frozen=True)
class Evaluation:
    """A detector with the settings to measure it by.

    Attributes:
        iou: the overlap that makes a hit for precision, recall, F1 and the confusion matrix.
        noise: deviations of added noise at which to measure again.
    """

    detector: Detector
    min_score: float | None = None
    iou: float = 0.5
    merge_iii: bool = False
    noise: Sequence[float] = ()

    def run(
        self,
        entries: Sequence[Entry],
        more_quiet: Sequence[Entry] = (),
        advance: Callable[[int], None] = lambda _: None,
    ) -> dict[str, Any]:
        """Plain data, ready for JSON. `more_quiet` counts towards false alarms only."""
        min_score, frames = self.detector.threshold(self.min_score), self._frames(entries, 0, advance)
        matches, days = match_frames(frames, [*COCO_IOUS, self.iou]), [entry.day for entry in entries]
        curves, (precision, recall, f1) = curves_by_type(matches), curve(matches, CHOSEN).at(min_score)
        quiet = [frame for frame in frames if not frame.entry.labels] + self._frames(more_quiet, 0, advance)
        table = confusion(match_frames(frames, [self.iou], by_type=False), min_score)
        shown = [*range(1, len(BURST_TYPES)), -1]
        return {
            "entries": len(entries),
            "days": len(set(days)),
            "trained_days": len(self.detector.trained_days.intersection(days)),
            "bursts": {kind: int(matches.truths[:, BURST_TYPES.index(kind)].sum()) for kind in curves},
            "map50": mean_average_precision(matches),
            "map50_interval": bootstrap(days, lambda weights: mean_average_precision(matches, 0, weights)),
            "map50_95": mean([mean_average_precision(matches, row) for row in range(CHOSEN)]),
            "ap50": {kind: float(one.envelope().mean()) for kind, one in curves.items()},
            "paper_recall": mean([one.recall.max(initial=0) for one in curves.values()]),
            "iou": self.iou,
            "min_score": min_score,
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "f1_interval": bootstrap(days, lambda weights: curve(matches, CHOSEN, None, weights).at(min_score)[2]),
            "quiet_entries": len(quiet),
            "quiet_alarms": mean([any(frame.found.scores >= min_score) for frame in quiet]) if quiet else None,
            "noise": [self._with_noise(entries, deviation, min_score, advance) for deviation in self.noise],
            "confusion": {"types": [*BURST_TYPES[1:], "none"], "true_by_found": table[np.ix_(shown, shown)].tolist()},
            "precision_by_recall": {kind: one.envelope().round(4).tolist() for kind, one in curves.items()},
        }

    def _frames(self, entries: Sequence[Entry], noise: float, advance: Callable[[int], None]) -> list[Frame]:
        frames = find_frames(self.detector, entries, noise, advance)
        return [frame.merge_iii() for frame in frames] if self.merge_iii else frames

    def _with_noise(
        self, entries: Sequence[Entry], noise: float, min_score: float, advance: Callable[[int], None]
    ) -> dict[str, float]:
        matches = match_frames(self._frames(entries, noise, advance), [0.5, self.iou])
        return {"deviation": noise, "map50": mean_average_precision(matches), "f1": curve(matches, 1).at(min_score)[2]}
