"""Finds the lanes of a Type II burst.

Fundamental, harmonic and split bands keep fixed ratios, so in log frequency they are parallel. The burst is stacked
along candidate tracks; the right one turns it into a sharp profile with one peak for each lane.
"""

import math
from typing import NamedTuple

import numpy as np

from burstwatch.core.boxes import Box
from burstwatch.detection.background import Background, excess
from burstwatch.detection.strip import Strip

MIN_CHANNELS, MIN_SECONDS = 8, 40
# In log frequency: the finest rows, and how far a channel speaks for a skipped band.
FINEST_STEP, MAX_GAP = 0.0075, 0.1
ROW_SHARE = 0.5
QUICK_SIZE = 32
# The fall in log frequency each second: shocks of about 100 to 4,000 km/s.
QUICK_SLOPES = np.geomspace(1.5e-4, 1.6e-2, 20)


class Picture(NamedTuple):
    """A burst cleaned of all but its lanes: `weights` is (log_f, times), with `log_f` rising."""

    weights: np.ndarray
    log_f: np.ndarray
    times: np.ndarray

    @property
    def centre(self) -> tuple[float, float]:
        """The time and log frequency of its centre of weight."""
        total = self.weights.sum()
        return float(self.weights.sum(axis=0) @ self.times / total), float(
            self.weights.sum(axis=1) @ self.log_f / total
        )


def clean_picture(window: Strip, background: Background, box: Box, rows: int, columns: int) -> Picture | None:
    """Of at most about this size. None if the box is too small or holds nothing over the noise."""
    inside = background.usable & window.in_band(box.low, box.high)
    part, channels = window.between(math.floor(box.start), math.ceil(box.end)), np.flatnonzero(inside)[::-1]
    if len(channels) < MIN_CHANNELS or part.db.shape[1] < MIN_SECONDS:
        return None
    # Medians of three, along time and then across channels, remove beams, sparks and transmitters.
    width = max(part.db.shape[1] // columns, 3)
    firsts = np.arange(0, part.db.shape[1] - width + 1, width)
    db = _median(*(part.db[:, firsts + (2 * third + 1) * width // 6][channels] for third in range(3)))
    db = excess(db, background.select(channels))
    db[1:-1] = _median(db[:-2], db[1:-1], db[2:])

    log_f, noise = np.log(window.frequencies[channels]), np.sort(background.noise[channels])[len(channels) // 2]
    # Each row is a mean of the channels near it. Those that a transmitter fills hide the burst, so they count less.
    grid = np.linspace(log_f[0], log_f[-1], min(rows, int((log_f[-1] - log_f[0]) / FINEST_STEP) + 2))
    reach = np.maximum(np.gradient(log_f).clip(max=MAX_GAP), grid[1] - grid[0]) * 1.3
    mixing = np.maximum(1 - np.abs(grid[:, None] - log_f) / reach, 0) / background.unrest[channels].clip(max=4 * noise)
    covered = mixing.any(axis=1)
    db, log_f = (mixing[covered] / mixing[covered].sum(axis=1, keepdims=True)) @ db, grid[covered]
    db -= np.sort(db, axis=0)[len(db) // 8]  # a continuum under the lanes
    tops = db.max(axis=0)
    db = np.maximum(db - np.maximum(2 * noise, 0.15 * tops), 0)
    if np.count_nonzero(db.any(axis=0)) < 5:
        return None
    # Bright moments count for more than faint ones, but not for everything.
    return Picture(db / (tops + np.median(tops) + 1e-6), log_f, part.start + firsts + width / 2)


def stack(picture: Picture, tracks: np.ndarray, step: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The picture summed along each of `tracks`, (n, times) in log frequency, and along its parallels `step` apart.

    Returns the parallels' offsets, and for each track and offset the sum of weights and the number of pixels.
    """
    cells = np.rint((picture.log_f[:, None] - tracks[:, None]) / step).astype(np.intp)
    lowest, size = cells.min(), cells.max() - cells.min() + 1
    cells = (cells + (np.arange(len(tracks)) * size - lowest)[:, None, None]).ravel()
    sums = np.bincount(cells, np.tile(picture.weights.ravel(), len(tracks)), len(tracks) * size)
    counts = np.bincount(cells, minlength=len(tracks) * size)
    return (lowest + np.arange(size)) * step, sums.reshape(-1, size), counts.reshape(-1, size)


def best_track(picture: Picture, tracks: np.ndarray, step: float) -> tuple[float, float]:
    """The fractional index of the track that explains most of the picture's variance, and that share.

    The index is NaN if the best is the first or last: the burst then drifts like no shock.
    """
    # A channel that is brighter throughout would pull towards no drift at all.
    weights = picture.weights - ROW_SHARE * picture.weights.mean(axis=1, keepdims=True)
    _, sums, counts = stack(picture._replace(weights=weights - weights.mean()), tracks, step)
    # The added count keeps a parallel that only clips a corner from seeming to explain it.
    explained = (sums**2 / (counts + 0.1 * len(picture.times))).sum(axis=1) / weights.var() / weights.size
    best = int(explained.argmax())
    if best in (0, len(tracks) - 1):
        return math.nan, float(explained[best])
    before, top, after = explained[best - 1 : best + 2].tolist()
    return best + 0.5 * (after - before) / (2 * top - before - after + 1e-12), top


def lane_slope(window: Strip, background: Background, box: Box) -> float | None:
    """The drift in MHz/s at the burst's centre of weight, from straight tracks on a small picture."""
    if (picture := clean_picture(window, background, box, QUICK_SIZE, QUICK_SIZE)) is None:
        return None
    time, log_f = picture.centre
    step = (picture.log_f[-1] - picture.log_f[0]) / QUICK_SIZE + 0.01
    index, _ = best_track(picture, -QUICK_SLOPES[:, None] * (picture.times - time), step)
    slope = np.exp(np.interp(index, np.arange(len(QUICK_SLOPES)), np.log(QUICK_SLOPES)))
    return None if math.isnan(index) else -float(slope) * math.exp(log_f)


def _median(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
