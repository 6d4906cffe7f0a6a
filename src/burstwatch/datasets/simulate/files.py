"""Saves simulated observations as a labelled set of 15-minute CALLISTO files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from burstwatch.core.spectrogram import Spectrogram
from burstwatch.datasets.formats import fits_csv
from burstwatch.datasets.labels import Entry, Label
from burstwatch.datasets.simulate.observation import Recorded
from burstwatch.io.atomic import atomic_folder
from burstwatch.io.callisto_writer import write_file

FILE_S = 900


def write_files(recorded: Recorded, folder: Path) -> list[Entry]:
    """Each label is cut to the files it touches."""
    entries = []
    for part in _cut(recorded.spectrogram):
        start, end = float(part.seconds[0]), float(part.seconds[-1]) + part.cadence
        path = folder / f"{part.receiver.name_at(start)}.fit.gz"
        write_file(part, path, origin="burstwatch simulator")
        labels = tuple(
            Label(box.type, max(box.start, start) - start, box.low, min(box.end, end) - start, box.high, box.sure)
            for box in recorded.labels
            if box.start < end and box.end > start
        )
        entries.append(Entry(path, labels, None, part.receiver.station, start))
    return entries


def write_simulated(observations: Iterable[Recorded], folder: Path, split: str) -> int:
    """Returns the number of files."""
    with atomic_folder(folder) as scratch:
        entries = [entry for recorded in observations for entry in write_files(recorded, scratch / split)]
        fits_csv.write({split: entries}, scratch)
    return len(entries)


def _cut(spectrogram: Spectrogram) -> Iterator[Spectrogram]:
    for run in spectrogram.runs():
        seconds = spectrogram.seconds[run]
        # A last piece of a few seconds stays with the file before it.
        cuts = run.start + np.searchsorted(seconds, np.arange(seconds[0], seconds[-1] - 10, FILE_S))
        for first, last in pairwise([*cuts, run.stop]):
            yield replace(spectrogram, values=spectrogram.values[:, first:last], times=spectrogram.times[first:last])
