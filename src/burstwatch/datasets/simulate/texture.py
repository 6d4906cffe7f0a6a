"""Random shapes that bursts and interference are built from. All are float32."""

import math

import numpy as np
from numpy.random import Generator

from burstwatch.core.resample import resample


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def wander(rng: Generator, axis: np.ndarray, scale: float) -> np.ndarray:
    """Smooth noise of about unit deviation that changes over `scale` units of `axis`."""
    positions, count = _knots(rng, axis, scale)
    return np.interp(positions, np.arange(count), rng.standard_normal(count)).astype(np.float32)


def patches(rng: Generator, rows: np.ndarray, row_scale: float, times: np.ndarray, time_scale: float) -> np.ndarray:
    """`wander` in two dimensions: (rows, times)."""
    (down, height), (across, width) = _knots(rng, rows, row_scale), _knots(rng, times, time_scale)
    return resample(resample(rng.standard_normal((height, width), np.float32), across, 1), down, 0)


def bell(x: np.ndarray) -> np.ndarray:
    """exp(-x^2 / 2), kept clear of denormal numbers, which are slow."""
    return np.exp(-0.5 * np.minimum(x * x, 60))


def plateau(x: np.ndarray, low: float | np.ndarray, high: float | np.ndarray, rise: float, fall: float) -> np.ndarray:
    """One between `low` and `high`, with Gaussian flanks of widths `rise` and `fall`."""
    return bell(np.maximum(np.maximum((low - x) / rise, (x - high) / fall), 0))


def switching(rng: Generator, times: np.ndarray, scale: float) -> np.ndarray:
    """A transmitter's key: zero or one, at random or on a timer."""
    if rng.random() < 0.35:
        return ((times / (2 * scale) + rng.random()) % 1 < rng.uniform(0.1, 0.6)).astype(np.float32)
    signal = wander(rng, times, scale)
    return (signal >= min(rng.uniform(0, 1.5), 0.8 * signal.max())).astype(np.float32)


def _knots(rng: Generator, axis: np.ndarray, scale: float) -> tuple[np.ndarray, int]:
    positions = (axis - axis.min()) / scale + rng.random()
    return positions, int(positions.max()) + 2
