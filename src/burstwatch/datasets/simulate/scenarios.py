"""What to put in a simulated observation: a random mix, or the demo's hour."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.random import Generator

from burstwatch.analysis.corona import DensityModel
from burstwatch.core.boxes import FAMILY, Box
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.observation import Observation, Recorded
from burstwatch.datasets.simulate.shock import Shock, render_shock
from burstwatch.datasets.simulate.texture import log_uniform

START = datetime(2025, 6, 21, 10, tzinfo=UTC)
PEAK_DB = 4.0, 20.0
# Bursts of a family keep this far apart, or they would be one burst.
SPACING_S = 90


def fill_at_random(
    rng: Generator, observation: Observation, bursts: Sequence[str], interference: Sequence[str]
) -> None:
    """Adds each of the bursts that there is room for, and each kind of interference."""
    taken: list[Box] = []
    for kind in sorted(bursts, key=lambda kind: FAMILY[kind] == "III"):  # short bursts lie on top
        power = BURSTS[kind](rng, observation.frequencies, observation.cadence)
        length = power.shape[1] * observation.cadence
        for onset in rng.random(20) * (observation.seconds - length):
            rivals = (box for box in taken if FAMILY[box.type] == FAMILY[kind])
            if not any(box.start - SPACING_S < onset + length and box.end + SPACING_S > onset for box in rivals):
                observation.add_burst(kind, power, onset, log_uniform(rng, *PEAK_DB))
                taken.append(Box(kind, onset, onset + length, 0, 0))
                break
    for kind in interference:
        observation.add_interference(kind)


def demo_hour() -> Recorded:
    """A flare as the textbooks tell it: beams, a shock that crosses two files, then a continuum."""
    rng = np.random.default_rng(9)
    observation = Observation.synthetic(rng, START, 3600, (25, 170))
    axes = observation.frequencies, observation.cadence
    for kind, onset, peak_db in ("IV", 2050, 8), ("III", 200, 10), ("IIIs", 520, 13), ("V", 1020, 17):
        observation.add_burst(kind, BURSTS[kind](rng, *axes), onset, peak_db)
    shock = Shock(speed_km_s=750, start_mhz=75, duration_s=720, corona=DensityModel("newkirk", 2))
    observation.add_burst("II", render_shock(rng, shock, *axes), 1400, 14)
    for kind in "carriers", "sweeps":
        observation.add_interference(kind)
    return observation.record()
