"""Where new files come from: a station's folder, or the archive."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from burstwatch.core.clock import DAY_S
from burstwatch.core.errors import FileError
from burstwatch.io.archive import Archive, Missing
from burstwatch.io.callisto import read_file, station_and_start
from burstwatch.io.discover import is_fits, walk_files
from burstwatch.pipeline.fetch import USUAL_FILE_S, Request, archive_names, downloaded

Log = Callable[[str], None]
TICK_MS = 100
# A file that is still unreadable after this long without a change is not half-written but damaged.
HALF_WRITTEN_S = 120
# After a longer pause, use `scan` for the days before.
CATCH_UP_S = 7 * DAY_S
POLLS_BETWEEN_TRIES = 4


class Source(ABC):
    """`name` tells sources apart in the catalog."""

    name: str
    from_archive: bool

    @abstractmethod
    def backlog(self, since: float | None) -> Iterator[Path]:
        """The files that were there at the start. `since` is when this source was last watched."""

    @abstractmethod
    def arrivals(self, wait: bool) -> Iterable[Path]:
        """The files that have become whole since the last call. Waits a moment for some, if asked to."""

    @abstractmethod
    def close(self) -> None: ...


class Folder(Source):
    from_archive = False

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise FileError(folder, "no such folder")
        self._folder, self.name = folder.resolve(), str(folder.resolve())
        self._inode = self._folder.stat()
        self._changes = watchfiles.watch(
            self._folder,
            watch_filter=None,
            debounce=3 * TICK_MS,
            step=20,
            rust_timeout=TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._unfinished: dict[Path, float] = {}
        self._early = self._changed()  # the watch begins now, so no file can fall between it and the backlog

    def backlog(self, since: float | None) -> Iterator[Path]:
        for path in walk_files([self._folder], []):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > HALF_WRITTEN_S or self._is_whole(path):
                    yield path

    def arrivals(self, wait: bool) -> Iterable[Path]:
        changed, self._early = self._early | self._changed(), set()
        given_up = [path for path, since in self._unfinished.items() if time.monotonic() - since > HALF_WRITTEN_S]
        for path in given_up:
            del self._unfinished[path]
        return sorted({*filter(self._is_whole, changed), *filter(Path.exists, given_up)})

    def close(self) -> None:
        self._changes.close()

    def _changed(self) -> set[Path]:
        """A new folder may have been filled before it could be watched, so it is looked through."""
        files, changes = set[Path](), next(self._changes)
        if (watchfiles.Change.deleted, self.name) in changes or not self._is_still_there():
            raise FileError(self._folder, "the folder was removed, replaced or unmounted; start `watch` again")
        for change, name in changes:
            path = Path(name)
            if any(part.startswith(".") for part in path.relative_to(self._folder).parts):
                continue
            if path.is_dir():
                files.update(walk_files([path], []) if change == watchfiles.Change.added else ())
            elif path.exists() and is_fits(path):
                files.add(path)
        return files

    def _is_still_there(self) -> bool:
        with suppress(OSError):
            return os.path.samestat(self._inode, self._folder.stat())
        return False

    def _is_whole(self, path: Path) -> bool:
        try:
            read_file(path)
        except FileError:
            self._unfinished[path] = time.monotonic()
            return False
        self._unfinished.pop(path, None)
        return True


class ArchivePoll(Source):
    """Lists today and yesterday again and again. A failure is logged, and the next poll tries again."""

    name, from_archive = "archive", True

    def __init__(
        self, url: str | None, stations: list[str], cache: Path, every_s: float, is_new: Callable[[str], bool], log: Log
    ) -> None:
        self._archive, self._stations, self._cache = Archive(url), stations, cache
        self._every_s, self._log, self._due = every_s, log, 0.0
        self._listed, self._failed = set[str](), dict[str, float]()
        self._is_new = is_new

    def backlog(self, since: float | None) -> Iterator[Path]:
        """Waits for a first listing: without one, it could not tell old files from new."""
        since = min(max(since or time.time(), time.time() - CATCH_UP_S), time.time() - DAY_S)
        while (names := self._list(since)) is None:
            time.sleep(self._every_s)
        self._listed, self._due = set(names), time.monotonic() + self._every_s
        # The last hours come first, since only they can raise an alert.
        names.sort(key=lambda name: (station_and_start(name)[1] or 0) < time.time() - 8 * USUAL_FILE_S)
        return self._fetch(names)

    def arrivals(self, wait: bool) -> Iterable[Path]:
        if time.monotonic() < self._due:
            time.sleep(wait * TICK_MS / 1000)
            return []
        self._due = time.monotonic() + self._every_s
        if (names := self._list(time.time() - DAY_S)) is None:
            return []
        new, self._listed = [name for name in names if name not in self._listed], set(names)
        self._failed = {name: due for name, due in self._failed.items() if name in self._listed}
        again = [name for name, due in self._failed.items() if due < time.monotonic()]
        return self._fetch(new + again)

    def close(self) -> None:
        self._archive.close()

    def _list(self, since: float) -> list[str] | None:
        problems = list[FileError]()
        whole_days = since // DAY_S * DAY_S, (time.time() // DAY_S + 1) * DAY_S
        names = list(archive_names(self._archive, Request(*whole_days, self._stations), problems, lambda _: None))
        failures = [problem for problem in problems if not isinstance(problem, Missing)]
        for problem in failures:
            self._log(f"warning: {problem}")
        return None if failures else names

    def _fetch(self, names: list[str]) -> Iterator[Path]:
        """What cannot be had now is tried again some polls later, after the files that are new then."""
        self._failed = {name: due for name, due in self._failed.items() if name not in names}
        wanted = list(filter(self._is_new, names))
        problems, missing = list[FileError](), set(wanted)
        for path in downloaded(self._archive.fetch(wanted, self._cache, by_day=True), problems):
            missing.discard(path.name)
            yield path
        for problem in problems:
            self._log(f"warning: {problem}")
        self._failed |= dict.fromkeys(missing, time.monotonic() + POLLS_BETWEEN_TRIES * self._every_s)
