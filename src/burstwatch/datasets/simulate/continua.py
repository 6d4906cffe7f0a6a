"""Long events: Type IV continua and Type I noise storms. Both return linear power, (channels, samples)."""

import numpy as np
from numpy.random import Generator

from burstwatch.datasets.simulate.texture import log_uniform, patches, plateau, wander


def type_iv(rng: Generator, frequencies: np.ndarray, cadence: float, duration_s: float | None = None) -> np.ndarray:
    """A broad continuum that may drift slowly down, with pulsations and patches."""
    duration = duration_s or log_uniform(rng, 330, 1800)
    times = np.arange(0, duration, cadence, dtype=np.float32)
    log_f = np.log(frequencies).astype(np.float32)
    centre = rng.uniform(max(log_f.min(), min(np.log(35), log_f.max())), log_f.max())
    centre = centre - rng.uniform(0, 0.6) * (rng.random() < 0.4) * (times / duration - 0.5)
    half = log_uniform(rng, 0.2, 0.9)
    low, high = (centre + side * half + rng.uniform(0.03, 0.15) * wander(rng, times, 90) for side in (-1, 1))
    power = plateau(log_f[:, None], low, high, *rng.uniform(0.08, 0.25, 2).tolist())

    first, last = rng.uniform(0.04, 0.35) * duration, rng.uniform(0.45, 0.8) * duration
    swell = rng.uniform(0.25, 0.9) * wander(rng, times, log_uniform(rng, 40, 200))
    power *= plateau(times, first, last, first / 3, (duration - last) / 3) * np.exp(swell)
    pulsations = log_uniform(rng, 0.08, 0.6) * patches(
        rng, log_f, rng.uniform(0.2, 0.9), times, log_uniform(rng, 1.5, 9)
    )
    clouds = rng.uniform(0.1, 0.6) * patches(rng, log_f, rng.uniform(0.08, 0.4), times, log_uniform(rng, 15, 80))
    return power * np.exp(pulsations + clouds)


def type_i(rng: Generator, frequencies: np.ndarray, cadence: float, duration_s: float | None = None) -> np.ndarray:
    """Many brief, narrow spikes that gather in chains, over a weak and steady continuum."""
    duration = duration_s or rng.uniform(900, 1800)
    times = np.arange(0, duration, cadence, dtype=np.float32)
    log_f = np.log(frequencies).astype(np.float32)
    centre = rng.uniform(
        max(log_f.min(), min(np.log(70), log_f.max())), max(log_f.min(), min(log_f.max(), np.log(350)))
    )
    half = rng.uniform(0.08, 0.45)
    band = plateau(log_f[:, None], centre - half, centre + half, 0.1, 0.1)
    chains = patches(rng, log_f, rng.uniform(0.04, 0.12), times, log_uniform(rng, 15, 70))
    spikes = patches(rng, log_f, log_uniform(rng, 0.02, 0.14), times, rng.uniform(0.7, 2.5))
    activity = np.maximum(spikes + rng.uniform(0.3, 0.8) * chains - rng.uniform(0.7, 1.7), 0)
    return band * (activity**2 + log_uniform(rng, 0.02, 0.3)) * plateau(times, 60, duration - 60, 20, 20)
