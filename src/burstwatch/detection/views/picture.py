"""The papers' views: a quarter of an hour drawn as a picture without axes, highest frequency on top."""

import math
from typing import Annotated, Literal, NamedTuple

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field

from burstwatch.core.resample import resample
from burstwatch.detection.strip import Strip

PICTURE_S = 900
# A strip up to this long is one picture. A longer one is covered by pictures that start at most TILE_STEP_S apart.
LONGEST_TILE_S, TILE_STEP_S = 960, 720
COMMON_BAND_MHZ = 450.0, 50.0
COMMON_ROWS = 640
Side = Annotated[int, Field(ge=64, le=4096, multiple_of=32)]
Style = Literal["channels", "colour", "z-score", "mean-max"]


class Rendering(NamedTuple):
    """RGB pixels (height, width, 3), the seconds they span, and MHz at even steps from their top to their bottom."""

    pixels: np.ndarray
    start: float
    end: float
    frequencies: np.ndarray

    def to_physical(self, corners: np.ndarray) -> np.ndarray:
        """From pixel corners (n, 4) to start, low MHz, end, high MHz."""
        (height, width), result = self.pixels.shape[:2], np.empty(corners.shape)
        result[:, ::2] = np.interp(corners[:, ::2], [0, width], [self.start, self.end])
        result[:, 1::2] = np.interp(corners[:, :0:-2], np.linspace(0, height, len(self.frequencies)), self.frequencies)
        return result

    def to_pixels(self, physical: np.ndarray) -> np.ndarray:
        """The reverse of `to_physical`, cut to the picture."""
        (height, width), result = self.pixels.shape[:2], np.empty(physical.shape)
        result[:, ::2] = np.interp(physical[:, ::2], [self.start, self.end], [0, width])
        rows = np.linspace(0, height, len(self.frequencies))
        result[:, 1::2] = np.interp(-physical[:, :0:-2], -self.frequencies, rows)
        return result


class PictureView(BaseModel):
    """A size, and a way to draw FITS data at it.

    Attributes:
        style: `channels` is grey with rows in channel order, like the archive's quick-look pictures. `colour` has the
            same rows in the jet colours of Wang et al.'s plots. `z-score` is the grey view of Tassan-Din et al., on a
            logarithmic axis from 450 to 50 MHz, and `mean-max` is their other normalisation of it.
    """

    style: Style = "channels"
    width: Side = 640
    height: Side = 640

    def fit(self, pixels: np.ndarray) -> np.ndarray:
        """A grey or RGB picture as RGB, at this view's size."""
        return np.array(
            Image.fromarray(pixels).resize((self.width, self.height), Image.Resampling.BILINEAR).convert("RGB")
        )

    def render(self, strip: Strip) -> Rendering:
        """Of a strip with at least two usable channels. One shorter than a quarter of an hour is padded."""
        usable = np.isfinite(strip.db).any(axis=1)
        db, frequencies = strip.db[usable], strip.frequencies[usable]
        if self.style in ("z-score", "mean-max"):
            shade, frequencies = _common_axis(db, frequencies, self.style)
        else:
            excess = np.nan_to_num(db - np.nanmedian(db[:, ::4], axis=1, keepdims=True))
            shade = excess / max(excess.max(), 1e-3) if self.style == "colour" else 0.15 + excess / 10
        shade = np.pad(shade, ((0, 0), (0, max(PICTURE_S - shade.shape[1], 0))))
        pixels = (255 * shade.clip(0, 1)).astype(np.uint8)
        if self.style == "colour":
            from matplotlib import colormaps

            pixels = colormaps["jet"](pixels, bytes=True)[..., :3]
        return Rendering(self.fit(pixels), strip.start, strip.start + shade.shape[1], frequencies)


def as_input(pixels: np.ndarray) -> np.ndarray:
    """RGB pixels as a network takes them: (3, height, width), from 0 to 1."""
    return pixels.transpose(2, 0, 1) / np.float32(255)


def tiles(strip: Strip) -> list[Strip]:
    length = strip.end - strip.start
    if length <= LONGEST_TILE_S:
        return [strip]
    starts = np.linspace(strip.start, strip.end - PICTURE_S, math.ceil((length - PICTURE_S) / TILE_STEP_S) + 1)
    return [strip.between(round(start), round(start) + PICTURE_S) for start in starts]


def _common_axis(db: np.ndarray, frequencies: np.ndarray, style: Style) -> tuple[np.ndarray, np.ndarray]:
    """Section 3.1 of Tassan-Din et al. The paper leaves the grey scale open; here it spans -1 to 5 deviations."""
    axis = np.geomspace(*COMMON_BAND_MHZ, COMMON_ROWS)
    covered = (axis <= frequencies[0]) & (axis >= frequencies[-1])
    shade = np.zeros((COMMON_ROWS, db.shape[1]), np.float32)
    if covered.any():
        centred = np.nan_to_num(db - np.nanmean(db, axis=1, keepdims=True))
        rows = resample(centred, np.interp(-axis[covered], -frequencies, np.arange(len(db))), axis=0)
        if style == "z-score":
            shade[covered] = (rows / max(rows.std(), 1e-3) + 1) / 6
        else:
            shade[covered] = (5 * rows / np.maximum(rows.max(axis=1, keepdims=True), 1e-3) + 1) / 6
    return shade, axis
