"""Datasets that are fetched from the archive: Wang et al.'s, and drafts from a burst list."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import numpy as np

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Spectrogram
from burstwatch.datasets.formats.coco import read_boxes
from burstwatch.datasets.labels import Entry, Label, checked_label
from burstwatch.detection.views.picture import PICTURE_S
from burstwatch.io.archive import Archive
from burstwatch.io.callisto import read_file, station_and_start
from burstwatch.io.reports import ListedBurst

# The data area of Wang et al.'s 800 x 600 plots.
PLOT_X, PLOT_Y = (100, 720), (72, 480)
# The type that each code of the lists is drafted as.
LIST_TYPES = {kind: kind for kind in BURST_TYPES} | {"VI": "IIIs", "IIIG": "IIIs", "U": "III", "J": "III"}


class Fetcher:
    """Files that cannot be had are noted in `problems`. `downloads` keeps the rest for the next try."""

    def __init__(self, archive: Archive, downloads: Path) -> None:
        self._archive, self._downloads = archive, downloads
        self.problems: list[FileError] = []
        self._list_day = cache(self._try_listing)

    def rebuild(self, plots: dict[str, list[Label]], advance: Callable[[int], None]) -> list[Entry]:
        """Boxes drawn on plots, turned into seconds and MHz of the files that were plotted."""
        entries = []
        for path, data in self._fetch(plots, advance):
            (_, start, end), channels, labels = data.sources[0], len(data.frequencies), []
            for label in plots[path.name]:
                x0, x1 = np.interp([label.x0, label.x1], PLOT_X, [0, end - start]).tolist()
                rows = np.interp([label.y1, label.y0], PLOT_Y, [-0.5, channels - 0.5])
                low, high = np.interp(rows, np.arange(channels), data.frequencies).tolist()
                labels += [Label(label.type, x0, low, x1, high, label.sure)] * (x1 > x0)
            entries.append(Entry(path, tuple(labels), None, data.receiver.station, start))
        return entries

    def files_of(self, bursts: Iterable[ListedBurst], stations: Sequence[str]) -> dict[str, list[ListedBurst]]:
        """The archive's files that cover each burst at its listed stations, if they match one of the patterns."""
        files = defaultdict(list)
        for burst in bursts:
            wanted = {
                s.lower() for s in burst.stations if any(fnmatchcase(s.lower(), p.lower()) for p in stations or "*")
            }
            earliest = burst.start - timedelta(seconds=PICTURE_S)
            for day in sorted({earliest.date(), burst.start.date(), burst.end.date()}) if wanted else ():
                for name, station, start in self._list_day(day):
                    if station in wanted and earliest.timestamp() < start < burst.end.timestamp():
                        files[name].append(burst)
        return files

    def draft(self, files: dict[str, list[ListedBurst]], advance: Callable[[int], None]) -> list[Entry]:
        """Each listed burst becomes an unsure box over the whole band, for a person to tighten or delete."""
        entries = []
        for path, data in self._fetch(files, advance):
            (_, start, end), (low, high) = data.sources[0], data.frequencies[[-1, 0]].tolist()
            spans = [(b, max(b.start.timestamp(), start), min(b.end.timestamp(), end)) for b in files[path.name]]
            labels = [
                Label(_draft_type(b), t0 - start, low, t1 - start, high, False) for b, t0, t1 in spans if t1 - t0 > 2
            ]
            entries += [Entry(path, tuple(labels), None, data.receiver.station, start)] * bool(labels)
        return entries

    def _try_listing(self, day: date) -> list[tuple[str, str, float]]:
        try:
            named = [(name, *station_and_start(name)) for name in self._archive.list_day(day)]
        except FileError as error:
            self.problems.append(error)
            return []
        return [(name, station.lower(), start) for name, station, start in named if start is not None]

    def _fetch(self, names: Iterable[str], advance: Callable[[int], None]) -> Iterator[tuple[Path, Spectrogram]]:
        for result in self._archive.fetch(names, self._downloads):
            advance(1)
            try:
                if isinstance(result, FileError):
                    raise result
                yield result, read_file(result)
            except FileError as error:
                self.problems.append(error)


def read_plot_boxes(coco: Path) -> dict[str, list[Label]]:
    """The labels of Wang et al.'s COCO file, in plot pixels, under the names of the archive's files."""
    plots = {}
    for image, labels in read_boxes(coco):
        if (image.width, image.height) != (800, 600):
            raise FileError(coco, f"{image.file_name} is not one of Wang et al.'s plots of 800 x 600")
        name = f"{Path(image.file_name).stem}.fit.gz"
        plots[name] = [
            checked_label(label, (800, 600), coco, f"{place} ({image.file_name})") for place, label in labels.items()
        ]
    return plots


def _draft_type(burst: ListedBurst) -> str:
    return next((LIST_TYPES[code] for code in burst.codes if code in LIST_TYPES), "other")
