"""UTC as `datetime64` at the public edge, and as seconds since 1970 for arithmetic."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

import numpy as np
from numpy.typing import ArrayLike

from burstwatch.core.errors import BurstwatchError

DAY_S = 86400
PERIOD = re.compile(r"(\d{4})[-/._](\d\d?)(?:[-/._](\d\d?)(?:[Tt _]+(.+))?)?")
COMPACT_DATE = re.compile(r"^(\d{4})(\d\d)(\d\d)")


def to_seconds(times: np.ndarray) -> np.ndarray:
    return times.astype("datetime64[us]", copy=False).view(np.int64) / 1e6


def to_datetime64(seconds: ArrayLike) -> np.ndarray:
    return np.rint(np.multiply(seconds, 1e6)).astype(np.int64).view("datetime64[us]")


def to_datetime(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)


def as_utc(moment: datetime) -> datetime:
    """The same moment in UTC. One without a zone is UTC already, never local time."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def parse_period(text: str) -> tuple[float, float]:
    """The start and end of a month or a day, or a moment twice. Year first, and UTC unless a zone is given."""
    if parts := PERIOD.fullmatch(COMPACT_DATE.sub(r"\1-\2-\3", text.strip())):
        with suppress(ValueError, OverflowError):
            first = datetime(int(parts[1]), int(parts[2]), int(parts[3] or 1), tzinfo=UTC)
            if parts[4]:
                clock = time.fromisoformat(re.sub(r"^(?=\d:)", "0", parts[4].upper().removesuffix("UTC").strip()))
                return (as_utc(datetime.combine(first, clock)).timestamp(),) * 2
            following = first + timedelta(days=1) if parts[3] else (first + timedelta(days=31)).replace(day=1)
            return first.timestamp(), following.timestamp()
    raise BurstwatchError(f"{text!r} is not a time; write it as 2024-05, 2024-05-14 or 2024-05-14T12:30")
