"""The height and speed of a shock, from points on a lane."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np

from burstwatch.analysis.corona import SOLAR_RADIUS_KM, DensityModel
from burstwatch.core.clock import to_datetime
from burstwatch.core.errors import BurstwatchError
from burstwatch.core.rows import Rows

Lane = Literal["fundamental", "harmonic"]
MULTIPLE: dict[Lane, int] = {"fundamental": 1, "harmonic": 2}
DEFAULT_CORONA = DensityModel("newkirk", 2)
# Receivers that see the same burst differ by about this much in log speed, whatever each fit's own error says.
SCATTER = 0.3
# A wider range is of no use to a forecast. The scatter widens a range only this far.
MAX_LOG_RANGE = math.log(2.19)


class Untraceable(BurstwatchError):
    """There is no speed to give. The message says why."""


class LanePoint(NamedTuple):
    station: str
    receiver: str
    time: datetime
    freq_mhz: float
    lane: str
    height_rsun: float
    fitted_freq_mhz: float


class LanePoints(Rows[LanePoint]):
    row = LanePoint


@dataclass(frozen=True)
class ShockFit:
    """A shock at constant speed. Heights are in solar radii from the Sun's centre.

    Attributes:
        times, frequencies, heights: the points of the lane. Where its band is split, of the lower band.
        fitted_heights: the straight line at those times.
        lane_known_from: `pair` if the other lane was found too, `user`, or `assumption`.
        split: the ratio of the upper band's frequency to the lower's.
        quality: ranks the fits of one burst; it grows with how far the lane falls and how well it lines up.
    """

    corona: DensityModel
    lane: Lane
    times: np.ndarray
    frequencies: np.ndarray
    heights: np.ndarray
    fitted_heights: np.ndarray
    speed_km_s: float
    speed_low_km_s: float
    speed_high_km_s: float
    lane_known_from: str = "user"
    split: float | None = None
    quality: float = 1.0

    def __str__(self) -> str:
        parts = [
            f"{self.speed_km_s:.0f} km/s ({self.speed_low_km_s:.0f} to {self.speed_high_km_s:.0f})",
            str(self.corona),
            self.lane + {"pair": ", paired", "assumption": ", assumed"}.get(self.lane_known_from, ""),
            f"{self.fitted_heights[0]:.2f} to {self.fitted_heights[-1]:.2f} solar radii",
        ]
        return "; ".join([*parts, f"Alfven Mach {self.alfven_mach:.2f}"] if self.split else parts)

    @property
    def fitted_frequencies(self) -> np.ndarray:
        return MULTIPLE[self.lane] * self.corona.frequency(self.fitted_heights)

    @property
    def drift_mhz_s(self) -> float:
        return float(np.ptp(self.fitted_frequencies) / -np.ptp(self.times))

    @property
    def alfven_mach(self) -> float | None:
        """sqrt(X (X + 5) / (2 (4 - X))) of a perpendicular shock, where X = split^2 is the jump in density."""
        return self.split and math.sqrt(self.split**2 * (self.split**2 + 5) / (2 * (4 - self.split**2)))

    def points(self, station: str, receiver: str) -> list[LanePoint]:
        rows = np.stack([self.times, self.frequencies, self.heights, self.fitted_frequencies], axis=1).tolist()
        return [
            LanePoint(station, receiver, to_datetime(time), round(f, 2), self.lane, round(height, 4), round(fitted, 2))
            for time, f, height, fitted in rows
        ]


def fit_lane(points: Sequence[tuple[float, float]], lane: Lane, corona: DensityModel = DEFAULT_CORONA) -> ShockFit:
    """From points of seconds and MHz. Raises `Untraceable`.

    The range of speeds adds, in quadrature of logarithms: a corona half or twice as dense, the fit's error, and the
    scatter between receivers. If the first two alone make it wider than a factor of 2.2, there is no speed.
    """
    times, frequencies = np.array(sorted(points), float).reshape(-1, 2).T
    heights = corona.radii(frequencies / MULTIPLE[lane])
    above = np.isfinite(heights)
    if 2 * above.sum() < len(above):
        raise Untraceable(f"{corona} puts this {lane} under the photosphere; choose a denser corona")
    times, frequencies, heights = times[above], frequencies[above], heights[above]
    if len(set(times.tolist())) < 2:
        raise Untraceable("a lane needs points at two times or more")
    slope, fitted = _line(times, heights)
    if slope <= 0:
        raise Untraceable("the lane does not fall in frequency")
    # Neighbouring points stray together, so only about one in four is independent.
    spread = np.std(heights - fitted) / np.std(times) / math.sqrt(max(len(times) / 4, 1))
    others = (replace(corona, fold=corona.fold * fold).radii(corona.frequency(fitted), lowest=0.5) for fold in (0.5, 2))
    least = np.hypot(np.log([_line(times, other)[0] / slope for other in others]), spread / slope)
    if not least.sum() < MAX_LOG_RANGE:
        raise Untraceable("the lane is too ragged, too short or too far out to fix a speed")
    wide = np.hypot(least, SCATTER)
    down, up = (least + (wide - least) * min((MAX_LOG_RANGE - least.sum()) / (wide - least).sum(), 1)).tolist()
    speed = slope * SOLAR_RADIUS_KM
    return ShockFit(
        corona, lane, times, frequencies, heights, fitted, speed, speed / math.exp(down), speed * math.exp(up)
    )


def _line(times: np.ndarray, heights: np.ndarray) -> tuple[float, np.ndarray]:
    """The least-squares slope, and the line at each time."""
    offsets = times - times.mean()
    slope = float(offsets @ heights / (offsets @ offsets))
    return slope, heights.mean() + slope * offsets
