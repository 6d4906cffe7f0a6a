"""Which of the archive's files a request stands for."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.clock import DAY_S, to_datetime
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.io.archive import Archive, Missing, Unreachable
from burstwatch.io.callisto import station_and_start

# A name does not tell a file's length. Nearly all have this one.
USUAL_FILE_S = 900
ARCHIVE_BEGINS = 1_009_843_200  # 2002-01-01
# With this many failures in a row the archive is down, and going on would only burden it.
MAX_FAILED_DAYS, MAX_FAILED_FILES = 3, 16


class Request(NamedTuple):
    """Seconds since 1970, and patterns of station names in any letter case."""

    start: float = -math.inf
    end: float = math.inf
    stations: Sequence[str] = ()

    def wants(self, station: str, start: float, end: float) -> bool:
        named = not self.stations or any(fnmatchcase(station.lower(), pattern.lower()) for pattern in self.stations)
        return named and start < self.end and end > self.start


def archive_names(
    archive: Archive, request: Request, problems: list[FileError], note: Callable[[str], None]
) -> Iterator[str]:
    """Day by day. A day without the files asked for is only noted; one that cannot be listed is a problem."""
    start = max(request.start, ARCHIVE_BEGINS)
    last = min(request.end - 1e-3, max(time.time() + DAY_S, start))
    if last < start:
        raise BurstwatchError("no data: the archive begins in 2002")
    failures = 0
    for number in range(int((start - USUAL_FILE_S) // DAY_S), int(last // DAY_S) + 1):
        day, asked_for = to_datetime(number * DAY_S).date(), (number + 1) * DAY_S > start
        try:
            listed, failures = archive.list_day(day), 0
        except FileError as error:
            problems += [error] * (asked_for or not isinstance(error, Missing))
            failures = 0 if isinstance(error, Missing) else failures + 1
            if failures == MAX_FAILED_DAYS:
                problems.append(FileError("the archive", f"gave up after {day}; run the command again later"))
                return
            continue
        named = ((name, *station_and_start(name)) for name in listed)
        names = [
            name for name, station, at in named if at is not None and request.wants(station, at, at + USUAL_FILE_S)
        ]
        if asked_for and not names:
            note(f"{day}: no data: none of the day's {len(listed)} files is of the stations and times asked for")
        yield from names


def downloaded(results: Iterable[Path | FileError], problems: list[FileError]) -> Iterator[Path]:
    """The paths among the results of `Archive.fetch`."""
    failures = 0
    for result in results:
        failures = failures + 1 if isinstance(result, Unreachable) else 0
        if isinstance(result, Path):
            yield result
            continue
        problems.append(result)
        if failures == MAX_FAILED_FILES:
            problems.append(FileError("the archive", f"gave up after {result.path}; run the command again later"))
            return
