"""Makes a tuned ensemble of trained models."""

from collections.abc import Callable, Sequence
from pathlib import Path

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.datasets.labels import Entry
from burstwatch.detection.ensemble import Ensemble, save_ensemble
from burstwatch.detection.fusion import Method
from burstwatch.detection.loading import load_detector
from burstwatch.evaluation.frames import find_frames
from burstwatch.evaluation.tuning import Tuned, tune_fusion


def combine(
    models: Sequence[Path],
    entries: Sequence[Entry],
    methods: Sequence[Method],
    iou: float,
    path: Path,
    advance: Callable[[int], None] = lambda _: None,
) -> list[Tuned]:
    """Searches each method's thresholds, saves the best ensemble, and returns each method's result, best first.

    Only entries from days that no member was trained on take part.
    """
    detectors = [load_detector((model,)) for model in models]
    for model, detector in zip(models, detectors, strict=True):
        if isinstance(detector, Ensemble):
            raise FileError(model, "is an ensemble already; give its members")
    unseen = [entry for entry in entries if not any(entry.day in detector.trained_days for detector in detectors)]
    if not any(entry.bursts for entry in unseen):
        raise BurstwatchError("no labelled burst to tune on is from a day that every member has left out of training")
    members = [find_frames(detector, unseen) for detector in detectors]
    results = sorted((tune_fusion(members, method, iou, advance) for method in methods), key=lambda tuned: -tuned.f1)
    save_ensemble(models, results[0].fusion, path)
    return results
