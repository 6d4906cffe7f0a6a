"""Outputs that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from burstwatch.core.errors import FileError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yields a scratch path of the same name, which replaces `path` if the block ends without an error."""
    try:
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".burstwatch-", dir=target.parent) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error


def check_writable(folder: Path) -> None:
    """Creates the folder. For failing before a long job, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise FileError(folder, f"cannot be written to: {error.strerror}") from error


def check_new_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(folder, "already exists and is not an empty folder")


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yields a scratch folder that becomes `folder`. That must be new or empty, so that nothing is overwritten."""
    check_new_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".burstwatch-", dir=folder) as scratch:
            yield Path(scratch)
            for item in sorted(Path(scratch).iterdir(), key=Path.is_file):  # label files last
                item.replace(folder / item.name)
    except OSError as error:
        raise FileError(folder, f"cannot be written: {error.strerror or error}") from error
