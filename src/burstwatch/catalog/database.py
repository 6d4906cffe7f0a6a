"""Opens a catalog file, and brings it to the current format."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

from burstwatch.core.clock import to_datetime
from burstwatch.core.errors import FileError
from burstwatch.io.atomic import check_writable

APPLICATION_ID = int.from_bytes(b"SRBW")
# `N.sql` takes a catalog from format N - 1 to N. A released one is never edited.
MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_TIMEOUT_S = 120
Row = TypeVar("Row", bound=tuple)


class Catalog:
    """One connection, for one thread. As a context manager it closes, and turns SQLite's faults into `FileError`.

    Args:
        create: make the file if it is missing.
        durable: wait for the disk at each commit. Without it, a power cut may undo the last ones, but breaks nothing.
    """

    def __init__(self, path: Path, create: bool = False, durable: bool = True) -> None:
        self.path, self.folder = path, path.resolve().parent
        if create:
            check_writable(self.folder)
        elif not path.is_file():
            raise FileError(path, "no such catalog; `burstwatch scan` makes one")
        try:
            self._connection = sqlite3.connect(path, BUSY_TIMEOUT_S, isolation_level=None)
        except sqlite3.Error as error:
            raise FileError(path, f"cannot be opened: {error}") from error
        try:
            self._migrate(create)
            self.run(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._connection.close()
        if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise FileError(self.path, f"{error}; what was stored before is safe") from error

    def run(self, query: str, *parameters: Any) -> sqlite3.Cursor:
        return self._connection.execute(query, parameters)

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        return self.run(query, *parameters).fetchall()

    def column(self, query: str, *parameters: Any) -> list[Any]:
        return [value for (value,) in self.run(query, *parameters)]

    def value(self, query: str, *parameters: Any) -> Any:
        """The first cell, or None."""
        return next(iter(self.column(query, *parameters)), None)

    def insert(self, table: str, rows: Iterable[Sequence[Any]], on_conflict: str = "REPLACE") -> None:
        if rows := list(rows):
            marks = ", ".join("?" * len(rows[0]))
            self._connection.executemany(f"INSERT OR {on_conflict} INTO {table} VALUES ({marks})", rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's changes are stored, or none. Other writers wait; readers see the state before."""
        with self._transaction("IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The block's queries all see one state."""
        with self._transaction("DEFERRED"):
            yield

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run(f"BEGIN {kind}")
        with self._connection:
            yield

    def _migrate(self, create: bool) -> None:
        steps = sorted(MIGRATIONS.glob("*.sql"), key=lambda step: int(step.stem))
        try:
            with self.reading():
                ours = self.value("PRAGMA application_id") == APPLICATION_ID
                ours |= create and not self.value("SELECT count(*) FROM sqlite_master")
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise FileError(self.path, f"not a burstwatch catalog: {error}") from error
        if not ours:
            raise FileError(self.path, "not a burstwatch catalog")
        if (version := self.value("PRAGMA user_version")) > len(steps):
            raise FileError(self.path, f"this catalog has format {version}, which needs a newer burstwatch")
        if version == len(steps):
            return
        self.run("PRAGMA page_size = 8192")
        self.run("PRAGMA journal_mode = WAL")
        with self.writing():  # another process may have come first, so the version is read again
            for step in steps[self.value("PRAGMA user_version") :]:
                for statement in step.read_text().split(";\n"):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(steps)}")


def to_cells(row: tuple) -> list[Any]:
    """A named tuple as SQL or JSON values: times as seconds, and tuples of names as JSON."""
    cells, (times, lists) = list(row), _special_columns(type(row))
    for index in times:
        cells[index] = cells[index].timestamp()
    for index in lists:
        cells[index] = json.dumps(cells[index])
    return cells


def from_cells(kind: type[Row], row: Sequence[Any]) -> Row:
    """The inverse of `to_cells`. Further cells are left out."""
    cells, (times, lists) = list(row[: len(kind.__annotations__)]), _special_columns(kind)
    for index in times:
        cells[index] = to_datetime(cells[index])
    for index in lists:
        cells[index] = tuple(json.loads(cells[index])) if cells[index] != "[]" else ()
    return kind(*cells)


@cache
def _special_columns(kind: type) -> list[list[int]]:
    kinds = list(kind.__annotations__.values())
    return [[index for index, own in enumerate(kinds) if own == wanted] for wanted in (datetime, tuple[str, ...])]
