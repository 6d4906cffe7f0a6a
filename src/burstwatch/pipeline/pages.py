"""Divides runs into figures of a readable length."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.bursts import Burst
from burstwatch.core.clock import to_datetime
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


def plan_pages(runs: list[list[Recording]], bursts: list[list[Burst]]) -> list[Page]:
    """Pages of about an hour, stretched so that a burst stays on one. `bursts` are those of each run."""
    pages, taken = [], Counter[str]()
    for run, found in zip(runs, bursts, strict=True):
        receiver, on_file = receiver_of(run), dict[str, list[Burst]]()
        for burst in found:
            for name in burst.files:
                on_file.setdefault(name, []).append(burst)
        for recordings in _split(run, on_file):
            shown = list(dict.fromkeys(burst for recording in recordings for burst in _on(recording, on_file)))
            parts = receiver.station, f"{to_datetime(recordings[0].info.start):%Y%m%d_%H%M%S}", receiver.code
            name = re.sub(r"[^\w-]+", "-", "_".join(filter(None, parts))).strip("-")
            taken[name.lower()] += 1
            name += f"-{taken[name.lower()]}" * (taken[name.lower()] > 1)
            pages.append(Page(name, receiver, recordings, shown))
    return pages


def draw_page(task: tuple[Page, Path]) -> tuple[Path | None, list[FileError]]:
    """The path is None if none of the page's files could be read."""
    from burstwatch.plots.saving import save_figure
    from burstwatch.plots.spectrogram import draw_strips

    page, path = task
    problems: list[FileError] = []
    if not (strips := load_strips(page.recordings, page.receiver, problems)):
        return None, problems
    save_figure(draw_strips(strips, page.bursts), path)
    return path, problems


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
