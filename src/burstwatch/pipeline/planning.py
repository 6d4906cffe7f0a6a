"""Divides a receiver's time into jobs that can run anywhere, in any order."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from burstwatch.core.spectrogram import Receiver
from burstwatch.detection.windows import GRID_S, REACH_AFTER_S, REACH_BEFORE_S
from burstwatch.io.runs import Recording, receiver_of

JOB_S = 16 * GRID_S


class Job(NamedTuple):
    """The windows of one run whose cores start in [start, end), and the recordings needed to cut them."""

    run: int
    receiver: Receiver
    recordings: list[Recording]
    start: float
    end: float

    @property
    def own_files(self) -> int:
        """Neighbouring jobs read some of the same files; each file is counted by one job."""
        return sum(len(copies) for info, copies in self.recordings if self.start <= info.start < self.end)


def plan_jobs(runs: list[list[Recording]]) -> Iterator[Job]:
    for number, run in enumerate(runs):
        receiver = receiver_of(run)
        origin = (run[0].info.start - 1) // GRID_S * GRID_S
        last = int((max(recording.info.end for recording in run) - origin) // JOB_S)
        needed = defaultdict(list)
        for recording in run:
            first = max(int((recording.info.start - REACH_AFTER_S - origin) // JOB_S), 0)
            for slot in range(first, min(int((recording.info.end + REACH_BEFORE_S - origin) // JOB_S), last) + 1):
                needed[slot].append(recording)
        for slot, recordings in needed.items():
            # The outer jobs are open-ended, in case a file's table reaches further than its header says.
            start = origin + slot * JOB_S if slot else -float("inf")
            yield Job(number, receiver, recordings, start, origin + (slot + 1) * JOB_S if slot < last else float("inf"))
