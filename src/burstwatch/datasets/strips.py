"""Reads a dataset's FITS files, with neighbouring files joined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Source, Spectrogram
from burstwatch.datasets.labels import Entry
from burstwatch.detection.strip import Strip, join_strips, to_strips
from burstwatch.io.callisto import peek_file, read_file
from burstwatch.io.runs import find_runs


def read_labelled(entry: Entry) -> Spectrogram:
    """Checks the labels against the band, which only the whole file tells."""
    spectrogram = read_file(entry.path)
    low, high = spectrogram.frequencies[[-1, 0]]
    for label in entry.labels:
        if label.y0 > high + 1 or label.y1 < low - 1:
            raise FileError(entry.path, f"its box at {label.x0:g} s lies outside its band of {low:g}-{high:g} MHz")
    return spectrogram


def labelled_runs(entries: Iterable[Entry]) -> Iterator[tuple[list[Strip], dict[Source, list[Entry]]]]:
    """Each run of a receiver, one at a time, with the entries of each of its files; a file may be listed twice."""
    by_path = {entry.path: entry for entry in entries}
    for run in find_runs(map(peek_file, by_path)):
        strips, files = [], defaultdict[Source, list[Entry]](list)
        for recording in run:
            spectrogram = read_labelled(by_path[recording.info.path])
            strips += to_strips(spectrogram)
            files[spectrogram.sources[0]] += [by_path[path] for path in recording.copies]
        yield join_strips(strips), files
