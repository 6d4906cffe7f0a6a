"""A simulated observation: bursts and interference on a background, digitised as CALLISTO does it."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from burstwatch.core.boxes import Box
from burstwatch.core.clock import as_utc, to_datetime64
from burstwatch.core.spectrogram import DB_PER_DIGIT, Location, Receiver, Spectrogram
from burstwatch.datasets.simulate.inject import inject, scaled_to
from burstwatch.datasets.simulate.interference import INTERFERENCE
from burstwatch.datasets.simulate.receiver import antenna_response, quiet_background
from burstwatch.detection.background import estimate_background

CADENCE = 0.25
SIMULATED = Receiver("SIMULATED", "01", Location(47.0, 8.0))
# The last rows of a file: one at the lowest frequency, one that holds the tuner's gain, and the test pattern.
TAIL_ROWS, PATTERN_ROWS, TUNER_GAIN = 7, 6, 100


class Recorded(NamedTuple):
    spectrogram: Spectrogram
    labels: list[Box]


class Observation:
    """Start from a background, add bursts and interference, then `record`."""

    def __init__(self, rng: Generator, background: Spectrogram) -> None:
        self._rng, self._background = rng, background
        self._good = ~background.bad_channels
        self.frequencies, self.cadence = background.frequencies[self._good], background.cadence
        self._db = background.values[self._good] * np.float32(background.db_per_unit)
        self._db = self._db.astype(np.float32, copy=False)
        self._quiet = estimate_background(self._db)
        self._response = antenna_response(rng, self.frequencies)[:, None]
        self._labels: list[Box] = []

    @classmethod
    def synthetic(
        cls, rng: Generator, start: datetime, seconds: float, band: tuple[float, float], channels: int = 200
    ) -> "Observation":
        """On a receiver that sees nothing but noise. Its last rows hold the test pattern, as many real ones do."""
        samples = round(seconds / CADENCE)
        values = quiet_background(rng, channels, samples) / np.float32(DB_PER_DIGIT)
        values[-TAIL_ROWS:] = TUNER_GAIN
        values[-PATTERN_ROWS:] = np.arange(samples) % 255
        frequencies = np.pad(np.linspace(band[1], band[0], channels - TAIL_ROWS).round(3), (0, TAIL_ROWS), "edge")
        times = to_datetime64(as_utc(start).timestamp() + CADENCE * np.arange(samples))
        bad = np.arange(channels) >= channels - TAIL_ROWS
        return cls(rng, Spectrogram(values, times, frequencies, bad, receiver=SIMULATED))

    @property
    def seconds(self) -> float:
        return self._db.shape[1] * self.cadence

    def add_burst(self, kind: str, power: np.ndarray, onset_s: float, peak_db: float) -> Box | None:
        """`power` comes from one of `BURSTS`, for `frequencies` and `cadence`. Returns the label, if it shows."""
        power = scaled_to(power * self._response, peak_db)
        mark = inject(kind, power, self._db, round(onset_s / self.cadence), self._quiet, self.cadence)
        if mark is None:
            return None
        start, last = self._background.seconds[[int(mark.left), int(mark.right) - 1]].tolist()
        low, high = self.frequencies[[int(mark.bottom), int(mark.top)]].tolist()
        self._labels.append(Box(kind, start, last + self.cadence, low, high, sure=mark.sure))
        return self._labels[-1]

    def add_interference(self, kind: str) -> None:
        INTERFERENCE[kind](self._rng, self._db, self.cadence)

    def record(self) -> Recorded:
        """Rounded to whole digits, and saturating at the top of the converter's range."""
        values = self._background.values.astype(np.float32)
        values[self._good] = self._db / DB_PER_DIGIT
        digits = np.rint(np.nan_to_num(values, copy=False).clip(0, 254, out=values), out=values).astype(np.uint8)
        spectrogram = replace(self._background, values=digits, db_per_unit=DB_PER_DIGIT, sources=())
        return Recorded(spectrogram, sorted(self._labels, key=lambda box: box.start))
