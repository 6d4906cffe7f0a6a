"""Makes a labelled set of simulated files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.random import Generator

from burstwatch.core.clock import as_utc, to_datetime64
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.interference import INTERFERENCE
from burstwatch.datasets.simulate.observation import SIMULATED, Observation, Recorded
from burstwatch.datasets.simulate.receiver import BANDS
from burstwatch.datasets.simulate.scenarios import START, fill_at_random
from burstwatch.io.callisto import read_file

BURSTS_PER_HOUR = 5
MIN_BACKGROUND_S = 120


@dataclass(frozen=True)
class Simulation:
    """A choice that is None is made at random for each observation. Observations start a day apart.

    Attributes:
        bursts, interference: what every observation holds; a name may repeat.
        backgrounds: real files to draw from, in place of a synthetic receiver. They set the band and the length.
    """

    count: int = 1
    minutes: float = 30
    bursts: Sequence[str] | None = None
    interference: Sequence[str] | None = None
    band: tuple[float, float] | None = None
    backgrounds: Sequence[Path] = ()
    start: datetime = START
    seed: int = 0

    def __post_init__(self) -> None:
        if self.band and not 5 <= self.band[0] < self.band[1] / 1.1 < 5000:
            raise BurstwatchError("the band must be LOW HIGH in MHz, from 5 upward and at least 10% wide")

    def observations(self) -> Iterator[Recorded]:
        for number in range(self.count):
            rng = np.random.default_rng([self.seed, number])
            observation = self._background(rng, as_utc(self.start) + timedelta(days=number))
            bursts = _or_random(rng, self.bursts, list(BURSTS), BURSTS_PER_HOUR * observation.seconds / 3600 + 0.5)
            interference = _or_random(rng, self.interference, list(INTERFERENCE), 0.5 if self.backgrounds else 2)
            fill_at_random(rng, observation, bursts, interference)
            yield observation.record()

    def _background(self, rng: Generator, start: datetime) -> Observation:
        if not self.backgrounds:
            return Observation.synthetic(rng, start, 60 * self.minutes, self.band or BANDS[rng.integers(len(BANDS))])
        # Renamed and redated, so that a simulated burst can never pass for a real station's.
        real = read_file(path := self.backgrounds[int(rng.integers(len(self.backgrounds)))])
        if len(real.times) * real.cadence < MIN_BACKGROUND_S:
            raise FileError(path, f"a background must last at least {MIN_BACKGROUND_S} s")
        times = real.times - real.times[0] + to_datetime64(start.timestamp())
        return Observation(rng, replace(real, times=times, receiver=SIMULATED))


def _or_random(rng: Generator, chosen: Sequence[str] | None, names: list[str], mean: float) -> Sequence[str]:
    return rng.choice(names, rng.poisson(mean)).tolist() if chosen is None else chosen
