"""Saves simulated observations as a labelled set of 15-minute CALLISTO files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from burstwatch.core.boxes import Box
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Source, Spectrogram
from burstwatch.datasets.fits_set import write_labels
from burstwatch.datasets.simulate.observation import SIMULATED, Recorded
from burstwatch.io.callisto_writer import archive_name, write_file

FILE_S = 900


def write_files(recorded: Recorded, folder: Path) -> list[tuple[Source, list[Box]]]:
    """Returns each file with the labels that touch it."""
    written = []
    for part in _cut(recorded.spectrogram):
        source = Source(archive_name(part), part.seconds[0], part.seconds[-1] + part.cadence)
        write_file(part, folder / source.name, origin="burstwatch simulator")
        written.append((source, [box for box in recorded.labels if box.start < source.end and box.end > source.start]))
    return written


def write_dataset(observations: Iterable[Recorded], folder: Path, split: str) -> int:
    """Returns the number of files. The folder must be new or empty, so that no labels are overwritten."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(folder, "already exists and is not an empty folder")
    files = [file for recorded in observations for file in write_files(recorded, folder / split)]
    write_labels(folder, split, SIMULATED.station, files)
    return len(files)


def _cut(spectrogram: Spectrogram) -> Iterator[Spectrogram]:
    for run in spectrogram.runs():
        seconds = spectrogram.seconds[run]
        # A last piece of a few seconds stays with the file before it.
        cuts = run.start + np.searchsorted(seconds, np.arange(seconds[0], seconds[-1] - 10, FILE_S))
        for first, last in pairwise([*cuts, run.stop]):
            yield replace(spectrogram, values=spectrogram.values[:, first:last], times=spectrogram.times[first:last])
