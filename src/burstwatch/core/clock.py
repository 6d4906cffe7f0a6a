"""UTC as `datetime64` at the public edge, and as seconds since 1970 for arithmetic."""

from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike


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
