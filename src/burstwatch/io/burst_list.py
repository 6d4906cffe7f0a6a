"""Reads e-CALLISTO's monthly burst lists, which are typed by hand."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from burstwatch.core.errors import FileError

# Fields are parted by tabs, or by what a spreadsheet made of them.
DATED = re.compile(r"\s*(\d{4})-?(\d\d)-?(\d\d)[\s,;]+(.*)")
UNDATED_ROW = re.compile(r"(?!#).*\d\d:\d\d-\d\d:\d\d")
# The marks between hours and minutes, and between the two times, are mistyped in every possible way.
ROW = re.compile(r"(\d\d?)[^\d\s]?(\d\d)\s*[^\d\s]{1,2}\s*(\d\d?)[^\d\s]?(\d\d)\+*[\s,;]+([^\s,;]+)(.*)")
# An end before the start is a typing slip, unless both lie this close to midnight.
MIDNIGHT_SPAN = timedelta(hours=1)


class ListedBurst(NamedTuple):
    """`end` is the end of the last listed minute. `type` is as written; `stations` have lost their marks."""

    start: datetime
    end: datetime
    type: str
    stations: tuple[str, ...]

    @property
    def codes(self) -> list[str]:
        """The type's parts without their marks: `III/V?` gives III and V."""
        return re.findall(r"[A-Z]+", self.type.upper())


def read_burst_list(path: Path) -> tuple[list[ListedBurst], list[str]]:
    """The rows, and a warning for each line that cannot be read. Lines for days without a burst give neither."""
    try:
        lines = path.read_text("utf-8-sig", "replace").replace('"', "").splitlines()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    dated = [(number, parts) for number, line in enumerate(lines, 1) if (parts := DATED.match(line))]
    if not dated:
        raise FileError(path, "no line starts with a date; it is not a burst list in UTF-8, or it is empty")
    undated = (n for n, line in enumerate(lines, 1) if UNDATED_ROW.match(line) and not DATED.match(line))
    bursts, warnings = [], [f"{path}: line {number}: it does not start with a date" for number in undated]
    for number, parts in dated:
        try:
            if parts[4].strip() and not parts[4].startswith("#"):
                bursts.append(_burst(datetime(int(parts[1]), int(parts[2]), int(parts[3]), tzinfo=UTC), parts[4]))
        except ValueError as error:
            warnings.append(f"{path}: line {number}: {error}")
    return bursts, warnings


def _burst(midnight: datetime, text: str) -> ListedBurst:
    if not (row := ROW.match(text)):
        raise ValueError(f"no times and type in {text[:40]!r}")
    clocks = [(int(row[1]), int(row[2])), (int(row[3]), int(row[4]))]
    if any(minute > 59 or (hour, minute) > (24, 0) for hour, minute in clocks):
        raise ValueError(f"an impossible time in {text[:12]!r}")
    start, end = (midnight + timedelta(hours=hour, minutes=minute) for hour, minute in clocks)
    if end < start:
        end += timedelta(days=1)
        if end - start > MIDNIGHT_SPAN:
            raise ValueError(f"the end is before the start in {text[:12]!r}")
    return ListedBurst(start, end + timedelta(minutes=1), row[5], tuple(re.findall(r"\w[\w-]+", row[6])))
