"""Bursts from electron beams: Types III, IIIs and V.

Each function returns linear power, (channels, samples), in arbitrary units and starting at the burst's onset.
"""

import numpy as np
from numpy.random import Generator

from burstwatch.datasets.simulate.texture import bell, log_uniform, plateau, wander

# Drift rate = a f^b MHz/s: Alvarez and Haddock (1973), and Zhang et al. (2018).
DRIFT_LAWS = (0.01, 1.84), (0.0672, 1.23)


def type_iii(rng: Generator, frequencies: np.ndarray, cadence: float) -> np.ndarray:
    """One beam, or two close together."""
    onsets = [0.0] if rng.random() < 0.6 else [0.0, log_uniform(rng, 1.5, 14)]
    return _beams(rng, frequencies, cadence, np.array(onsets), _band(rng, frequencies))


def type_iii_group(rng: Generator, frequencies: np.ndarray, cadence: float) -> np.ndarray:
    """Three or more beams, less than a minute apart."""
    count = round(log_uniform(rng, 3, 34))
    # A small gamma shape bunches the beams into clumps that merge, with pauses between them.
    bunching = log_uniform(rng, 0.2, 1.5)
    waits = np.minimum(0.8 + rng.gamma(bunching, log_uniform(rng, 25, 220) / count / bunching, count - 1), 45)
    waits[rng.integers(count - 1)] += max(18 - waits.sum(), 0)
    power = _beams(rng, frequencies, cadence, np.cumsum([0, *waits]), _band(rng, frequencies))
    if count > 8 and rng.random() < 0.4:  # beams too many to tell apart make a glow between the bright ones
        times = np.arange(power.shape[1], dtype=np.float32) * cadence
        glow = plateau(times, 8, float(waits.sum()), 2, rng.uniform(2, 8)) * np.exp(0.6 * wander(rng, times, 8))
        power += np.outer(power.mean(axis=1), glow) * np.float32(log_uniform(rng, 0.2, 2))
    return power


def type_v(rng: Generator, frequencies: np.ndarray, cadence: float) -> np.ndarray:
    """Beams, and the smooth tail that follows them at the lower frequencies."""
    low, high = _band(rng, frequencies, centre_below=150)
    beams = _beams(rng, frequencies, cadence, np.sort([0, *rng.uniform(0, 25, rng.integers(1, 5))]), (low, high))
    log_f, length = np.log(frequencies).astype(np.float32)[:, None], rng.uniform(45, 170)
    times = np.arange(0, 1.6 * length + beams.shape[1] * cadence, cadence, dtype=np.float32)
    peak = cadence * float(beams.sum(axis=0).argmax())
    lasts = length * np.exp(-rng.uniform(0.3, 1.5) * np.maximum(log_f - max(low, log_f.min()), 0)) / 3
    tail = bell(np.maximum(peak - times, 0) / 3) * bell((np.maximum(times - peak, 0) / lasts) ** rng.uniform(0.6, 1))
    tail *= plateau(log_f, low, low + (high - low) * rng.uniform(0.4, 0.9), 0.12, 0.12)
    tail *= np.exp(0.2 * wander(rng, times, 12)) * (beams.max() * log_uniform(rng, 0.15, 1))
    tail[:, : beams.shape[1]] += beams
    return tail


def _band(rng: Generator, frequencies: np.ndarray, centre_below: float = 450) -> tuple[float, float]:
    """The ends of the emitting band in log MHz, with its centre where the receiver sees it."""
    bottom = max(frequencies.min(), min(22, frequencies.max() / 1.5))
    ceiling = centre_below if rng.random() < 0.35 else min(centre_below, 110)
    centre = np.log(log_uniform(rng, bottom, min(frequencies.max(), max(ceiling, 1.4 * bottom))))
    half = log_uniform(rng, 0.12, 0.9)
    return float(centre - half), float(centre + half)


def _beams(
    rng: Generator, frequencies: np.ndarray, cadence: float, onsets: np.ndarray, band: tuple[float, float]
) -> np.ndarray:
    f = frequencies.astype(np.float32)[:, None]
    log_f, (low, high) = np.log(f), band
    a, b = DRIFT_LAWS[rng.integers(2)]
    emitting = np.clip(f, np.exp(low - 0.4), np.exp(high + 0.4)).astype(np.float32)
    travel = emitting ** (1 - b) / (a * (b - 1) * log_uniform(rng, 0.6, 2.2))
    travel -= travel.min()
    duration = 60 * emitting ** (-2 / 3) * log_uniform(rng, 0.35, 2.2)
    span = min(float((travel + 6 * duration).max()), 120) + 5
    times = np.arange(0, span, cadence, dtype=np.float32)

    power = np.zeros((len(f), len(times) + int(onsets.max() / cadence) + 1), np.float32)
    spread = rng.uniform(0.3, 1.1)
    for onset in onsets:
        width = duration * log_uniform(rng, 0.7, 1.4)
        rise, decay = np.hypot(0.25 * width, 0.35 * cadence), np.hypot(0.4 * width, 0.3 * cadence)
        lag = times - (travel + 3 * rise + rng.random() * cadence)
        pulse = np.exp(-np.minimum(np.where(lag < 0, 0.5 * (lag / rise) ** 2, np.hypot(lag / decay, 1) - 1), 30))
        ends = np.array(band) + rng.normal(0, 0.17 * (high - low), 2)
        spectrum = plateau(log_f, float(ends.min()), float(ends.max()), *rng.uniform(0.04, 0.16, 2).tolist())
        striae = rng.uniform(0.3, 1) * wander(rng, log_f[:, 0], 0.015) * (rng.random() < 0.25)
        shape = 0.5 * wander(rng, log_f[:, 0], 0.25) + striae - rng.uniform(0, 2) * (log_f[:, 0] - low)
        first = int(onset / cadence)
        power[:, first : first + len(times)] += pulse * spectrum * np.exp(shape + rng.normal(0, spread))[:, None]
    return power
