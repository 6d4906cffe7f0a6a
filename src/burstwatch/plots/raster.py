"""Strips as an even grid of decibels over the background, for figures and for the review page."""

from collections.abc import Sequence

import numpy as np

from burstwatch.detection.background import STEP, background_of_samples
from burstwatch.detection.strip import Strip

# Wider bands get a logarithmic axis.
MAX_LINEAR_RATIO = 4.5


def frequency_rows(strips: Sequence[Strip], count: int) -> tuple[np.ndarray, bool]:
    """Falling frequencies that span the channels in use, and whether they are even in the logarithm."""
    used = np.concatenate([strip.frequencies[np.isfinite(strip.db[:, ::STEP]).any(axis=1)] for strip in strips])
    low, high = float(used.min()) * 0.999, float(used.max()) * 1.001
    logarithmic = high / low > MAX_LINEAR_RATIO
    return (np.geomspace if logarithmic else np.linspace)(high, low, count), logarithmic


def raster(strips: Sequence[Strip], rows: np.ndarray, start: int, end: int, most_columns: int) -> np.ndarray:
    """At the frequencies `rows`, averaged over equal whole seconds. NaN in gaps and skipped bands."""
    seconds_per_pixel = -(-(end - start) // most_columns)
    picture = np.full((len(rows), -(-(end - start) // seconds_per_pixel)), np.nan, np.float32)
    for whole in strips:
        background, strip = background_of_samples(whole.db[:, ::STEP]), whole.between(start, end)
        if strip.end == strip.start or not background.usable.any():
            continue
        pixels, firsts, counts = np.unique(
            np.arange(strip.start - start, strip.end - start) // seconds_per_pixel,
            return_index=True,
            return_counts=True,
        )
        db = np.add.reduceat(strip.db, firsts, axis=1) / counts - background.level[:, None]
        frequencies, db = strip.frequencies[background.usable], db[background.usable]
        nearest = np.abs(rows[:, None] - frequencies).argmin(axis=1)
        reach = max(2.5 * float(np.median(-np.diff(frequencies, append=frequencies[-1]))), 1e-3 * rows[0])
        covered = np.abs(rows - frequencies[nearest]) <= reach
        picture[np.ix_(covered, pixels)] = db[nearest[covered]]
    return picture
