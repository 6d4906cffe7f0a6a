"""Reads e-CALLISTO FITS files."""

import re
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from burstwatch.core.clock import to_datetime64
from burstwatch.core.spectrogram import DB_PER_DIGIT, MAX_PAUSE_S, Location, Receiver, Source, Spectrogram
from burstwatch.io.channels import find_bad_channels
from burstwatch.io.fits import FitsStream, Header, open_fits

# STATION_YYYYMMDD_HHMMSS_FF, then anything. Station names may hold underscores, and Phoenix files have no focus code.
ARCHIVE_NAME = re.compile(r"(?P<station>.+)_(?P<time>\d{8}_\d{6})(?:_(?P<code>\d+))?")
DATE = re.compile(r"(\d{4})[/.-]?(\d\d)[/.-]?(\d\d)(?:T(.+))?")
TIME = re.compile(r"(2[0-4]|[01]?\d):?([0-5]\d|60):?((?:[0-5]\d|60)(?:\.\d*)?)Z?")
# Calibrated files name their scale, such as 45*log(sfu+10).
LOG_UNIT = re.compile(r"([1-9]\d*)\s*\*\s*(?:log|ln10)", re.IGNORECASE)
MAX_SPAN_S = 2 * 86400
FINGERPRINT_BYTES = 8192


class FileInfo(NamedTuple):
    """What the first few kilobytes of a file tell: enough to sort files by receiver and time, and to spot copies."""

    path: Path
    receiver: Receiver
    start: float
    end: float
    setup: str
    fingerprint: int


def peek_file(path: Path) -> FileInfo:
    """Raises `FileError`. A file that passes may still fail in `read_file`."""
    with open_fits(path) as fits:
        header, (channels, samples) = fits.header, fits.shape
        fingerprint = zlib.crc32(fits.read(min(FINGERPRINT_BYTES, channels * samples)))
        start = _start(header)
        setup = f"{channels} {header.text('FRQFILE')}"
        return FileInfo(path, _receiver(header, path), start, start + _duration(fits, start), setup, fingerprint)


def read_file(path: Path) -> Spectrogram:
    """One file, whatever it is called. Raises `FileError`."""
    with open_fits(path) as fits:
        header = fits.header
        values = fits.image()
        table = fits.table()
        fits.finish()
        values, offsets, frequencies = _match_axes(values, table)
        seconds = _start(header) + _spread_rounded(offsets)
        bad = find_bad_channels(values, frequencies) | ~(frequencies > 0)
        if bad.all():
            raise ValueError("no channel holds a signal")
        recorded = _recorded_samples(values, bad) & np.isfinite(seconds)
        if not recorded.all():
            values, seconds = values[:, recorded], seconds[recorded]
        cadence = _check_times(seconds)
        scale = LOG_UNIT.search(header.text("BUNIT"))
        return Spectrogram(
            values,
            to_datetime64(seconds),
            frequencies,
            bad,
            db_per_unit=10 / int(scale[1]) if scale else 1.0 if "db" in header.text("BUNIT").lower() else DB_PER_DIGIT,
            receiver=_receiver(header, path),
            sources=(Source(name_of(path), float(seconds.min()), float(seconds.max()) + cadence),),
        )


def name_of(path: Path) -> str:
    """The file's name as text that any table can hold, even if the file system has it in another encoding."""
    return path.name.encode("utf-8", "replace").decode()


def station_and_start(name: str) -> tuple[str, float | None]:
    """From a name in the archive's style."""
    if parts := ARCHIVE_NAME.match(name):
        with suppress(ValueError):
            return parts["station"], datetime.fromisoformat(parts["time"]).replace(tzinfo=UTC).timestamp()
    return "", None


def _match_axes(values: np.ndarray, table: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if not {"TIME", "FREQUENCY"} <= table.keys():
        raise ValueError("the table lacks a TIME or FREQUENCY column")
    offsets, frequencies = table["TIME"], table["FREQUENCY"]
    shape = len(frequencies), len(offsets)
    if values.shape not in (shape, shape[::-1]):
        raise ValueError(f"the image is {values.shape}, but the table has {shape[0]} frequencies and {shape[1]} times")
    if len(offsets) < 2:
        raise ValueError("a single spectrum, not a spectrogram")
    if not np.isfinite(frequencies).all() or len(set(frequencies[frequencies > 0].tolist())) < 2:
        raise ValueError("the FREQUENCY column is not a frequency axis")
    return values if values.shape == shape else values.T, offsets, frequencies


def _spread_rounded(offsets: np.ndarray) -> np.ndarray:
    """Some early files round TIME down to whole seconds, so that most samples repeat the one before."""
    with np.errstate(invalid="ignore", over="ignore"):  # infinite times are dropped later
        steps = np.diff(offsets)
    if (steps == 0).mean() < 0.4 or not (steps >= 0).all() or not steps.any():
        return offsets
    return np.linspace(offsets[0], offsets[-1] + steps[steps > 0].min(), len(offsets), endpoint=False)


def _recorded_samples(values: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """False for samples that are zero or NaN in every good channel: filler, not data."""
    recorded = np.abs(values[np.argmin(bad)]) > 0
    suspects = np.flatnonzero(~recorded)
    recorded[suspects] = (np.abs(values[:, suspects][~bad]) > 0).any(axis=0)
    return recorded


def _check_times(seconds: np.ndarray) -> float:
    """Returns the cadence."""
    steps = np.sort(np.diff(np.sort(seconds)))
    steps = steps[steps > 0]
    if not len(steps) or steps.sum() > MAX_SPAN_S or not 0 < seconds[0] < 1e10:
        raise ValueError("the TIME column is not a time axis of at most two days")
    cadence = float(steps[(len(steps) - 1) // 2])
    if cadence > MAX_PAUSE_S:
        raise ValueError(f"samples are {cadence:g} s apart; bursts need {MAX_PAUSE_S:g} s or less")
    return cadence


def _start(header: Header) -> float:
    start = _moment(header.text("DATE-OBS"), header.text("TIME-OBS"))
    if start is None:
        raise ValueError(
            f"no valid start in DATE-OBS {header.text('DATE-OBS')!r}, TIME-OBS {header.text('TIME-OBS')!r}"
        )
    return start


def _duration(fits: FitsStream, start: float) -> float:
    """The longer of the header's two statements. Only the table is exact, and it lies at the far end of the file."""
    end = _moment(fits.header.text("DATE-END"), fits.header.text("TIME-END"))
    stated = [(end or start) - start, fits.shape[1] * fits.header.number("CDELT1", 0)]
    return max((length for length in stated if 0 < length <= MAX_SPAN_S), default=MAX_SPAN_S)


def _moment(date: str, time: str) -> float | None:
    """Seconds since 1970. The clock is added to midnight, so `24:00:06` and `03:59:60` need no special case."""
    day = DATE.fullmatch(date)
    clock = day and TIME.fullmatch(day[4] or time)
    if not day or not clock:
        return None
    try:
        midnight = datetime(int(day[1]), int(day[2]), int(day[3]), tzinfo=UTC)
    except ValueError:
        return None
    return midnight.timestamp() + int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])


def _receiver(header: Header, path: Path) -> Receiver:
    """The focus code is in the file's name alone."""
    name = ARCHIVE_NAME.match(name_of(path))
    station = header.text("INSTRUME") or (name["station"] if name else "")
    return Receiver(station, (name["code"] or "") if name else "", _location(header))


def _location(header: Header) -> Location | None:
    latitude, longitude = header.number("OBS_LAT", np.nan), header.number("OBS_LON", np.nan)
    if not (abs(latitude) <= 90 and abs(longitude) <= 360) or latitude == longitude == 0:
        return None
    # Values are meant to be unsigned, but some writers give both a sign and a hemisphere.
    return Location(
        -abs(latitude) if header.text("OBS_LAC").upper().startswith("S") else latitude,
        -abs(longitude) if header.text("OBS_LOC").upper().startswith("W") else longitude,
    )
