"""The instrument: its bands, its quiet background, and how it adds a burst to what it already sees."""

import numpy as np
from numpy.random import Generator

from burstwatch.core.resample import resize
from burstwatch.datasets.simulate.texture import log_uniform, wander
from burstwatch.detection.background import Background

NEPER_PER_DB = float(np.log(10) / 10)
# Typical bands of the network, in MHz.
BANDS = (
    *((10, 106), (8, 80), (15, 87), (20, 90), (45, 81), (45, 93), (45, 170), (100, 196)),
    *((45, 440), (110, 460), (200, 420), (45, 870), (175, 870)),
)
FLOOR_CHANNELS = 12


def quiet_background(rng: Generator, channels: int, samples: int) -> np.ndarray:
    """A bandpass with radiometer noise, in dB."""
    rows = np.arange(channels)
    bandpass = 52 + 2.5 * wander(rng, rows, 50) + 0.4 * wander(rng, rows, 4)
    return bandpass[:, None] + rng.uniform(0.23, 0.5) * rng.standard_normal((channels, samples), np.float32)


def antenna_response(rng: Generator, frequencies: np.ndarray) -> np.ndarray:
    """Linear gain of each channel: slow changes, cable ripple, and often a filter against FM broadcasts."""
    rows = np.arange(len(frequencies))
    gain = rng.uniform(0.1, 1) * wander(rng, rows, log_uniform(rng, 12, 70))
    gain += log_uniform(rng, 0.03, 0.5) * wander(rng, rows, log_uniform(rng, 1, 6))
    gain -= rng.uniform(1, 5) * (rng.random() < 0.6) * ((frequencies > 86) & (frequencies < 110))
    gain -= np.maximum(np.log(rng.uniform(12, 30) / frequencies), 0) * 7  # the ionosphere shuts out the lowest
    return np.exp(gain, dtype=np.float32)


def add_power(db: np.ndarray, power: np.ndarray, background: Background) -> np.ndarray:
    """Adds `power`, in units of the receiver's floor, to `db` in place. Returns the rise in dB.

    Powers add linearly, so a channel that a transmitter occupies hides the burst.
    """
    level = np.nan_to_num(background.level, nan=200)
    padded = np.pad(level, (0, -len(level) % FLOOR_CHANNELS), mode="edge")
    lows = np.sort(padded.reshape(-1, FLOOR_CHANNELS), axis=1)[:, 2:3]
    floor = np.minimum(resize(lows, len(padded), 1)[: len(level)], level[:, None])
    present = np.fmax(db - 0.7, level[:, None])  # noise stays noise; anything above it is a real signal
    rise = np.log1p(power * np.exp((floor - present) * NEPER_PER_DB)) / NEPER_PER_DB
    db += rise
    return rise
