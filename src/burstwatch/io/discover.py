"""Finds the files that a user's paths stand for."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from burstwatch.core.errors import FileError
from burstwatch.io.fits import open_fits

# Browsers add " (1)" before or after an extension, and repeat extensions.
FITS_NAME = re.compile(r"\.(fits?|fts)( ?\(\d+\)|\.gz)*$", re.IGNORECASE)


def find_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[list[Path], list[FileError]]:
    """Each file once. A folder stands for the files below it that are FITS by their name or their first bytes."""
    files: dict[Path, None] = {}
    problems: list[FileError] = []
    for path in map(Path, paths):
        if not path.is_dir():
            files[path] = None
        elif found := _search(path, problems):
            files.update(dict.fromkeys(found))
        else:
            problems.append(FileError(path, "the folder holds no FITS files"))
    return list(files), problems


def _search(top: Path, problems: list[FileError]) -> list[Path]:
    found, visited = [], set()

    def unreadable(error: OSError) -> None:
        problems.append(FileError(error.filename, f"cannot be listed: {error.strerror}"))

    for folder, subfolders, names in os.walk(top, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        found += [path for path in paths if _is_fits(path)]
    return found


def _is_fits(path: Path) -> bool:
    if FITS_NAME.search(path.name):
        return True
    try:
        with open_fits(path):
            return True
    except FileError:
        return False
