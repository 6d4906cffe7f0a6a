"""Type II bursts: plasma emission from a shock that climbs through the corona."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from burstwatch.analysis.corona import SOLAR_RADIUS_KM, DensityModel
from burstwatch.datasets.simulate.texture import bell, log_uniform, patches, plateau, wander


@dataclass(frozen=True)
class Shock:
    """A shock at constant speed.

    Attributes:
        start_mhz: the fundamental's frequency at onset.
        split: the ratio of a lane's upper band to its lower; 1 for no split.
        fundamental, harmonic: the relative power of each lane.
    """

    speed_km_s: float
    start_mhz: float
    duration_s: float
    corona: DensityModel = field(default_factory=DensityModel)
    split: float = 1.2
    fundamental: float = 0.5
    harmonic: float = 1.0

    def lane(self, times: np.ndarray) -> np.ndarray:
        """The fundamental's lower band in MHz, at seconds after onset."""
        return self.corona.frequency(self.corona.radius(self.start_mhz) + self.speed_km_s * times / SOLAR_RADIUS_KM)


def draw_shock(rng: Generator, frequencies: np.ndarray) -> Shock:
    """A random shock with a lane that starts in the receiver's band, or enters it from above."""
    bottom = float(frequencies.min())
    lowest = min(max(0.75 * bottom, 24), 300)
    start = log_uniform(rng, lowest, float(np.clip(1.2 * frequencies.max(), 1.2 * lowest, max(170, 1.9 * lowest))))
    start = min(start, 420)
    fold = max(rng.uniform(1, 4), (start / 215) ** 2)
    return Shock(
        speed_km_s=float(np.clip(rng.lognormal(np.log(780), 0.38), 350, 1900)),
        start_mhz=start,
        duration_s=log_uniform(rng, 130, 1100),
        corona=DensityModel("newkirk", fold),
        split=rng.uniform(1.1, 1.3) if rng.random() < 0.7 else 1.0,
        fundamental=log_uniform(rng, 0.05, 2.5) * (rng.random() < 0.85),
    )


def render_shock(rng: Generator, shock: Shock, frequencies: np.ndarray, cadence: float) -> np.ndarray:
    """Linear power, (channels, samples), from the onset."""
    times = np.arange(0, shock.duration_s, cadence, dtype=np.float32)
    log_f = np.log(frequencies).astype(np.float32)
    ragged = log_uniform(rng, 0.3, 1.6)
    centre = np.log(shock.lane(times)).astype(np.float32) + 0.012 * ragged * wander(rng, times, 45)
    # Herringbones: brief beams that leave the lane upward and downward.
    flicker = rng.uniform(0.05, 0.35) * wander(rng, times, log_uniform(rng, 1, 5))
    width = log_uniform(rng, 0.014, 0.06) * np.exp(flicker + 0.3 * wander(rng, times, 70))

    bands = [(1.0, 1.0)] if shock.split == 1 else [(1.0, 1.0), (shock.split, log_uniform(rng, 0.15, 2))]
    power = np.zeros((len(log_f), len(times)), np.float32)
    for multiple, strength in (1, shock.fundamental), (2, shock.harmonic):
        first, last = rng.uniform(0.04, 0.2) * shock.duration_s, rng.uniform(0.35, 0.8) * shock.duration_s
        life = plateau(times, first, last, first / 3.5, (shock.duration_s - last) / 3.8)
        life *= np.exp(0.8 * ragged * wander(rng, times, log_uniform(rng, 25, 120)))
        for ratio, share in bands if strength else ():
            ridge = centre + float(np.log(multiple * ratio)) + 0.012 * ragged * wander(rng, times, 20)
            near = slice(*np.searchsorted(-log_f, [-ridge.max() - 0.4, 0.4 - ridge.min()]))
            brightness = life * np.exp(0.6 * ragged * wander(rng, times, 25)) * (strength * share)
            power[near] += bell((log_f[near, None] - ridge) / width) * brightness
    clumps = patches(rng, log_f, log_uniform(rng, 0.02, 0.08), times, log_uniform(rng, 6, 40))
    grain = patches(rng, log_f, log_uniform(rng, 0.015, 0.12), times, log_uniform(rng, 1, 4))
    return power * np.exp(0.9 * ragged * clumps + rng.uniform(0.2, 0.8) * grain)


def type_ii(rng: Generator, frequencies: np.ndarray, cadence: float) -> np.ndarray:
    return render_shock(rng, draw_shock(rng, frequencies), frequencies, cadence)
