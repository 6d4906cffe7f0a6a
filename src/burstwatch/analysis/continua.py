"""Long events, judged against a background of hours.

A window's own background swallows whatever fills the window. So each window leaves a coarse profile of its raw levels,
and the profiles of a whole stretch tell how long a continuum really lasts.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from burstwatch.analysis.peak import Peak
from burstwatch.core.boxes import Box
from burstwatch.detection.background import row_quantile
from burstwatch.detection.strip import Strip

BANDS, CHANNELS_PER_BAND = 16, 12
STEP_S, SAMPLES_PER_STEP = 120, 4
# The background of each hour is a low quantile of the hours around it.
HOUR_STEPS, BACKGROUND_HOURS, BACKGROUND_QUANTILE = 3600 // STEP_S, 4, 0.1
# A continuum lasts while it is over both of these: decibels, and a share of its height where the detector saw it.
MIN_EXCESS_DB, MIN_SHARE = 1.5, 0.45
# The detector places an edge better than a profile does, unless much more lies beyond it.
MIN_GROWTH_S, MAX_GROWTH_S = 900, 6 * 3600
# Everything that can change a long event lies this close to it.
REACH_S = MAX_GROWTH_S + (BACKGROUND_HOURS + 1) * 3600
# A swell is a continuum too slow and smooth for any window to show. Short wave swells every day, with the ionosphere.
SWELL_DB, SWELL_PEAK_DB, SWELL_BANDS, SWELL_MIN_S, SWELL_MIN_MHZ, SWELL_SCORE = 2.5, 5.0, 3, 1800, 30.0, 0.75


class Profile(NamedTuple):
    """Raw dB, (BANDS, steps), from UTC step number `first`. `edges` are the bands' limits in MHz, falling."""

    first: int
    levels: np.ndarray
    edges: tuple[float, ...]


def measure_profile(core: Strip) -> Profile:
    """Each level is a little under the median of its channels and moments, which passes over narrow transmitters."""
    first, last = core.start // STEP_S, -(-core.end // STEP_S)
    moments = (np.arange(first * SAMPLES_PER_STEP, last * SAMPLES_PER_STEP) + 0.5) * (STEP_S / SAMPLES_PER_STEP)
    columns = (moments.astype(np.intp) - core.start).clip(0, core.db.shape[1] - 1)
    rows = np.arange(BANDS * CHANNELS_PER_BAND) * len(core.db) // (BANDS * CHANNELS_PER_BAND)
    blocks = core.db[:, columns][rows].reshape(BANDS, CHANNELS_PER_BAND, -1, SAMPLES_PER_STEP).swapaxes(1, 2)
    levels = row_quantile(blocks.reshape(BANDS * (last - first), -1), 0.4).reshape(BANDS, -1)
    edges = np.nan_to_num(core.frequencies[[*rows[::CHANNELS_PER_BAND], -1]]).round(2)
    return Profile(first, levels.astype(np.float16), tuple(edges.tolist()))


class Hours:
    """The excess over the background of hours, for the profiles of one stretch without gaps."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._first, self._edges = min(profile.first for profile in profiles), np.array(profiles[0].edges)
        steps = max(profile.first + profile.levels.shape[1] for profile in profiles) - self._first
        levels = np.full((BANDS, steps), np.nan, np.float32)
        for first, own, _ in profiles:
            levels[:, first - self._first :][:, : own.shape[1]] = own
        self._excess, reach = np.empty_like(levels), BACKGROUND_HOURS * HOUR_STEPS
        for left in range(-(self._first % HOUR_STEPS), steps, HOUR_STEPS):
            hour, around = (np.s_[:, max(left - more, 0) : left + HOUR_STEPS + more] for more in (0, reach))
            self._excess[hour] = levels[hour] - row_quantile(levels[around], BACKGROUND_QUANTILE)[:, None]
        self._excess[np.isnan(self._excess)] = 0

    def grown(self, box: Box) -> Box:
        """The box, drawn out for as long as its band stays raised."""
        curve, inside = self._curve(box), self._steps(box.start, box.end)
        if not len(curve[inside]):
            return box
        raised = curve >= max(MIN_EXCESS_DB, MIN_SHARE * float(curve[inside].max()))
        before, after = (
            min(int(np.append(side, False).argmin()) * STEP_S, MAX_GROWTH_S)
            for side in (raised[: inside.start + 1][::-1], raised[inside.stop - 1 :])
        )
        return box._replace(
            start=self._time(inside.start + 1) - before if before > MIN_GROWTH_S else box.start,
            end=self._time(inside.stop - 1) + after if after > MIN_GROWTH_S else box.end,
        )

    def stays_raised(self, box: Box, start: float, end: float) -> bool:
        """Whether the band of a box is mostly over the background between two times."""
        return bool((self._curve(box)[self._steps(start, end)] >= MIN_EXCESS_DB).mean() >= 0.8)

    def height(self, box: Box) -> float:
        """The dB that its band reaches for a quarter of its time."""
        return float(np.quantile(self._curve(box)[self._steps(box.start, box.end)], 0.75))

    def peak(self, box: Box) -> Peak:
        bands, steps = self._bands(box), self._steps(box.start, box.end)
        part = self._excess[bands, steps]
        band, step = np.unravel_index(part.argmax(), part.shape)
        frequency = float(self._edges[bands.start + band :][:2].mean())
        return Peak(
            float(part.max()), self._time(steps.start + int(step) + 0.5), min(max(frequency, box.low), box.high)
        )

    def swells(self) -> Iterator[Box]:
        """Broad rises that come and go gradually. A gain step or a turning antenna is sudden, and drift stays."""
        if self._excess.max() < SWELL_PEAK_DB:
            return
        usable = self._excess * (self._edges[1:, None] >= SWELL_MIN_MHZ)
        broad = np.lib.stride_tricks.sliding_window_view(usable, SWELL_BANDS, axis=0).min(axis=2).max(axis=0)
        for left, right in np.flatnonzero(np.diff(broad >= SWELL_DB, prepend=False, append=False)).reshape(-1, 2):
            if left < 2 or right > len(broad) - 2 or not SWELL_MIN_S <= (right - left) * STEP_S <= MAX_GROWTH_S:
                continue
            curve = broad[left - 2 : right + 2]
            height = np.quantile(curve, 0.75)
            if height >= SWELL_PEAK_DB and np.abs(curve[2:] - curve[:-2]).max() < height / 2:
                bands = np.flatnonzero(np.median(usable[:, left:right], axis=1) >= SWELL_DB / 2)
                if len(bands):
                    low, high = self._edges[[bands[-1] + 1, bands[0]]].tolist()
                    yield Box("IV", self._time(left), self._time(right), low, high, SWELL_SCORE)

    def _curve(self, box: Box) -> np.ndarray:
        part = self._excess[self._bands(box)]
        return np.sort(part, axis=0)[len(part) // 2]

    def _bands(self, box: Box) -> slice:
        top, bottom = np.searchsorted(-self._edges[1:-1], [-box.high, -box.low]).tolist()
        return slice(top, bottom + 1)

    def _steps(self, start: float, end: float) -> slice:
        first = min(max(math.floor(start / STEP_S) - self._first, 0), self._excess.shape[1] - 1)
        return slice(first, min(max(math.ceil(end / STEP_S) - self._first, first + 1), self._excess.shape[1]))

    def _time(self, step: float) -> float:
        return float(self._first + step) * STEP_S
