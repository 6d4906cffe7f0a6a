"""A training window while it is being composed, and the ways to cut one from real data."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from burstwatch.core.resample import resample, resize
from burstwatch.datasets.compose.library import Pick
from burstwatch.datasets.marks import Mark, move_marks
from burstwatch.datasets.simulate.receiver import BANDS, quiet_background
from burstwatch.datasets.simulate.texture import log_uniform
from burstwatch.detection.background import STEP, Background, background_of_samples, estimate_background

CHANNELS = 192
MAX_CONTEXT_S = 1300


@dataclass(eq=False)
class Canvas:
    """(channels, seconds) in dB, with labels.

    Attributes:
        context: samples from around the window. Detection takes its background from up to an hour, so training must.
        trust: how far it can be believed that what has no mark is no burst.
    """

    db: np.ndarray
    frequencies: np.ndarray | None
    marks: list[Mark] = field(default_factory=list)
    context: np.ndarray | None = None
    trust: float = 1.0

    def background(self) -> Background:
        if self.context is None:
            return estimate_background(self.db)
        return background_of_samples(np.hstack([self.db[:, ::STEP], self.context]))


def synthetic_canvas(rng: Generator, width: int) -> Canvas:
    db = quiet_background(rng, CHANNELS, width)
    level = db.mean(axis=1, keepdims=True)
    return Canvas(level + (db - level) / 2, _random_band(rng, CHANNELS))  # a second is the mean of four samples


def fits_canvas(rng: Generator, pick: Pick, width: int) -> Canvas:
    """A window that overlaps the pick, stretched in time and cropped in band. It is shorter if the scene is."""
    scene = pick.scene
    assert scene.frequencies is not None
    channels, length = scene.values.shape
    step = min(1.0 if rng.random() < 0.3 else log_uniform(rng, 0.7, 1.4), max(length / width, 0.7))
    width = min(width, int(length / step))
    left = int(np.clip(_left_edge(rng, pick, width * step), 0, length - width * step))
    kept = channels if rng.random() < 0.5 else max(int(channels * rng.uniform(0.5, 1)), min(channels, 16))
    top = int(rng.choice([0, channels - kept, rng.integers(channels - kept + 1)]))
    rows = scene.values[top : top + kept]

    db = rows.take(left + (np.arange(width) * step).astype(np.intp), axis=1)
    marks = move_marks(scene.marks, (top, left), (1, 1 / step), db.shape)
    frequencies = scene.frequencies[top : top + kept] * log_uniform(rng, 0.8, 1.25)
    before, after = rng.integers(0, MAX_CONTEXT_S, 2)
    context = rows[:, max(left - before, 0) : left + width + after : STEP] if rng.random() < 0.6 else None
    if not marks:  # only bursts have a direction and a natural band
        flip = _random_flip(rng)
        db, context = np.ascontiguousarray(db[flip]), None if context is None else context[flip]
        if rng.random() < (0.85 if frequencies.min() > 300 else 0.4):
            frequencies = _random_band(rng, kept)
    return Canvas(db, frequencies, marks, context)


def picture_canvas(rng: Generator, pick: Pick, width: int) -> Canvas:
    """A window of a picture, at a guessed contrast."""
    scene = pick.scene
    height, length = scene.values.shape
    step = min(log_uniform(rng, 0.7, 1.4) / scene.seconds_per_column, length / width)
    left = float(np.clip(_left_edge(rng, pick, width * step), 0, length - width * step))
    db = resample(scene.values, left + (np.arange(width) + 0.5) * step - 0.5, axis=1)
    db = resize(db, CHANNELS, width) * np.float32(log_uniform(rng, 0.025, 0.09))
    marks = move_marks(scene.marks, (-0.5 + 0.5 * height / CHANNELS, left), (CHANNELS / height, 1 / step), db.shape)
    if not scene.marks:
        db = np.ascontiguousarray(db[_random_flip(rng)])
    return Canvas(db, None, marks, trust=0.3 if marks else 1.0)


def _left_edge(rng: Generator, pick: Pick, span: float) -> float:
    """Any point of the pick, at any place in the window."""
    if not pick.type:
        return (pick.left + pick.right - span) / 2 + rng.uniform(-0.3, 0.3) * span
    return rng.uniform(pick.left, pick.right) - rng.uniform(0.03, 0.97) * span


def _random_flip(rng: Generator) -> tuple[slice, slice]:
    return np.s_[:: -1 if rng.random() < 0.3 else 1, :: -1 if rng.random() < 0.5 else 1]


def _random_band(rng: Generator, channels: int) -> np.ndarray:
    low, high = BANDS[rng.integers(len(BANDS))]
    return np.linspace(high * log_uniform(rng, 0.9, 1.15), low * log_uniform(rng, 0.9, 1.1), channels)
