"""Scout's view: the mapping from a window to the network's input and back, shared by training and detection."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from burstwatch.core.resample import resize
from burstwatch.detection.background import Background, estimate_background, excess
from burstwatch.detection.views.picture import PICTURE_S

ROWS = 96
# Rows are even in log(f + offset): close to logarithmic, without spending half the picture on short wave.
WARP_OFFSET_MHZ = 30.0
# A skipped band takes at most this share of the height.
MAX_STEP = 1 / 40
COLUMN_MULTIPLE = 32
BLOCK_ROWS = 24
PICTURE_CHANNELS, DB_PER_GREY = 192, 0.05


@dataclass(frozen=True, eq=False)
class View:
    """A window as the network sees it: one column a second, highest frequency on top.

    Attributes:
        image: (1, ROWS, columns), asinh of the excess over the background in units of the noise.
        bands: (2, ROWS, 1), log(f / 100 MHz) of each row and a flag that it is known.
        channel_rows: where each of the window's channels lies, in rows from the top edge.
    """

    image: np.ndarray
    bands: np.ndarray
    channel_rows: np.ndarray

    def to_rows(self, channels: np.ndarray) -> np.ndarray:
        """From fractional channel indices."""
        return np.interp(channels, np.arange(len(self.channel_rows)), self.channel_rows)


def make_view(db: np.ndarray, frequencies: np.ndarray | None, background: Background) -> View:
    """Of (channels, seconds) with at least two usable channels. Without frequencies, channels are spaced evenly."""
    usable = np.flatnonzero(background.usable)
    positions = _channel_positions(None if frequencies is None else frequencies[usable], len(usable))
    noise = background.noise[usable]

    # Where channels share a row, the calm ones decide it: this removes most narrow interference.
    weights = _overlaps(positions) / background.unrest[usable] ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    # Clean rows share one scale, so that a burst keeps its shape; noisier rows are turned down.
    row_noise = weights @ noise
    weights /= np.maximum(row_noise, np.sort(row_noise)[ROWS // 2])[:, None]
    mixing = np.zeros((ROWS, len(db)), np.float32)
    mixing[:, usable] = weights / 2

    columns = db.shape[1]
    image = np.empty((1, ROWS, columns + -columns % COLUMN_MULTIPLE), np.float32)
    over = excess(db, background)
    for top in range(0, ROWS, BLOCK_ROWS):  # neighbouring rows draw on few channels
        block = mixing[top : top + BLOCK_ROWS]
        first, last = np.flatnonzero(block.any(axis=0))[[0, -1]]
        _asinh(block[:, first : last + 1] @ over[first : last + 1], image[0, top : top + BLOCK_ROWS, :columns])
    image[0, :, columns:] = 0

    bands = np.zeros((2, ROWS, 1), np.float32)
    if frequencies is not None:
        bands[0, :, 0] = np.interp(np.arange(ROWS) + 0.5, positions, np.log(frequencies[usable] / 100))
        bands[1] = 1
    return View(image, bands, np.interp(np.arange(len(db)), usable, positions))


def view_of_picture(pixels: np.ndarray) -> View:
    """Of a grey or RGB picture of a quarter of an hour, whose frequencies and contrast are unknown."""
    db = resize(to_grey(pixels), PICTURE_CHANNELS, PICTURE_S) * np.float32(DB_PER_GREY)
    return make_view(db, None, estimate_background(db))


def to_grey(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else np.asarray(Image.fromarray(pixels).convert("L"))


def _asinh(values: np.ndarray, out: np.ndarray) -> None:
    """Five times faster than `np.arcsinh` on CPUs without AVX-512."""
    size = np.abs(values)
    root = np.square(np.minimum(size, 1e15, out=size))  # the square must stay finite
    root += 1
    size += np.sqrt(root, out=root)
    np.copysign(np.log(size, out=size), values, out=out)


def _channel_positions(frequencies: np.ndarray | None, count: int) -> np.ndarray:
    steps = np.ones(count - 1) if frequencies is None else -np.diff(np.log(frequencies + WARP_OFFSET_MHZ))
    steps = np.minimum(steps, max(steps.sum() * MAX_STEP, np.sort(steps)[len(steps) // 2])) + 1e-9
    return np.concatenate([[0], np.cumsum(steps)]) * (ROWS / steps.sum())


def _overlaps(positions: np.ndarray) -> np.ndarray:
    """(ROWS, channels): how much each channel counts for each row. Triangles as wide as the coarser of the two."""
    reach = np.maximum(np.diff(positions, prepend=0), np.diff(positions, append=ROWS)).clip(min=0.9)
    distance = np.abs(np.arange(0.5, ROWS, dtype=np.float32)[:, None] - positions.astype(np.float32))
    return np.maximum(1 - distance / reach.astype(np.float32), 0)
