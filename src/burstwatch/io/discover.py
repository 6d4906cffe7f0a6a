"""Finds the files that a user's paths stand for."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from burstwatch.core.errors import FileError
from burstwatch.io.fits import open_fits

# Browsers add " (1)" before or after an extension, and repeat extensions.
FITS_NAME = re.compile(r"\.(fits?|fts)( ?\(\d+\)|\.gz)*$", re.IGNORECASE)
SQLITE_ENDINGS = "-wal", "-shm", "-journal"


def find_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[list[Path], list[FileError]]:
    """Each file once. A folder stands for the files below it that are FITS by their name or their first bytes."""
    problems: list[FileError] = []
    return list(dict.fromkeys(walk_files(paths, problems))), problems


def walk_files(paths: Iterable[str | os.PathLike[str]], problems: list[FileError]) -> Iterator[Path]:
    """As `find_files`, but one at a time, and a file that is given twice comes twice."""
    for path in map(Path, paths):
        found = _search(path, problems) if path.is_dir() else iter([path])
        if first := next(found, None):
            yield first
            yield from found
        else:
            problems.append(FileError(path, "the folder holds no FITS files"))


def _search(top: Path, problems: list[FileError]) -> Iterator[Path]:
    visited = set()

    def unreadable(error: OSError) -> None:
        problems.append(FileError(error.filename, f"cannot be listed: {error.strerror}"))

    for folder, subfolders, names in os.walk(top, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from filter(is_fits, (Path(folder, name) for name in sorted(names) if not name.startswith(".")))


def is_fits(path: Path) -> bool:
    if FITS_NAME.search(path.name):
        return True
    # Closing a database's file would drop the locks that SQLite holds on it in this process.
    if path.name.endswith(SQLITE_ENDINGS) or any(Path(f"{path}{ending}").exists() for ending in SQLITE_ENDINGS):
        return False
    try:
        with open_fits(path):
            return True
    except FileError:
        return False
