"""Labelled entries as pictures in a view: pictures are resized, and FITS files are drawn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, get_args

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from burstwatch.datasets.labels import Entry, Label, read_pixels
from burstwatch.datasets.strips import read_labelled
from burstwatch.detection.strip import to_strips
from burstwatch.detection.views.picture import PictureView, Style, tiles
from burstwatch.io.callisto import peek_file

# A label with less than this share of its band in view is no longer sure.
MIN_SHARE_IN_VIEW = 0.3
STYLE_KEY = "burstwatch-style"


class Picture(NamedTuple):
    """RGB pixels at the view's size, with labels in those pixels."""

    pixels: np.ndarray
    labels: list[Label]
    start: float | None


def render(entry: Entry, view: PictureView) -> list[Picture]:
    """One picture, or several for a FITS file that is long or has gaps, or none if its band is out of view."""
    if entry.size:
        x, y = view.width / entry.size[0], view.height / entry.size[1]
        labels = [Label(kind, x0 * x, y0 * y, x1 * x, y1 * y, sure) for kind, x0, y0, x1, y1, sure in entry.labels]
        return [Picture(view.fit(read_pixels(entry.path)), labels, entry.start)]
    assert entry.start is not None
    physical = np.array([label.corners for label in entry.labels]).reshape(-1, 4) + [entry.start, 0] * 2
    pictures = []
    for rendering in (view.render(tile) for strip in to_strips(read_labelled(entry)) for tile in tiles(strip)):
        if not rendering.pixels.any():
            continue
        corners = rendering.to_pixels(physical)
        shown, labels = rendering.to_physical(corners), []
        for label, (x0, y0, x1, y1), (_, low, _, high) in zip(entry.labels, corners.tolist(), shown, strict=True):
            if x1 > x0 and y1 > y0:
                enough = np.log(high / low) >= MIN_SHARE_IN_VIEW * np.log(label.y1 / label.y0)
                labels.append(Label(label.type, x0, y0, x1, y1, label.sure and bool(enough)))
        pictures.append(Picture(rendering.pixels, labels, rendering.start))
    return pictures


def style_of(picture: Path) -> Style:
    """How FITS files must be drawn to look like this picture: as it says itself, or else by whether it is grey."""
    with Image.open(picture) as image:
        style: Any = image.info.get(STYLE_KEY)
    if style in get_args(Style):
        return "z-score" if style == "mean-max" else style
    pixels = read_pixels(picture)
    return "channels" if pixels.ndim == 2 or np.ptp(pixels, axis=2).mean() < 3 else "colour"


def render_files(entries: Iterable[Entry], views: Sequence[PictureView]) -> Iterator[Entry]:
    """Each entry in each view, as a PNG file that lasts until the next is asked for."""
    with TemporaryDirectory() as folder:
        for entry in entries:
            for view in views:
                notes = PngInfo()
                notes.add_text(STYLE_KEY, style_of(entry.path) if entry.size else view.style)
                for pixels, labels, start in render(entry, view):
                    stem = entry.path.stem if entry.size or start is None else _dated_name(entry, start)
                    path = Path(folder, f"{stem}{f'_{view.style}' * (len(views) > 1)}.png")
                    Image.fromarray(pixels).save(path, pnginfo=notes)
                    yield replace(entry, path=path, labels=tuple(labels), size=(view.width, view.height))
                    path.unlink()


def _dated_name(entry: Entry, start: float) -> str:
    """A picture's name is all that tells its station and time."""
    return peek_file(entry.path).receiver.name_at(start)
