"""A catalog's reviews as labelled FITS files."""

from collections.abc import Iterator
from pathlib import Path

from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, as_detected, members_of, select_events
from burstwatch.catalog.files import infos_between
from burstwatch.catalog.reviews import BoxEdit, read_reviews
from burstwatch.core.boxes import FAMILY
from burstwatch.core.bursts import Burst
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
    judged, entries = _judgements(catalog), list[Entry]()
    recordings = {
        recording.info[1:]: recording
        for burst in judged
        for run in find_runs(infos_between(catalog, burst.station, *burst.box[1:3]))
        for recording in run
        if any(name_of(path) in burst.files for path in recording.copies)
    }
    for info, copies in sorted(recordings.values(), key=lambda recording: (recording.info.start, recording.info.path)):
        if path := next(filter(Path.is_file, copies), None):
            labels = tuple(_labels(catalog, info, set(map(name_of, copies)), judged))
            entries.append(Entry(path, labels, None, info.receiver.station, info.start, info.end - info.start))
        else:
            problems.append(FileError(info.path, "it was reviewed, but is no longer there"))
    return entries


def _judgements(catalog: Catalog) -> dict[Burst, str | None]:
    """The type that each burst really has, or None if it is no burst."""
    judged: dict[Burst, str | None] = {}
    for review in read_reviews(catalog, 0, float("inf")):
        if isinstance(review, BoxEdit):
            judged |= {review.was: None} if review.was else {}
            judged |= {review.now: review.now.type} if review.now else {}
    for event in select_events(catalog, Selection(status="rejected")):
        judged |= dict.fromkeys(member.burst for member in members_of(catalog, event))
    for event in select_events(catalog, Selection(status="accepted")):
        retyped = event.type != as_detected(catalog, event).type
        for burst, _ in members_of(catalog, event):
            # One receiver may see a single beam of what the network sees as a group.
            judged[burst] = burst.type if FAMILY[burst.type] == FAMILY[event.type] and not retyped else event.type
    return judged


def _labels(catalog: Catalog, info: FileInfo, names: set[str], judged: dict[Burst, str | None]) -> Iterator[Label]:
    for burst in corrected_bursts(catalog, info.start - DAY_S, info.end, info.receiver.station, info.start):
        start, end = max(burst.box.start, info.start) - info.start, min(burst.box.end, info.end) - info.start
        if names & {*burst.files} and end - start >= SLIVER_S and (kind := judged.get(burst, burst.type)):
            yield Label(kind, start, burst.freq_low_mhz, end, burst.freq_high_mhz, burst in judged)
