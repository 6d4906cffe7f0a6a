"""Labelled data in the one form that composing reads, whether it came from FITS files or from pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from burstwatch.core.clock import to_datetime
from burstwatch.core.spectrogram import Source
from burstwatch.datasets.labels import Entry, read_pixels
from burstwatch.datasets.marks import Mark
from burstwatch.datasets.strips import labelled_runs
from burstwatch.detection.strip import Strip
from burstwatch.detection.views.picture import PICTURE_S
from burstwatch.detection.views.scout import to_grey

# Above this median grey the background lies mid-way up a colour map, and bursts may look darker than it.
PALE = 100


@dataclass(frozen=True, eq=False)
class Scene:
    """A continuous stretch of one receiver, or one picture.

    Attributes:
        values: (channels, columns). Decibels, or grey levels for a picture.
        frequencies: MHz; None for a picture.
        day: scenes of one day show the same events, so they share their chance to be drawn.
    """

    values: np.ndarray
    frequencies: np.ndarray | None
    marks: list[Mark]
    station: str
    day: str
    seconds_per_column: float = 1.0


def load_scenes(entries: Sequence[Entry]) -> Iterator[Scene]:
    for strips, files in labelled_runs(entry for entry in entries if entry.size is None):
        yield from (_from_strip(strip, files) for strip in strips)
    for entry in (entry for entry in entries if entry.size):
        grey = to_grey(read_pixels(entry.path))
        marks = [Mark(kind, x0, y0 - 0.5, x1, y1 - 0.5, sure) for kind, x0, y0, x1, y1, sure in entry.labels]
        if not marks or np.median(grey[::4, ::4]) <= PALE:
            yield Scene(grey, None, marks, entry.station, entry.day, PICTURE_S / grey.shape[1])


def _from_strip(strip: Strip, files: dict[Source, list[Entry]]) -> Scene:
    used = np.isfinite(strip.db).any(axis=1)
    db, frequencies, marks = strip.db[used], strip.frequencies[used], []
    for source in strip.sources:
        for kind, start, low, end, high, sure in files[source][0].labels:
            top, bottom = np.interp([-high, -low], -frequencies, np.arange(len(frequencies))).tolist()
            offset = source.start - strip.start
            marks.append(Mark(kind, offset + start, top, offset + end, bottom, sure))
    if np.isnan(db).any():
        db = np.where(np.isnan(db), np.nanmedian(db, axis=1, keepdims=True), db)
    return Scene(db, frequencies, marks, strip.receiver.station, f"{to_datetime(strip.start):%Y-%m-%d}")
