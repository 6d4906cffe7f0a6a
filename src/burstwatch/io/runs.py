"""Sorts files into runs: chains of neighbours from one receiver, with copies counted once."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.errors import BurstwatchError
from burstwatch.core.spectrogram import MAX_PAUSE_S, Receiver
from burstwatch.io.callisto import FileInfo


class Recording(NamedTuple):
    """One file's data, and every path that seems to hold it."""

    info: FileInfo
    copies: tuple[Path, ...]


def find_runs(infos: Iterable[FileInfo]) -> list[list[Recording]]:
    """Chains of recordings that follow on from each other at one receiver."""
    copies, codes = defaultdict(list), dict[tuple, str]()
    # The copy with a focus code in its name, and then the plainest name, speaks for the others.
    for info in sorted(infos, key=lambda i: (i.start, not i.receiver.code, len(i.path.name), i.path)):
        key = info.receiver.station, info.start, info.setup, info.fingerprint
        known_code = codes.setdefault(key, info.receiver.code)
        copies[key, info.receiver.code or known_code].append(info)
    runs: list[list[Recording]] = []
    active: dict[str, list[_Chain]] = defaultdict(list)
    for info, *others in copies.values():
        chains = active[info.receiver.station]
        chains[:] = [chain for chain in chains if info.start <= chain.end + MAX_PAUSE_S + 2]
        chain = min((c for c in chains if c.accepts(info)), key=lambda c: c.misfit(info), default=None)
        if chain is None:
            chains.append(chain := _Chain(info))
            runs.append(chain.recordings)
        chain.add(Recording(info, (info.path, *(other.path for other in others))))
    return runs


def receiver_of(run: list[Recording]) -> Receiver:
    """A renamed file takes the focus code of its neighbours."""
    return max((recording.info.receiver for recording in run), key=lambda receiver: bool(receiver.code))


def only_receiver(runs: list[list[Recording]]) -> Receiver:
    """The receiver that all the runs are from."""
    receivers = [receiver_of(run) for run in runs]
    stations, codes = {r.station for r in receivers}, {r.code for r in receivers if r.code}
    if len(stations) > 1 or len(codes) > 1:
        names = sorted({f"{receiver.station} {receiver.code}".strip() for receiver in receivers})
        raise BurstwatchError(f"only files of one receiver can be joined, but these are from {', '.join(names)}")
    for before, after in pairwise(runs):
        if after[0].info.start < before[-1].info.end - MAX_PAUSE_S:
            pair = f"{before[-1].info.path} and {after[0].info.path}"
            raise BurstwatchError(f"{pair} hold different data for the same time, so they cannot be joined")
    return max(receivers, key=lambda receiver: bool(receiver.code))


class _Chain:
    def __init__(self, first: FileInfo) -> None:
        self.recordings: list[Recording] = []
        self.code, self.setup, self.end = first.receiver.code, first.setup, first.end

    def accepts(self, info: FileInfo) -> bool:
        """Without a focus code, only a file that starts where the chain ends: a station may run twin receivers."""
        if self.code and info.receiver.code:
            return self.code == info.receiver.code
        return self.setup == info.setup and abs(info.start - self.end) <= MAX_PAUSE_S

    def misfit(self, info: FileInfo) -> tuple[bool, float]:
        return self.code != info.receiver.code, abs(info.start - self.end)

    def add(self, recording: Recording) -> None:
        self.recordings.append(recording)
        self.code = self.code or recording.info.receiver.code
        self.setup, self.end = recording.info.setup, max(self.end, recording.info.end)
