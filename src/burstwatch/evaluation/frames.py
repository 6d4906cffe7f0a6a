"""Runs a detector over a dataset, and pairs what it finds in each entry with that entry's labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from burstwatch.analysis.assembly import Thresholds, assemble_bursts
from burstwatch.analysis.findings import search_strips
from burstwatch.core.boxes import BURST_TYPES, Box, Detections
from burstwatch.core.spectrogram import DB_PER_DIGIT
from burstwatch.datasets.labels import Entry, Label, read_pixels
from burstwatch.datasets.strips import labelled_runs
from burstwatch.detection.detector import Detector

# Precision-recall curves need the weak detections too.
LOWEST_SCORE = 0.01
# A shorter end of a burst that lies mostly in another file is not counted in this one.
SLIVER_S = 10
III, IIIS = BURST_TYPES.index("III"), BURST_TYPES.index("IIIs")


class Frame(NamedTuple):
    """In pixels for a picture; in seconds from the file's start and log MHz for FITS. `doubtful` is corners (n, 4)."""

    entry: Entry
    truth: Detections
    doubtful: np.ndarray
    found: Detections

    def merge_iii(self) -> "Frame":
        """Counts groups as Type III, on both sides."""
        truth, found = (side._replace(labels=np.where(side.labels == IIIS, III, side.labels)) for side in self[1::2])
        return self._replace(truth=truth, found=found)


def find_frames(
    detector: Detector, entries: Sequence[Entry], noise: float = 0, advance: Callable[[int], None] = lambda _: None
) -> list[Frame]:
    """In the entries' order. `noise` is a Gaussian deviation to add: grey levels, or digits on one-second means."""
    rng, found = np.random.default_rng(0), {}
    for entry, detections in _detect(detector, entries, noise, rng):
        found[entry.path] = detections
        advance(1)
    frames = [_frame(entry, found[entry.path]) for entry in entries]
    return frames if "IIIs" in detector.types else [frame.merge_iii() for frame in frames]


def _detect(
    detector: Detector, entries: Sequence[Entry], noise: float, rng: Generator
) -> Iterator[tuple[Entry, Detections]]:
    for entry in (entry for entry in entries if entry.size):
        pixels = read_pixels(entry.path)
        if noise:
            pixels = np.rint(pixels + rng.normal(0, noise, pixels.shape)).clip(0, 255).astype(np.uint8)
        yield entry, detector.find_in_picture(pixels, LOWEST_SCORE)
    for strips, files in labelled_runs(entry for entry in entries if not entry.size):
        if noise:
            strips = [
                replace(s, db=s.db + noise * DB_PER_DIGIT * rng.standard_normal(s.db.shape, np.float32)) for s in strips
            ]
        windows = search_strips(strips, detector, LOWEST_SCORE)
        boxes = [burst.box for burst in assemble_bursts(windows, Thresholds.of(detector, LOWEST_SCORE))]
        for (_, start, end), copies in files.items():
            cut = [(box, max(box.start, start) - start, min(box.end, end) - start) for box in boxes]
            inside = (
                b._replace(start=x0, end=x1) for b, x0, x1 in cut if x1 - x0 >= min(SLIVER_S, (b.end - b.start) / 2)
            )
            detections = Detections.of_boxes(inside)
            yield from ((entry, detections) for entry in copies)


def _frame(entry: Entry, found: Detections) -> Frame:
    def placed(labels: list[Label]) -> Detections:
        kinds = [label.type if label.type in BURST_TYPES else "I" for label in labels]
        if entry.size:
            return Detections.of(
                (label.corners, 1, BURST_TYPES.index(k)) for label, k in zip(labels, kinds, strict=True)
            )
        return Detections.of_boxes(Box(k, b.x0, b.x1, b.y0, b.y1) for b, k in zip(labels, kinds, strict=True))

    # Labels of noise storms are too few and too loose to judge by, so Type I is left out on both sides.
    found = found.select(found.labels != BURST_TYPES.index("I"))
    bursts = [label for label in entry.bursts if label.type != "I"]
    return Frame(entry, placed(bursts), placed([label for label in entry.labels if label not in bursts]).corners, found)
