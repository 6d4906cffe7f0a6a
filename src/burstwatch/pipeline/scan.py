"""Detection into a catalog: only what is new, and safe to interrupt at any moment."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from burstwatch.analysis.assembly import Thresholds
from burstwatch.analysis.findings import Searched, search_strips
from burstwatch.catalog import files
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.files import FROM_ARCHIVE, Span, StationDay
from burstwatch.catalog.pending import EVER
from burstwatch.catalog.records import RECORD_DAYS
from burstwatch.catalog.settling import settle
from burstwatch.catalog.windows import store_windows
from burstwatch.core.ahead import chunks
from burstwatch.core.clock import DAY_S
from burstwatch.core.errors import FileError
from burstwatch.detection.loading import SCOUT, Models, load_detector, model_paths
from burstwatch.io.archive import Archive
from burstwatch.io.callisto import FileInfo
from burstwatch.io.runs import find_runs, receiver_of
from burstwatch.pipeline.batch import Advance
from burstwatch.pipeline.detect import FILES_PER_BATCH
from burstwatch.pipeline.fetch import Request, downloaded
from burstwatch.pipeline.loading import PEEK_BATCH, load_strips, try_peek
from burstwatch.pipeline.planning import JOB_S
from burstwatch.pipeline.workers import Workers

FILES_PER_COMMIT = 512
# Downloads are searched in rounds of this many files for each worker, while the next ones arrive.
DOWNLOADS_PER_WORKER = 64
EVERYTHING = Request()


class Scanner:
    """A faulty file is noted in `problems`, and the rest carry on. `new` and `known` count the sound ones."""

    def __init__(self, catalog: Catalog, workers: Workers, models: Models, min_score: float | None = None) -> None:
        self.catalog, self._workers = catalog, workers
        self.problems: list[FileError] = []
        self.new = self.known = 0
        detector = load_detector(models)
        thresholds = Thresholds.of(detector, detector.threshold(min_score))
        # A cluster's workers have their own copy of the shipped model.
        names = tuple("scout" if path == SCOUT else str(path.resolve()) for path in models)
        self._search = partial(_search, names, thresholds.least)
        self.model = hashlib.sha256(b"".join([*map(Path.read_bytes, models), b"%r" % thresholds.least])).hexdigest()[
            :16
        ]
        catalog.insert("models", [(self.model, " + ".join(path.name for path in models), *thresholds)], "IGNORE")

    def add(self, paths: Iterable[Path], request: Request = EVERYTHING, from_archive: bool = False) -> set[StationDay]:
        """Notes the files that are new or changed, and returns the days that they bear on."""
        stamped = ((path, FROM_ARCHIVE if from_archive else files.stamp_of(path)) for path in paths)
        unknown = (
            pair for pair in stamped if not self._is_known(files.state_of(self.catalog, *pair, self.model), pair[0])
        )
        days = set[StationDay]()
        for chunk in chunks(self._workers.map(_peek, unknown, PEEK_BATCH), FILES_PER_COMMIT):
            wanted = [
                (i, s) for i, s in chunk if isinstance(i, FileError) or request.wants(i.receiver.station, *i[2:4])
            ]
            self.problems += [info for info, _ in wanted if isinstance(info, FileError)]
            days |= files.register(self.catalog, wanted, self.model)
        return days

    def add_from_archive(self, archive: Archive, names: Iterable[str], cache: Path, advance: Advance) -> None:
        """Downloads and searches at once. A file that was scanned before is fetched only as a new one's neighbour."""
        paths = downloaded(archive.fetch(filter(self.is_new_in_archive, names), cache, by_day=True), self.problems)
        for chunk in chunks(paths, DOWNLOADS_PER_WORKER * self._workers.count):
            days = self.add(chunk, from_archive=True)
            needed = {info.path for span in self._spans(days) for info in span.infos}
            gone = [path.name for path in needed if not path.exists() and path.is_relative_to(cache.absolute())]
            list(archive.fetch(gone, cache, by_day=True))
            self._search_all(days, advance)
            settle(self.catalog, last_day=min(days, default=(-EVER, ""))[0] - 2)

    def is_new_in_archive(self, name: str) -> bool:
        return not self._is_known(files.state_in_archive(self.catalog, name, self.model), name)

    def finish(self, days: set[StationDay] | None = None, advance: Advance = lambda files: None) -> None:
        """Does what is pending for this model, on these days or on all."""
        self._search_all(days, advance)
        if days is None:
            settle(self.catalog)
        for day in sorted({day for day, _ in days or ()}):
            settle(self.catalog, day - 3, day + RECORD_DAYS + 2)

    def _spans(self, days: set[StationDay] | None) -> Iterator[Span]:
        return files.pending_spans(self.catalog, self.model, JOB_S, days)

    def _search_all(self, days: set[StationDay] | None, advance: Advance) -> None:
        """A long search settles the days that it has left well behind, so that their events show at once."""
        day = -EVER
        for batch in self._workers.map(self._search, _batches(self._spans(days))):
            with self.catalog.writing():
                done = sum(self._store(*result) for result in batch)
            self.new += done
            advance(done)
            if days is None and day != (day := batch[-1][0].start // DAY_S):
                settle(self.catalog, last_day=day - 2)

    def _is_known(self, state: files.State | None, path: Path | str) -> bool:
        if state is None:
            return False
        self.problems += [FileError(path, state.problem)] if state.problem else []
        self.known += state.scanned
        return True

    def _store(self, span: Span, windows: list[Searched], problems: list[FileError]) -> int:
        store_windows(self.catalog, span, windows, self.model, files.lost_files(self.catalog, span, problems))
        self.problems += files.mark_unusable(self.catalog, problems)
        return files.finish(self.catalog, span)


def _peek(stamped: tuple[Path, str]) -> tuple[FileInfo | FileError, str]:
    return try_peek(stamped[0].absolute()), stamped[1]


def _batches(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Short spans travel to a worker together."""
    batch: list[Span] = []
    for span in spans:
        batch.append(span)
        if sum(len(span.infos) for span in batch) >= FILES_PER_BATCH:
            yield batch
            batch = []
    yield from [batch] * bool(batch)


def _search(
    models: tuple[str, ...], min_score: float, spans: list[Span]
) -> list[tuple[Span, list[Searched], list[FileError]]]:
    detector, results = load_detector(model_paths(models)), []
    for span in spans:
        windows: list[Searched] = []
        problems: list[FileError] = []
        for run in find_runs(span.infos):
            windows += search_strips(
                load_strips(run, receiver_of(run), problems), detector, min_score, span.start, span.end
            )
        results.append((span, windows, problems))
    return results
