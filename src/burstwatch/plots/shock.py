"""A Type II with its traced lane, beside the shock's height over time."""

from collections.abc import Sequence
from datetime import UTC

import numpy as np
from matplotlib import dates
from matplotlib.figure import Figure

from burstwatch.core.bursts import Burst
from burstwatch.detection.strip import Strip
from burstwatch.plots.spectrogram import COLOURS, DPI, draw_strips, to_day


def draw_shock(strip: Strip, burst: Burst, lane: Sequence[np.ndarray] | None, caption: str) -> Figure:
    """`lane` is times, frequencies, fitted frequencies, heights and fitted heights."""
    figure = Figure((12, 4.4), DPI)
    picture = figure.add_axes((0.06, 0.115, 0.54, 0.74))
    start, end = burst.box[1:3]
    margin = max(0.15 * (end - start), 60)
    draw_strips([strip], [burst], picture, span=(int(start - margin), int(end + margin)))
    figure.suptitle(caption, x=0.06, ha="left", parse_math=False)
    if lane:
        times, frequencies, fitted_frequencies, heights, fitted_heights = lane
        days = [to_day(seconds) for seconds in times]
        picture.plot(days, frequencies, ".", color="white", markeredgecolor="black", markeredgewidth=0.4, scaley=False)
        picture.plot(days, fitted_frequencies, color=COLOURS["II"], linewidth=1.2, scaley=False)
        climb = figure.add_axes((0.74, 0.115, 0.245, 0.74))
        climb.plot(days, heights, ".", color="0.3")
        climb.plot(days, fitted_heights, color="tab:blue")
        climb.set(xlabel="Time [UTC]", ylabel="Distance from the Sun's centre [solar radii]")
        climb.xaxis.set_major_locator(dates.AutoDateLocator(UTC, minticks=2, maxticks=5))
        climb.xaxis.set_major_formatter(dates.DateFormatter("%H:%M:%S" if np.ptp(times) < 240 else "%H:%M", UTC))
    return figure
