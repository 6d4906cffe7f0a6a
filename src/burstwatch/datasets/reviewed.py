"""A catalog's reviews as labelled FITS files."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.files import infos_between
from burstwatch.catalog.judgements import Judged, judged_bursts
from burstwatch.catalog.reviews import same_burst
from burstwatch.core.clock import DAY_S
from burstwatch.core.errors import FileError
from burstwatch.datasets.labels import Entry, Label
from burstwatch.io.callisto import FileInfo, name_of
from burstwatch.io.runs import find_runs

# A shorter end of a burst is left to the file that holds the rest.
SLIVER_S = 2.0


def reviewed_entries(catalog: Catalog, problems: list[FileError]) -> list[Entry]:
    """Each file with a burst that a reviewer has judged, drawn or removed.

    Accepted and drawn bursts are sure labels, rejected and removed ones are no label, and the rest are doubtful.
    """
    judged, entries = judged_bursts(catalog), list[Entry]()
    by_file = defaultdict[str, Judged](dict)
    for burst, kind in judged.items():
        for name in burst.files:
            by_file[name][burst] = kind
    recordings = {
        recording.info[1:]: recording
        for burst in judged
        for run in find_runs(infos_between(catalog, burst.station, *burst.box[1:3]))
        for recording in run
        if any(name_of(path) in burst.files for path in recording.copies)
    }
    for info, copies in sorted(recordings.values(), key=lambda recording: (recording.info.start, recording.info.path)):
        if path := next(filter(Path.is_file, copies), None):
            names = set(map(name_of, copies))
            labels = tuple(_labels(catalog, info, names, dict(item for n in names for item in by_file[n].items())))
            entries.append(Entry(path, labels, None, info.receiver.station, info.start, info.end - info.start))
        else:
            problems.append(FileError(info.path, "it was reviewed, but is no longer there"))
    return entries


def _labels(catalog: Catalog, info: FileInfo, names: set[str], judged: Judged) -> Iterator[Label]:
    """`judged` are this file's bursts."""
    rejected = [burst for burst, kind in judged.items() if kind is None]
    found = corrected_bursts(catalog, info.start - DAY_S, info.end, info.receiver.station, info.start)
    doubtful = {b: b.type for b in found if names & {*b.files} and not same_burst(b, rejected, whole=True)}
    for burst, kind in sorted((doubtful | judged).items(), key=lambda pair: pair[0].start):
        start, end = max(burst.box.start, info.start) - info.start, min(burst.box.end, info.end) - info.start
        if kind and end - start >= SLIVER_S:
            yield Label(kind, start, burst.freq_low_mhz, end, burst.freq_high_mhz, burst in judged)
