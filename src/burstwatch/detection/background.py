"""Each channel's quiet level and noise, robust to bursts and to missing values."""

from typing import NamedTuple

import numpy as np

# Statistics come from every eighth second. The lag makes slow ripple count as noise too.
STEP = 8
LEVEL_QUANTILE = 0.25
NOISE_QUANTILE = 0.5
# The median absolute difference of two draws from a unit normal distribution.
MEDIAN_DIFFERENCE = 0.954
# Half a digit's step in a four-sample mean: a steadier channel is only quantised, not better.
MIN_NOISE_DB = 0.07


class Background(NamedTuple):
    """Per channel, in dB. `level` is NaN for a channel with no values.

    `noise` ignores outliers; `unrest`, the mean change, grows with intermittent interference.
    """

    level: np.ndarray
    noise: np.ndarray
    unrest: np.ndarray

    @property
    def usable(self) -> np.ndarray:
        return np.isfinite(self.level)

    def select(self, channels: np.ndarray) -> "Background":
        return Background(*(array[channels] for array in self))


def estimate_background(db: np.ndarray) -> Background:
    """Of (channels, seconds)."""
    return background_of_samples(db[:, :: STEP if db.shape[1] >= 8 * STEP else 1])


def background_of_samples(samples: np.ndarray) -> Background:
    samples = np.ascontiguousarray(samples)
    changes = np.abs(np.diff(samples, axis=1, append=samples[:, :1]))
    noise = np.fmax(row_quantile(changes, NOISE_QUANTILE) / MEDIAN_DIFFERENCE, MIN_NOISE_DB)
    return Background(row_quantile(samples, LEVEL_QUANTILE), noise, np.fmax(changes.mean(axis=1), noise))


def excess(db: np.ndarray, background: Background) -> np.ndarray:
    """Decibels over the background; zero where there is no value."""
    result = db - background.level[:, None]
    incomplete = np.flatnonzero(~np.isfinite(result.sum(axis=1)))
    rows = result[incomplete]
    rows[~np.isfinite(rows)] = 0
    result[incomplete] = rows
    return result


def row_quantile(values: np.ndarray, quantile: float) -> np.ndarray:
    """Along rows, skipping NaN. Sorting is many times faster than `np.nanquantile`."""
    known = values.shape[1] - np.isnan(values).sum(axis=1)
    return np.sort(values, axis=1)[np.arange(len(values)), (known * quantile).astype(np.intp)]
