"""Reads e-CALLISTO's monthly burst lists, which are typed by hand."""

import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from burstwatch.core.errors import FileError
from burstwatch.io.reports import ListedBurst, Report, report_lines

# Fields are parted by tabs, or by what a spreadsheet made of them.
DATED = re.compile(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?:[\s,;|]+(.*))?")
PRODUCT = re.compile(r"Product:.*(\d{4})_(\d\d)\.txt", re.IGNORECASE)
# A line without a date is a header, a legend or a remark, unless it starts with a digit or has times and a type.
LOOKS_LIKE_ROW = re.compile(r"\d|(?!#[\s\d]).*\d\d[:.]\d\d\W{1,3}\d\d[:.]\d\d[\s,;|]+(?:I|V|CTM)")
# The marks between hours and minutes, and between the two times, are mistyped in every possible way.
TIMES = re.compile(r"(\d\d?)[^\d\s]?(\d\d)\s*[^\d\s]{1,2}\s*(\d\d?)[^\d\s]?(\d\d)\+*(?:[\s,;|]+(.*))?")
NO_TIMES = re.compile(r"[#:.\s,;|-]*")
ROMAN = r"(?:IIIG|IIIS|III|II|IV|VII|VI|V|I)(?![IV])"
BURST_CODE, OTHER_CODE = rf"{ROMAN}|CTM|DCIM|RBR|RSP|U|J|N", "CAU|REM|R"
# Codes are joined by marks, or by nothing. `r` and `p` tell of reverse drift and polarisation, a digit of intensity.
TYPE = re.compile(rf"((?:{BURST_CODE}|{OTHER_CODE}|[P\d/?+_]|,(?=[IV]+\s))+)(?:[\s,;|]+(.*))?", re.IGNORECASE)
# An end before the start is a typing slip, unless both lie this close to midnight.
MIDNIGHT_SPAN = timedelta(hours=1)


def read_burst_list(path: Path) -> Report:
    lines = [line.replace('"', "").strip() for line in report_lines(path)]
    report, month, dated, blank_days = Report(path), None, set[date](), set[date]()
    for number, line in enumerate(lines, 1):
        try:
            if parts := DATED.fullmatch(line):
                day = date(int(parts[1]), int(parts[2]), int(parts[3]))
                if month and day.replace(day=1) != month:
                    raise ValueError(f"the date {day} is not in the list's month")
                dated.add(day)
                if NO_TIMES.fullmatch(parts[4] or ""):
                    blank_days.add(day)
                elif "N/A" in parts[4].upper().split():
                    dated.discard(day)
                elif burst := _burst(day, parts[4]):
                    report.bursts.append(burst)
                    continue
            elif product := PRODUCT.search(line):
                month = date(int(product[1]), int(product[2]), 1)
            elif LOOKS_LIKE_ROW.match(line):
                raise ValueError("it does not start with a date written as YYYYMMDD")
            elif month and line.lower().startswith("no bursts"):
                dated |= {day for n in range(31) if (day := month + timedelta(days=n)).month == month.month}
            report.non_events.append(number)
        except (ValueError, OverflowError) as error:
            report.warn(number, error)
    if not dated and not month:
        raise FileError(path, "no line starts with a date written as YYYYMMDD; it is not a burst list in UTF-8")
    # `##:##-##:##` is "missing data" in every header, and "checked, no burst" only where a legend says so.
    checked = any(line.startswith("##:##") and "no burst" in line for line in lines)
    report.days = dated if checked else dated - blank_days
    return report


def _burst(day: date, text: str) -> ListedBurst | None:
    """None for a remark, a caustic or a blackout."""
    if not (row := TIMES.fullmatch(text)):
        raise ValueError(f"no start and end in {text[:14]!r}")
    clocks = [(int(row[1]), int(row[2])), (int(row[3]), int(row[4]))]
    if any(minute > 59 or (hour, minute) > (24, 0) for hour, minute in clocks):
        raise ValueError(f"an impossible time in {text[:11]!r}")
    midnight = datetime(day.year, day.month, day.day, tzinfo=UTC)
    start, end = (midnight + timedelta(hours=hour, minutes=minute) for hour, minute in clocks)
    if end < start:
        end += timedelta(days=1)
        if end - start > MIDNIGHT_SPAN:
            raise ValueError(f"the end is before the start in {text[:11]!r}")
    if not (kind := TYPE.fullmatch(row[5] or "")):
        raise ValueError(f"no known type in {(row[5] or '')[:20]!r}")
    parts = re.findall(f"{BURST_CODE}|{OTHER_CODE}", kind[1].upper())
    codes = tuple(code for code in parts if re.fullmatch(BURST_CODE, code))
    if parts and not codes:
        return None
    stations = tuple(name for name in re.findall(r"\w[\w-]+", kind[2] or "") if name.lower() != "e-callisto")
    return ListedBurst(start, end + timedelta(minutes=1), kind[1], codes, stations)
