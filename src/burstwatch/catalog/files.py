"""The files that a catalog knows, and the half hours that must be searched because of them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.pending import EVER, Step
from burstwatch.core.clock import DAY_S
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Location, Receiver
from burstwatch.detection.windows import GRID_S, REACH_AFTER_S, REACH_BEFORE_S
from burstwatch.io.callisto import MAX_SPAN_S, FileInfo, name_of

StationDay = tuple[int, str]
FROM_ARCHIVE = ""
INFO = 'path, station, receiver, latitude, longitude, start, "end", setup, fingerprint'


class Span(NamedTuple):
    """A station's windows whose cores start in [start, end), and the files that they are cut from."""

    station: str
    start: int
    end: int
    infos: list[FileInfo]


class State(NamedTuple):
    scanned: bool
    problem: str | None


def stamp_of(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns}"


def stored_path(catalog: Catalog, path: Path) -> str:
    """Bytes that are not UTF-8, and `%` itself, are written as in a URL."""
    text = os.path.abspath(path).removeprefix(os.path.join(catalog.folder, ""))  # noqa: PTH100, PTH118
    return text if text.isprintable() and "%" not in text else quote(os.fsencode(text))


def real_path(catalog: Catalog, stored: str) -> Path:
    return catalog.folder / (os.fsdecode(unquote_to_bytes(stored)) if "%" in stored else stored)


def state_of(catalog: Catalog, path: Path, stamp: str, model: str) -> State | None:
    """None if the file is new, or has changed, or was scanned with another model."""
    return _state(catalog, "path = ?", stored_path(catalog, path), stamp, model)


def state_in_archive(catalog: Catalog, name: str, model: str) -> State | None:
    """None unless the file has been dealt with, so that it need not be in the cache."""
    return _state(catalog, "name = ? AND state != 'waiting'", name, FROM_ARCHIVE, model)


def waiting_files(catalog: Catalog) -> int:
    return catalog.value("SELECT count(*) FROM files WHERE state = 'waiting'")


def _state(catalog: Catalog, condition: str, *values: str) -> State | None:
    """A file that the system would not give out is tried again; one whose content is at fault is not."""
    query = f"SELECT state = 'scanned', problem FROM files WHERE {condition} AND stamp = ? AND model = ?"
    found = catalog.rows(f"{query} AND coalesce(problem, '') NOT LIKE 'cannot be read%'", *values)
    return State(*found[0]) if found else None


def register(catalog: Catalog, files: Iterable[tuple[FileInfo | FileError, str]], model: str) -> set[StationDay]:
    """Notes each file with its stamp, and the half hours that it bears on or did before. Returns their days."""
    days = set[StationDay]()
    with catalog.writing():
        for info, stamp in files:
            path = Path(info.path)
            stored = stored_path(catalog, path)
            spans = catalog.rows('SELECT station, start, "end" FROM files WHERE path = ? AND start NOT NULL', stored)
            if isinstance(info, FileError):
                # What a file gave before it became unusable stays.
                blank = stored, name_of(path), stamp, model, "unusable", info.cause, *[None] * 8
                catalog.insert("files", [blank] * (stamp != "missing" and not spans))
                continue
            station, code, location = info.receiver.station, info.receiver.code, info.receiver.location or (None, None)
            row = stored, name_of(path), stamp, model, "waiting", None, station, code, *location, *info[2:]
            catalog.insert("files", [row])
            for station, start, end in {*spans, (info.receiver.station, info.start, info.end)}:
                slots = range(int(start - REACH_AFTER_S) // GRID_S, int(end + REACH_BEFORE_S) // GRID_S + 1)
                rows = [(Step.SEARCH, slot * GRID_S // DAY_S, station, slot, model) for slot in slots]
                catalog.insert("pending", rows)
                days.update(row[1:3] for row in rows)
    return days


def pending_spans(catalog: Catalog, model: str, longest_s: int, days: Iterable[StationDay] | None) -> Iterator[Span]:
    """Of these days, or of all. They are read one at a time, so that results can be stored in between."""
    query = "SELECT slot FROM pending WHERE step = 0 AND day = ? AND station = ? AND model = ?"
    for day, station in _pending_days(catalog) if days is None else sorted(days):
        stretches = list[list[int]]()
        for slot in catalog.column(query, day, station, model):
            if stretches and stretches[-1][1] == slot * GRID_S < stretches[-1][0] + longest_s:
                stretches[-1][1] += GRID_S
            else:
                stretches.append([slot * GRID_S, (slot + 1) * GRID_S])
        yield from (span_of(catalog, station, start, end) for start, end in stretches)


def _pending_days(catalog: Catalog) -> Iterator[StationDay]:
    day = -EVER
    while (day := catalog.value("SELECT min(day) FROM pending WHERE step = 0 AND day > ?", day)) is not None:
        yield from catalog.rows("SELECT DISTINCT day, station FROM pending WHERE step = 0 AND day = ?", day)


def span_of(catalog: Catalog, station: str, start: int, end: int) -> Span:
    return Span(
        station, start, end, infos_between(catalog, station, start - REACH_BEFORE_S, end - GRID_S + REACH_AFTER_S)
    )


def infos_between(catalog: Catalog, station: str, start: float, end: float) -> list[FileInfo]:
    query = f'SELECT {INFO} FROM files WHERE station = ? AND start BETWEEN ? AND ? AND "end" > ? ORDER BY start, path'
    return [
        FileInfo(real_path(catalog, path), Receiver(station, code, to_location(latitude, longitude)), *rest)
        for path, _, code, latitude, longitude, *rest in catalog.rows(query, station, start - MAX_SPAN_S, end, start)
    ]


def lost_files(catalog: Catalog, span: Span, problems: Sequence[FileError]) -> list[FileInfo]:
    """Those that were scanned before and cannot be read now, and of which there is no other copy."""
    failed = {Path(problem.path) for problem in problems}
    sound = {info[1:] for info in span.infos if info.path not in failed}
    query = "SELECT 1 FROM files WHERE path = ? AND state = 'scanned'"
    gone = (info for info in span.infos if info.path in failed and info[1:] not in sound)
    return [info for info in gone if catalog.value(query, stored_path(catalog, info.path))]


def mark_unusable(catalog: Catalog, problems: Sequence[FileError]) -> list[FileError]:
    """Returns the problems that are news. A neighbour that was scanned or given up before is no concern now."""
    query = "UPDATE files SET state = 'unusable', problem = ? WHERE path = ? AND state = 'waiting'"
    return [p for p in problems if catalog.run(query, p.cause, stored_path(catalog, Path(p.path))).rowcount]


def finish(catalog: Catalog, span: Span) -> int:
    """Strikes off a span's half hours, and returns the number of files that start in it and were waiting."""
    if span_of(catalog, *span[:3]) != span:  # another process has added a file meanwhile
        return 0
    query = "DELETE FROM pending WHERE step = 0 AND day = ? AND station = ? AND slot >= ? AND slot < ?"
    catalog.run(query, span.start // DAY_S, span.station, span.start // GRID_S, span.end // GRID_S)
    query = "UPDATE files SET state = 'scanned' WHERE station = ? AND start >= ? AND start < ? AND state = 'waiting'"
    return catalog.run(query, *span[:3]).rowcount


def to_location(latitude: float | None, longitude: float | None) -> Location | None:
    return None if latitude is None or longitude is None else Location(latitude, longitude)
