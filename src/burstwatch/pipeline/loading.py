"""Reads a batch's files, setting the faulty ones aside."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.core.spectrogram import Receiver, Spectrogram
from burstwatch.detection.strip import Strip, join_strips, to_strips
from burstwatch.io.callisto import FileInfo, peek_file, read_file
from burstwatch.io.discover import find_files
from burstwatch.io.runs import Recording, find_runs, only_receiver
from burstwatch.pipeline.workers import Workers

PEEK_BATCH = 48


def survey(files: list[Path], workers: Workers, problems: list[FileError]) -> list[list[Recording]]:
    """The runs that the files make."""
    infos = []
    for result in workers.map(try_peek, files, PEEK_BATCH):
        if isinstance(result, FileError):
            problems.append(result)
        else:
            infos.append(result)
    return find_runs(infos)


def load_strips(recordings: Iterable[Recording], receiver: Receiver, problems: list[FileError]) -> list[Strip]:
    """Each file is reduced as soon as it is read."""
    return join_strips(strip for part in _read_all(recordings, receiver, problems) for strip in to_strips(part))


def read_joined(paths: Iterable[str | PathLike[str]]) -> Spectrogram:
    """One receiver's files as one spectrogram. Raises at the first that cannot be used."""
    files, problems = find_files(paths)
    runs = survey(files, Workers(1), problems)
    recordings = [recording for run in runs for recording in run]
    parts = list(_read_all(recordings, only_receiver(runs), problems)) if recordings else []
    if problems or not parts:
        raise problems[0] if problems else BurstwatchError("no files were given")
    return Spectrogram.join(parts)


def try_peek(path: Path) -> FileInfo | FileError:
    try:
        return peek_file(path)
    except FileError as error:
        return error


def _read_all(recordings: Iterable[Recording], receiver: Receiver, problems: list[FileError]) -> Iterator[Spectrogram]:
    """The first sound copy of each recording. The other copies are read too, so that a damaged one is named."""
    for recording in recordings:
        found = False
        for path in recording.copies:
            try:
                spectrogram = read_file(path)
            except FileError as error:
                problems.append(error)
                continue
            if not found:
                found = True
                yield spectrogram if spectrogram.receiver == receiver else replace(spectrogram, receiver=receiver)
