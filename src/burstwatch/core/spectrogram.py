"""One receiver's data on physical axes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from burstwatch.core.clock import as_utc, to_datetime, to_datetime64, to_seconds
from burstwatch.core.errors import BurstwatchError

# CALLISTO's detector gives 25.4 mV/dB, and its converter spreads 2500 mV over 256 digits.
DB_PER_DIGIT = 2500 / 256 / 25.4
# Data is continuous across a pause up to this long; a longer one is a gap.
MAX_PAUSE_S = 10.0


class Location(NamedTuple):
    """Degrees north and east."""

    latitude: float
    longitude: float


class Source(NamedTuple):
    """A file and the time it covers, in seconds since 1970."""

    name: str
    start: float
    end: float


@dataclass(frozen=True)
class Receiver:
    """Who recorded the data. `code` is the focus code that tells a station's receivers apart."""

    station: str = ""
    code: str = ""
    location: Location | None = None

    def name_at(self, seconds: float) -> str:
        """STATION_YYYYMMDD_HHMMSS_CODE, safe as a file name."""
        parts = self.station or "unknown", f"{to_datetime(seconds):%Y%m%d_%H%M%S}", self.code
        return re.sub(r"[^\w-]+", "-", "_".join(filter(None, parts))).strip("-")


@dataclass(frozen=True, eq=False, repr=False)
class Spectrogram:
    """Intensity over frequency and time.

    Axes may be given in any order and with any spacing. They are stored with frequency falling and time rising.

    Attributes:
        values: (channels, samples), logarithmic in power. NaN marks a missing sample.
        times: UTC start of each sample, as `datetime64`. Accepts datetimes and astropy `Time`. It jumps at a gap.
        frequencies: MHz of each channel. Accepts an astropy `Quantity`.
        bad_channels: True for channels that hold no sky signal.
        db_per_unit: decibels per unit of `values`. The default is for CALLISTO's digits; give 1 for data in dB.
    """

    values: np.ndarray
    times: np.ndarray
    frequencies: np.ndarray
    bad_channels: np.ndarray = field(default_factory=lambda: np.array(False))
    db_per_unit: float = DB_PER_DIGIT
    receiver: Receiver = field(default_factory=Receiver)
    sources: tuple[Source, ...] = ()

    def __post_init__(self) -> None:
        values, times, frequencies = _as_values(self.values), _as_times(self.times), _as_mhz(self.frequencies)
        if values.shape != frequencies.shape + times.shape or values.ndim != 2 or not values.size:
            raise BurstwatchError(
                f"values must be (channels, samples), but are {values.shape} "
                f"for {frequencies.size} frequencies and {times.size} times"
            )
        bad = np.broadcast_to(self.bad_channels, frequencies.shape) | ~(np.isfinite(frequencies) & (frequencies > 0))
        if not (frequencies[1:] <= frequencies[:-1]).all():
            order = np.argsort(-frequencies, kind="stable")
            values, frequencies, bad = values[order], frequencies[order], bad[order]
        if not (times[1:] > times[:-1]).all():
            times, order = np.unique(times, return_index=True)
            values = values[:, order]
        for name, array in ("values", values), ("times", times), ("frequencies", frequencies), ("bad_channels", bad):
            object.__setattr__(self, name, array)

    def __repr__(self) -> str:
        name = f"{self.receiver.station} {self.receiver.code}".strip() or "unnamed"
        band = f"{np.nanmin(self.frequencies):g}-{np.nanmax(self.frequencies):g} MHz"
        return f"<Spectrogram {name}, {self.times[0]} to {self.times[-1]}, {band}, {self.values.shape}>"

    @property
    def seconds(self) -> np.ndarray:
        """`times` as seconds since 1970."""
        return to_seconds(self.times)

    @property
    def cadence(self) -> float:
        """The usual time between samples, in seconds."""
        steps = np.sort(np.diff(self.times.view(np.int64)))
        return float(steps[(len(steps) - 1) // 2]) / 1e6 if len(steps) else 1.0

    @property
    def mask(self) -> np.ndarray:
        """(channels, samples), True where there is no usable value."""
        return self.bad_channels[:, None] | ~np.isfinite(self.values)

    @property
    def gaps(self) -> list[tuple[np.datetime64, np.datetime64]]:
        """The start and end of each stretch without data."""
        step = to_datetime64(self.cadence) - to_datetime64(0)
        return [
            (self.times[before.stop - 1] + step, self.times[after.start]) for before, after in pairwise(self.runs())
        ]

    def runs(self) -> list[slice]:
        """The samples of each stretch between gaps."""
        cuts = np.flatnonzero(np.diff(self.seconds) > MAX_PAUSE_S + self.cadence) + 1
        return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(self.times)])]

    @classmethod
    def join(cls, parts: Sequence["Spectrogram"]) -> "Spectrogram":
        """Parts from one receiver as one spectrogram. Where they overlap, the earlier one is kept."""
        first, *rest = sorted(parts, key=lambda part: part.seconds[0])
        if not rest:
            return first
        bad = np.logical_and.reduce([part.bad_channels for part in parts])
        values, times = [], []
        sources: list[Source] = []
        end = -np.inf
        for part in (first, *rest):
            if not same_channels(first.frequencies, part.frequencies) or part.db_per_unit != first.db_per_unit:
                raise BurstwatchError(f"cannot join {first!r} and {part!r}: their channels or units differ")
            new = np.searchsorted(part.seconds, end)
            if new < len(part.times):
                only_here = (part.bad_channels & ~bad)[:, None]
                fresh = part.values[:, new:]
                values.append(np.where(only_here, np.float32("nan"), fresh) if only_here.any() else fresh)
                times.append(part.times[new:])
                sources += part.sources
                end = part.seconds[-1] + part.cadence / 2
        return replace(
            first, values=np.hstack(values), times=np.hstack(times), bad_channels=bad, sources=tuple(sources)
        )


def same_channels(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two frequency axes agree to 1 kHz."""
    return a.shape == b.shape and not (np.abs(a - b) > 1e-3).any()


def _as_values(values: Any) -> np.ndarray:
    return np.ma.filled(values.astype(np.float32), np.nan) if np.ma.isMaskedArray(values) else np.asarray(values)


def _as_times(times: Any) -> np.ndarray:
    times = np.asarray(times.utc.datetime64 if hasattr(times, "utc") else times)
    if times.dtype.kind in "fiu":
        raise BurstwatchError("times must be UTC dates and times, not plain numbers")
    if times.dtype == object:
        return to_datetime64([as_utc(moment).timestamp() for moment in times])
    times = times.astype("datetime64[us]", copy=False)
    if np.isnat(times).any():
        raise BurstwatchError("times must not hold NaT")
    return times


def _as_mhz(frequencies: Any) -> np.ndarray:
    return np.asarray(frequencies.to_value("MHz") if hasattr(frequencies, "unit") else frequencies, dtype=float)
