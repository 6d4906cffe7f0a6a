"""Spectrograms reduced to decibels on the grid of whole UTC seconds, which is what detection works on."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from burstwatch.core.errors import BurstwatchError
from burstwatch.core.spectrogram import MAX_PAUSE_S, Receiver, Source, Spectrogram, same_channels


@dataclass(frozen=True, eq=False)
class Strip:
    """A stretch without gaps. Column `i` of `db` is the mean over second `start + i`; NaN where there is no value."""

    db: np.ndarray
    start: int
    frequencies: np.ndarray
    receiver: Receiver
    sources: tuple[Source, ...]

    @property
    def end(self) -> int:
        return self.start + self.db.shape[1]

    def in_band(self, low: float, high: float) -> np.ndarray:
        """True for the channels from `low` to `high` MHz."""
        return (self.frequencies >= low) & (self.frequencies <= high)

    def between(self, start: int, end: int) -> "Strip":
        start = max(start, self.start)
        return replace(self, db=self.db[:, start - self.start : max(end, start) - self.start], start=start)


def to_strips(spectrogram: Spectrogram) -> list[Strip]:
    """One strip for each stretch between gaps."""
    if spectrogram.cadence > MAX_PAUSE_S:
        raise BurstwatchError(f"samples are {spectrogram.cadence:g} s apart; bursts need {MAX_PAUSE_S:g} s or less")
    seconds, strips = spectrogram.seconds, []
    for run in spectrogram.runs():
        values = spectrogram.values[:, run]
        db = _mean_per_second(values, seconds[run])
        if values.dtype.kind == "f" and len(holed := np.flatnonzero(np.isnan(db.sum(axis=1)))):
            db[holed] = _mean_of_known(values[holed], seconds[run])
        db *= np.where(spectrogram.bad_channels, np.nan, spectrogram.db_per_unit).astype(np.float32)[:, None]
        start = math.floor(seconds[run.start])
        strips.append(Strip(db, start, spectrogram.frequencies, spectrogram.receiver, spectrogram.sources))
    return strips


def join_strips(strips: Iterable[Strip]) -> list[Strip]:
    """Joins one receiver's strips across pauses and overlaps. A gap or a change of channels starts a new strip."""
    groups: list[list[Strip]] = []
    for strip in sorted(strips, key=lambda strip: strip.start):
        last = next((g for g in reversed(groups) if same_channels(g[-1].frequencies, strip.frequencies)), None)
        if last is None or strip.start > last[-1].end + MAX_PAUSE_S:
            groups.append([strip])
        elif strip.end > last[-1].end:
            last.append(strip.between(last[-1].end, strip.end))
    return [_concatenate(group) for group in groups]


def _concatenate(group: list[Strip]) -> Strip:
    if len(group) == 1:
        return group[0]
    pieces, end = [], group[0].start
    for strip in group:
        pieces += [np.repeat(strip.db[:, :1], strip.start - end, axis=1), strip.db]  # a pause takes the next value
        end = strip.end
    sources = dict.fromkeys(source for strip in group for source in strip.sources)
    return replace(group[0], db=np.hstack(pieces), sources=tuple(sources))


def _mean_of_known(values: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """A second is NaN only if all its samples are."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return _mean_per_second(np.where(known, values, 0), seconds) / _mean_per_second(known.view(np.uint8), seconds)


def _mean_per_second(values: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """A second without a sample takes the next one."""
    firsts = np.searchsorted(seconds, np.arange(math.floor(seconds[0]), math.floor(seconds[-1]) + 1))
    counts = np.diff(firsts, append=len(seconds))
    means = np.empty((len(values), len(firsts)), np.float32)
    if len(counts) > 2 and counts[1] and (counts[1:-1] == counts[1]).all():
        means[:, 1:-1] = _even_sums(values[:, firsts[1] : firsts[-1]], counts[1])
        means[:, 0], means[:, -1] = values[:, : firsts[1]].sum(axis=1), values[:, firsts[-1] :].sum(axis=1)
    else:
        for row, channel in zip(means, values, strict=True):  # row by row, to keep a long file's copy small
            np.add.reduceat(channel.astype(np.float32), firsts, out=row)
    means /= np.maximum(counts, 1).astype(np.float32)
    return means


def _even_sums(values: np.ndarray, step: int) -> np.ndarray:
    """Of each `step` columns, many times faster than `reduceat`."""
    if step == 4 and values.dtype == np.uint8:  # CALLISTO's own format: a second is the four bytes of one word
        words = np.ascontiguousarray(values).view(np.uint32)
        pairs = words >> 8
        pairs &= 0x00FF00FF
        pairs += words & 0x00FF00FF
        pairs *= 0x00010001
        pairs >>= 16
        return pairs.view(np.int32)
    total = values[:, ::step].astype(np.float32)
    for offset in range(1, step):
        total += values[:, offset::step]
    return total
