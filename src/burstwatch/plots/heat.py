"""A heat map over a spectrogram or picture, under the plain one."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from burstwatch.detection.strip import Strip
from burstwatch.plots.spectrogram import draw_strips, to_day

LABEL = "Grad-CAM"


def draw_heat_on_picture(pixels: np.ndarray, heat: np.ndarray, title: str) -> Figure:
    figure, panels = _two_panels()
    for axes in panels:
        axes.imshow(pixels, "gray", aspect="auto")
        axes.set_axis_off()
    height, width = pixels.shape[:2]
    _overlay(panels[1], np.linspace(-0.5, width - 0.5, heat.shape[1]), np.linspace(-0.5, height - 0.5, len(heat)), heat)
    panels[0].set_title(title, loc="left", parse_math=False)
    return figure


def draw_heat_on_strip(strip: Strip, heat: np.ndarray, frequencies: np.ndarray) -> Figure:
    """`heat` spans the strip's time, and has a row at each of `frequencies`."""
    figure, panels = _two_panels()
    for axes, colours in zip(panels, ("magma", "gray"), strict=True):
        draw_strips([strip], axes=axes, colours=colours)
    panels[1].child_axes[0].remove()
    _overlay(panels[1], np.linspace(to_day(strip.start), to_day(strip.end), heat.shape[1]), frequencies, heat)
    return figure


def _two_panels() -> tuple[Figure, list[Axes]]:
    figure = Figure((10, 7.5), 130, layout="constrained")
    return figure, list(figure.subplots(2))


def _overlay(axes: Axes, x: np.ndarray, y: np.ndarray, heat: np.ndarray) -> None:
    mesh = axes.pcolormesh(x, y, heat, cmap="turbo", vmin=0, vmax=1, alpha=0.45, shading="nearest", rasterized=True)
    axes.figure.colorbar(mesh, axes.inset_axes((1.012, 0, 0.018, 1)), label=LABEL)
