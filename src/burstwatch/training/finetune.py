"""Adapts a trained scout to reviewed data, and measures what that changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.errors import FileError
from burstwatch.datasets.labels import Entry
from burstwatch.datasets.storage import read_splits
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.evaluation.frames import find_frames
from burstwatch.evaluation.matching import match_frames
from burstwatch.evaluation.metrics import confusion
from burstwatch.training.loop import FITS_IOU, Report, train
from burstwatch.training.plan import Hardware, Plan

STEPS, LEARNING_RATE = 400, 7e-5


class Score(NamedTuple):
    """A burst is found by a box of any type, at IoU 0.2."""

    found: int
    missed: int
    false_alarms: int


class Tuned(NamedTuple):
    """`familiar_days` are those of `days` that the starting model had been trained on."""

    model: Path
    files: int
    days: int
    familiar_days: int
    before: Score
    after: Score


def finetune(
    dataset: Path,
    start: str,
    folder: Path,
    steps: int | None,
    seed: int,
    min_score: float | None,
    hardware: Hardware,
    report: Report,
) -> Tuned:
    """Learns from the dataset's `train` split, and is judged on the days of `val` that are not in it."""
    splits, (base,) = read_splits(dataset), model_paths([start])
    learnt = {entry.day for entry in splits.get("train", ())}
    held = [entry for entry in splits.get("val", ()) if entry.day not in learnt]
    if not learnt or not held:
        raise FileError(dataset, "needs a train split, and a val split with other days; review at least two days")
    before = _score(base, held, min_score)
    settings = {"start": start if start == "scout" else str(base.resolve()), "learning_rate": LEARNING_RATE}
    model = train(
        Plan("scout", (str(dataset.resolve()),), steps or STEPS, None, seed, settings), folder, hardware, report
    )
    assert model is not None
    days = {entry.day for entry in held}
    familiar = days & load_detector((base,)).trained_days
    return Tuned(model, len(held), len(days), len(familiar), before, _score(model, held, min_score))


def _score(model: Path, entries: Sequence[Entry], min_score: float | None) -> Score:
    detector = load_detector((model,))
    matches = match_frames(find_frames(detector, entries), [FITS_IOU], by_type=False)
    table = confusion(matches, detector.threshold(min_score))
    return Score(int(table[:-1, :-1].sum()), int(table[:-1, -1].sum()), int(table[-1, :-1].sum()))
