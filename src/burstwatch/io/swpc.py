"""Reads NOAA SWPC's daily event reports: the radio bursts (RSP) and the X-ray flares (XRA)."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from burstwatch.core.errors import FileError
from burstwatch.io.reports import Flare, ListedBurst, Report, report_lines

DATE = re.compile(r":Date:\s*(\d{4})\s+(\d\d?)\s+(\d\d?)\s*", re.IGNORECASE)
# Columns are fixed. A speed and a region's number look alike, so only the place tells them apart.
BEGIN, PEAK, END, OBSERVATORY, KIND = slice(11, 15), slice(18, 22), slice(28, 32), slice(34, 37), slice(43, 46)
PARTICULARS, SPEED = slice(58, 66), slice(66, 75)
CLOCK = re.compile(r"([01]\d|2[0-3]|24(?=00))([0-5]\d)")
SAME_BURST = timedelta(minutes=2)


def is_swpc_report(path: Path) -> bool:
    return any(DATE.fullmatch(line) for line in report_lines(path)[:50])


def read_swpc_report(path: Path) -> Report:
    """Rows of several observatories for one burst become one."""
    report, midnight = Report(path), None
    for number, line in enumerate(report_lines(path), 1):
        try:
            if day := DATE.fullmatch(line):
                midnight = datetime(int(day[1]), int(day[2]), int(day[3]), tzinfo=UTC)
                report.days.add(midnight.date())
            elif midnight and _add_row(report, midnight, line.upper()):
                continue
            report.non_events.append(number)
        except (ValueError, OverflowError) as error:
            report.warn(number, error)
    if not midnight:
        raise FileError(path, "no valid `:Date:` line; it is not an SWPC event report")
    return report


def _add_row(report: Report, midnight: datetime, line: str) -> bool:
    """False for a comment, or a row about something else, such as an optical flare."""
    if not line.strip() or line.startswith((":", "#")) or "NO EVENT" in line:
        return False
    if not re.fullmatch(r"  [A-Z]{3} ?", line[KIND.start - 2 : KIND.stop + 1]):
        raise ValueError("the columns are not where SWPC puts them")
    if line[KIND] not in ("RSP", "XRA"):
        return False
    start = _moment(line[BEGIN], midnight)
    end = _moment(line[END], start) if line[END] != "////" else start
    if not (particulars := line[PARTICULARS].strip()):
        raise ValueError("no type or class")
    if line[KIND] == "XRA":
        peak = _moment(line[PEAK], start) if line[PEAK] != "////" else start
        report.flares.append(Flare(start, peak, end, particulars))
        return True
    code, speed = particulars.split("/")[0], line[SPEED].strip()
    speed_km_s = float(speed) if speed.isdecimal() and code == "II" else None
    _add_burst(
        report.bursts, ListedBurst(start, end + timedelta(minutes=1), code, (code,), (line[OBSERVATORY],), speed_km_s)
    )
    return True


def _add_burst(bursts: list[ListedBurst], new: ListedBurst) -> None:
    for index in range(len(bursts) - 1, max(len(bursts) - 20, 0) - 1, -1):
        old = bursts[index]
        alike = (
            old.type == new.type and new.stations[0] not in old.stations and abs(old.start - new.start) <= SAME_BURST
        )
        if alike and new.start < old.end and old.start < new.end:
            span = min(old.start, new.start), max(old.end, new.end)
            bursts[index] = ListedBurst(
                *span, old.type, old.codes, old.stations + new.stations, old.speed_km_s or new.speed_km_s
            )
            return
    bursts.append(new)


def _moment(text: str, earliest: datetime) -> datetime:
    """The first time from `earliest` on at which the clock shows `text`."""
    if not (clock := CLOCK.fullmatch(text)):
        raise ValueError(f"an impossible time, {text!r}")
    moment = earliest.replace(hour=0, minute=0) + timedelta(hours=int(clock[1]), minutes=int(clock[2]))
    return moment + timedelta(days=moment < earliest)
