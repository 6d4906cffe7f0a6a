"""From Type II bursts and their files to shock speeds."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from burstwatch.analysis.corona import DensityModel
from burstwatch.analysis.network.coverage import Network
from burstwatch.analysis.network.grouping import group, sight
from burstwatch.analysis.shock.fit import DEFAULT_CORONA, Lane, ShockFit, Untraceable
from burstwatch.analysis.shock.tracing import trace_shock
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import iso, to_datetime
from burstwatch.detection.background import estimate_background
from burstwatch.detection.strip import Strip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The background is taken from this far to either side of the burst.
CONTEXT_S = 900


class Shock(NamedTuple):
    """One receiver's Type II, with its fit or the reason why there is none."""

    burst: Burst
    fit: ShockFit | None
    reason: str = ""

    @property
    def caption(self) -> str:
        return str(self.fit or f"no speed: {self.reason}")

    def draw(self, strip: Strip) -> "Figure":
        from burstwatch.plots.shock import draw_shock

        fit = self.fit
        lane = (fit.times, fit.frequencies, fit.fitted_frequencies, fit.heights, fit.fitted_heights) if fit else None
        return draw_shock(strip, self.burst, lane, self.caption)

    def summary(self) -> dict[str, Any]:
        """For JSON. Every number is None if the lane could not be traced."""
        burst, fit = self.burst, self.fit

        def number(name: str, digits: int | None = None) -> float | None:
            return None if (value := getattr(fit, name, None)) is None else round(value, digits)

        return {
            "start": iso(burst.start),
            "end": iso(burst.end),
            **{name: number(name) for name in ("speed_km_s", "speed_low_km_s", "speed_high_km_s")},
            "station": burst.station,
            "receiver": burst.receiver,
            "density_model": fit and str(fit.corona),
            "lane": fit and fit.lane,
            "lane_known_from": fit and fit.lane_known_from,
            "fit_start": fit and iso(to_datetime(fit.times[0])),
            "fit_end": fit and iso(to_datetime(fit.times[-1])),
            "height_start_rsun": fit and round(float(fit.fitted_heights[0]), 3),
            "height_end_rsun": fit and round(float(fit.fitted_heights[-1]), 3),
            "drift_mhz_s": number("drift_mhz_s", 4),
            "band_split": number("split", 2),
            "alfven_mach": number("alfven_mach", 2),
            "reason": self.reason or None,
        }


def strip_around(burst: Burst, strips: Iterable[Strip]) -> Strip | None:
    """Of its receiver's strips."""
    start, end = burst.box[1:3]
    holding = (strip for strip in strips if strip.start <= (start + end) / 2 <= strip.end)
    return next((s.between(math.floor(start) - CONTEXT_S, math.ceil(end) + CONTEXT_S) for s in holding), None)


def measure_shock(
    burst: Burst, strips: Iterable[Strip], corona: DensityModel = DEFAULT_CORONA, lane: Lane | None = None
) -> Shock:
    if (window := strip_around(burst, strips)) is None:
        return Shock(burst, None, "its files cannot be read")
    try:
        return Shock(burst, trace_shock(window, estimate_background(window.db), burst.box, corona, lane))
    except Untraceable as error:
        return Shock(burst, None, str(error))


def by_event(shocks: Sequence[Shock]) -> list[list[Shock]]:
    """The receivers' bursts, grouped as the network's events are."""
    of_burst = {shock.burst: shock for shock in shocks}
    return [[of_burst[s.burst] for s in members] for members in group(sight(of_burst, Network([], {}), {}))]


def representative(shocks: Sequence[Shock]) -> Shock:
    """The fit with the median speed, where better fits weigh more; or the likeliest burst, if none was traced."""
    fitted = sorted(
        ((shock.fit.speed_km_s, shock.fit.quality, shock) for shock in shocks if shock.fit), key=lambda f: f[:2]
    )
    weights = list(accumulate(quality for _, quality, _ in fitted))
    middle = (shock for (_, _, shock), weight in zip(fitted, weights, strict=True) if weight >= weights[-1] / 2)
    return next(middle, max(shocks, key=lambda shock: shock.burst.score))
