"""Divides runs into figures of a readable length."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.bursts import Burst
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Receiver
from burstwatch.io.callisto import name_of
from burstwatch.io.runs import Recording, receiver_of
from burstwatch.pipeline.loading import load_strips

PAGE_S = 3700
LONGEST_PAGE_S = 3 * PAGE_S


class Page(NamedTuple):
    """`name` is safe as a file name, and unique in its batch."""

    name: str
    receiver: Receiver
    recordings: list[Recording]
    bursts: list[Burst]
    start: int = 0
    end: int = sys.maxsize


def plan_pages(runs: list[list[Recording]], bursts: list[list[Burst]]) -> list[Page]:
    """Pages of about an hour, stretched so that a burst stays on one. `bursts` are those of each run."""
    pages, taken = [], Counter[str]()
    for run, found in zip(runs, bursts, strict=True):
        receiver, on_file = receiver_of(run), dict[str, list[Burst]]()
        for burst in found:
            for name in burst.files:
                on_file.setdefault(name, []).append(burst)
        for recordings in _split(run, on_file):
            on_files = dict.fromkeys(burst for recording in recordings for burst in _on(recording, on_file))
            for start, end in _spans(recordings):
                shown = [burst for burst in on_files if burst.start.timestamp() < end and burst.end.timestamp() > start]
                name = receiver.name_at(max(start, recordings[0].info.start))
                taken[name.lower()] += 1
                name += f"-{taken[name.lower()]}" * (taken[name.lower()] > 1)
                pages.append(Page(name, receiver, recordings, shown, start, end))
    return pages


def draw_page(task: tuple[Page, Path]) -> tuple[Path | None, list[FileError]]:
    """The path is None if none of the page's files could be read."""
    from burstwatch.plots.saving import save_figure
    from burstwatch.plots.spectrogram import draw_strips

    page, path = task
    problems: list[FileError] = []
    strips = load_strips(page.recordings, page.receiver, problems)
    if not (strips := [s.between(page.start, page.end) for s in strips if s.start < page.end and s.end > page.start]):
        return None, problems
    save_figure(draw_strips(strips, page.bursts), path)
    return path, problems


def _spans(recordings: list[Recording]) -> Iterator[tuple[int, int]]:
    """All of their time; or hour by hour, for one file that is too long for a page."""
    start, end = int(recordings[0].info.start), int(recordings[-1].info.end)
    cuts = range(start + 3600, end - 60, 3600) if end - start > LONGEST_PAGE_S + 1 else ()
    return pairwise([0, *cuts, sys.maxsize])


def _on(recording: Recording, on_file: dict[str, list[Burst]]) -> list[Burst]:
    return [burst for path in recording.copies for burst in on_file.get(name_of(path), ())]


def _split(run: list[Recording], on_file: dict[str, list[Burst]]) -> list[list[Recording]]:
    pages = [[run[0]]]
    for recording in run[1:]:
        carries_on = any(burst.start.timestamp() < recording.info.start for burst in _on(recording, on_file))
        if recording.info.end - pages[-1][0].info.start > (LONGEST_PAGE_S if carries_on else PAGE_S):
            pages.append([])
        pages[-1].append(recording)
    return pages
