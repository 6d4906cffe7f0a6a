"""A dataset in memory: a list of entries, each a picture or a FITS file with its labels."""

import re
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.core.clock import to_datetime
from burstwatch.core.errors import FileError
from burstwatch.detection.views.picture import PICTURE_S
from burstwatch.io.callisto import station_and_start

LABEL_TYPES = (*BURST_TYPES, "other")
SPELLINGS = {kind.lower(): kind for kind in LABEL_TYPES} | dict(
    zip(("1", "2", "3", "3s", "4", "5"), BURST_TYPES, strict=True)
)
SPELLINGS |= {"groupofiii": "IIIs", "iiigroup": "IIIs", "iiig": "IIIs"}
# A box may stick out of its picture by this share of the picture, as drawn boxes do. It is then cut to fit.
OVERHANG = 0.02


class Label(NamedTuple):
    """Pixel corners in a picture. In a FITS file, x is seconds from the file's start and y is MHz.

    A label that is not `sure` marks a doubtful region: finding it is neither right nor wrong.
    """

    type: str
    x0: float
    y0: float
    x1: float
    y1: float
    sure: bool = True

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.x0, self.y0, self.x1, self.y1


@dataclass(frozen=True)
class Entry:
    """`size` is a picture's width and height, and None for FITS. `start` is seconds since 1970, if it is known."""

    path: Path
    labels: tuple[Label, ...]
    size: tuple[int, int] | None
    station: str
    start: float | None
    seconds: float = PICTURE_S

    @property
    def day(self) -> str:
        """An entry of unknown date is a day of its own."""
        return self.path.name if self.start is None else f"{to_datetime(self.start):%Y-%m-%d}"

    @property
    def bursts(self) -> list[Label]:
        return [label for label in self.labels if label.sure and label.type in BURST_TYPES]


def label_type(name: str) -> str:
    """A type's own spelling, from any of `iii`, `Type III`, `type3`, `III-s`, `Group of Type III` and the like."""
    try:
        return SPELLINGS[re.sub(r"type|[\s_-]", "", name.lower())]
    except KeyError:
        raise ValueError(f"unknown type {name!r}; the types are {', '.join(LABEL_TYPES)}") from None


def picture_size(picture: Path, source: Path) -> tuple[int, int]:
    """`source` is the label file that names the picture."""
    try:
        with Image.open(picture) as image:
            return image.size
    except FileNotFoundError:
        raise FileError(source, f"the picture {picture} is missing") from None
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise FileError(source, f"the picture {picture} cannot be read: {error}") from error


def picture_entry(
    picture: Path, source: Path, labels: dict[str, Label], stated_size: tuple[int, int] | None = None
) -> Entry:
    """Checks a picture and its labels, which come keyed by their place in `source`."""
    width, height = size = picture_size(picture, source)
    if stated_size and all(stated_size) and stated_size != size:
        raise FileError(source, f"{picture.name} is {width} x {height}, not {stated_size[0]} x {stated_size[1]}")
    checked = (checked_label(label, size, source, f"{place} ({picture.name})") for place, label in labels.items())
    return Entry(picture, tuple(checked), size, *station_and_start(picture.name))


def checked_label(label: Label, size: tuple[int, int], source: Path, place: str) -> Label:
    """With its type spelled as here, and cut to a picture of this size."""
    try:
        return _checked(label, *size)
    except ValueError as error:
        raise FileError(source, f"{place}: {error}") from error


def read_pixels(picture: Path) -> np.ndarray:
    """Grey (height, width) or RGB (height, width, 3)."""
    try:
        with Image.open(picture) as image:
            if image.mode.startswith("I;16"):
                return (np.asarray(image) >> 8).astype(np.uint8)
            return np.asarray(image if image.mode == "L" else image.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise FileError(picture, f"cannot be read: {error}") from error


def _checked(label: Label, width: int, height: int) -> Label:
    kind, corners, limits = label_type(label.type), np.array(label.corners), np.array([width, height] * 2)
    if not all(map(isfinite, corners)) or label.x1 <= label.x0 or label.y1 <= label.y0:
        raise ValueError("the box is empty or inverted")
    x0, y0, x1, y1 = cut = corners.clip(0, limits).tolist()
    if (np.abs(corners - cut) > OVERHANG * limits + 1).any() or x1 <= x0 or y1 <= y0:
        raise ValueError(f"the box lies outside the picture of {width} x {height}")
    return Label(kind, x0, y0, x1, y1, label.sure)
