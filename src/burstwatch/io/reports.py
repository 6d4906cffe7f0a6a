"""What observers reported, in one form for e-CALLISTO's lists and NOAA SWPC's daily reports."""

from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.errors import FileError

MAX_BYTES = 64 * 2**20


class ListedBurst(NamedTuple):
    """`end` is the end of the last listed minute. `type` is as written; `codes` are its parts without marks."""

    start: datetime
    end: datetime
    type: str
    codes: tuple[str, ...]
    stations: tuple[str, ...]
    speed_km_s: float | None = None


class Flare(NamedTuple):
    start: datetime
    peak: datetime
    end: datetime
    goes_class: str


@dataclass
class Report:
    """Every line of the file is one of: a burst, a flare, a `non_event` (by its number), or a warning.

    `days` are those that the observers are known to have looked at.
    """

    path: Path
    bursts: list[ListedBurst] = field(default_factory=list)
    flares: list[Flare] = field(default_factory=list)
    non_events: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    days: set[date] = field(default_factory=set)

    def warn(self, line: int, cause: object) -> None:
        self.warnings.append(f"{self.path}: line {line}: {cause}")


def report_lines(path: Path) -> list[str]:
    """The lists hold stray bytes, which must not cost more than their own line."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(path, f"too large for a burst list: over {MAX_BYTES >> 20} MiB")
        return path.read_text("utf-8-sig", "replace").removesuffix("\n").split("\n")
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
