"""A spectrogram over its background, with labelled bursts."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC

import numpy as np
from matplotlib import colormaps, dates, patheffects, ticker
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from burstwatch.core.boxes import FAMILY
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.background import STEP
from burstwatch.detection.strip import Strip
from burstwatch.plots.raster import frequency_rows, raster

SIZE_INCHES, DPI = (10, 4.2), 160
PIXELS_HIGH, MAX_PIXELS_WIDE = 540, 1800
COLOURS = {"I": "#ffd866", "II": "#4df0ff", "III": "#8dff7a", "IV": "#ffffff"}
MISSING_COLOUR = "#8c8c8c"


def draw_strips(
    strips: Sequence[Strip],
    bursts: Iterable[Burst] = (),
    axes: Axes | None = None,
    colours: str = "magma",
    span: tuple[int, int] | None = None,
) -> Figure:
    """One receiver's strips on one time axis. Gaps and skipped bands are grey. `span` shows only a part."""
    strips = [strip for strip in strips if np.isfinite(strip.db[:, ::STEP]).any()]
    if not strips:
        raise BurstwatchError("nothing to plot: every value is masked")
    if axes is None:
        axes = Figure(SIZE_INCHES, DPI).add_axes((0.07, 0.115, 0.835, 0.81))
    start, end = min(strip.start for strip in strips), max(strip.end for strip in strips)
    start, end = (max(start, span[0]), min(end, span[1])) if span else (start, end)
    rows, logarithmic = frequency_rows(strips, PIXELS_HIGH)
    picture = raster(strips, rows, start, end, MAX_PIXELS_WIDE)
    top = max(float(np.nanpercentile(picture[::3, ::3], 99.5)), 3.0)
    # The picture is already even on the axis's scale, so it simply fills the axes.
    image = axes.imshow(
        picture,
        colormaps[colours].with_extremes(bad=MISSING_COLOUR),
        Normalize(-0.06 * top, top),
        aspect="auto",
        interpolation_stage="data",
        extent=(0, 1, 0, 1),
        transform=axes.transAxes,
    )
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.colorbar(image, axes.inset_axes((1.012, 0, 0.018, 1)), label="Intensity over background [dB]", extend="max")

    _label_axes(axes, start, end, (rows[-1], rows[0]), logarithmic)
    receiver = strips[0].receiver
    title = f"{receiver.station}  {f'receiver {receiver.code}' * bool(receiver.code)}"
    axes.set_title(title.strip(), loc="left", parse_math=False)
    axes.set_title(f"{to_datetime(start):%Y-%m-%d}", loc="right")
    shown = [burst for burst in bursts if burst.start.timestamp() < end and burst.end.timestamp() > start]
    _draw_bursts(axes, sorted(shown, key=lambda burst: burst.start), start, end)
    return figure


def _label_axes(axes: Axes, start: int, end: int, band: tuple[float, float], logarithmic: bool) -> None:
    if logarithmic:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 3, 5, 7)))
        axes.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        axes.yaxis.set_minor_locator(ticker.NullLocator())
    axes.set(xlim=(to_day(start), to_day(end)), ylim=band, xlabel="Time [UTC]", ylabel="Frequency [MHz]")
    axes.xaxis.set_major_locator(dates.AutoDateLocator(UTC, minticks=4, maxticks=13))
    clock = "%H:%M:%S" if end - start < 300 else "%H:%M" if end - start <= DAY_S else "%Y-%m-%d\n%H:%M"
    axes.xaxis.set_major_formatter(dates.DateFormatter(clock, UTC))


def _draw_bursts(axes: Axes, bursts: list[Burst], start: int, end: int) -> None:
    outline = [patheffects.withStroke(linewidth=2, foreground="black")]
    label_width, line_free_from = 0.062 * (end - start), dict[int, float]()
    for burst in bursts:
        colour, left, right = COLOURS[FAMILY[burst.type]], burst.start.timestamp(), burst.end.timestamp()
        size = (right - left) / DAY_S, burst.freq_high_mhz - burst.freq_low_mhz
        axes.add_patch(
            Rectangle((to_day(left), burst.freq_low_mhz), *size, fill=False, edgecolor=colour, linewidth=0.9)
        )
        # A narrow box has its label beside it. A label that would cover another moves down a line.
        x = max(left, start) if right - left > label_width else right
        x = x if x + label_width < end else min(left, end) - label_width
        height = axes.transAxes.inverted().transform(axes.transData.transform((to_day(x), burst.freq_high_mhz)))[1]
        line = math.ceil(20 * (1 - height) - 0.1)
        while line_free_from.get(line, -np.inf) > x:
            line += 1
        line_free_from[line] = x + label_width
        place = (x - start) / (end - start) + 0.003, 0.99 - min(line, 19) / 20
        text = f"{burst.type} {burst.score:.2f}"
        axes.text(*place, text, transform=axes.transAxes, va="top", color=colour, size=8.5, path_effects=outline)


def to_day(seconds: float) -> float:
    return float(dates.date2num(to_datetime(seconds)))
