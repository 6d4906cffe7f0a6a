"""Compares the catalog's events with observers' reports, over the times that both looked at."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from burstwatch.analysis.network.coverage import joined
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, select_events
from burstwatch.catalog.records import standing
from burstwatch.core.boxes import FAMILY
from burstwatch.core.clock import DAY_S
from burstwatch.core.events import Event
from burstwatch.io.reports import Flare, ListedBurst, Report

# The families that each listed code may be. Any other code, such as RBR, fits all.
FAMILIES = {code: {"III"} for code in ("III", "IIIG", "IIIS", "V", "VI", "VII", "U", "J")}
FAMILIES |= {"I": {"I"}, "II": {"II"}, "IV": {"IV"}, "CTM": {"I", "IV"}}
SLACK = timedelta(minutes=1)
# A listed burst was scanned if half of it was, or this much.
ENOUGH_S = 600
BEFORE_FLARE, AFTER_FLARE = timedelta(minutes=3), {"III": timedelta(minutes=3), "II": timedelta(minutes=20)}
AFTER_FLARE["IV"] = AFTER_FLARE["II"]


class Outcome(NamedTuple):
    """`result` is found, missed or new. A found burst has the best of its events; a new event has nothing listed."""

    result: str
    listed: ListedBurst | None
    event: Event | None
    flare: Flare | None

    @property
    def subject(self) -> Event | ListedBurst:
        subject = self.event or self.listed
        assert subject is not None
        return subject


class Comparison(NamedTuple):
    """`not_scanned` counts the listed bursts that no receiver was looking for in daylight."""

    outcomes: list[Outcome]
    not_scanned: int


def compare(catalog: Catalog, reports: Sequence[Report], min_score: float) -> Comparison:
    listed = defaultdict[date, list[ListedBurst]](list)
    for burst in dict.fromkeys(burst for report in reports for burst in report.bursts):
        listed[burst.start.date()].append(burst)
    flares = defaultdict[date, list[Flare]](list)
    for flare in (flare for report in reports for flare in report.flares):
        flares[flare.start.date()].append(flare)
    looked_at, outcomes, not_scanned = {day for report in reports for day in report.days}, [], 0
    for day in sorted(looked_at | listed.keys()):
        start = datetime.combine(day, time(), UTC).timestamp()
        events = list(select_events(catalog, Selection(start - DAY_S, start + 2 * DAY_S, min_score=min_score)))
        around = [day + timedelta(days=shift) for shift in (-1, 0, 1)]
        near_flares = [flare for other in around for flare in flares.get(other, ())]
        spans = _sunlit_spans(catalog, int(start // DAY_S)) if listed.get(day) else []
        for burst in listed.get(day, ()):
            if matches := [event for event in events if _matches(burst, event)]:
                best = max(matches, key=lambda event: (event.score, event.end - event.start))
                outcomes.append(Outcome("found", burst, best, _flare(best.start, FAMILY[best.type], near_flares)))
            elif _was_scanned(burst, spans):
                outcomes.append(Outcome("missed", burst, None, _flare(burst.start, min(_families(burst)), near_flares)))
            else:
                not_scanned += 1
        near = [burst for other in around for burst in listed.get(other, ())]
        for event in (event for event in events if event.start.date() == day and day in looked_at):
            if not any(_matches(burst, event) for burst in near):
                outcomes.append(Outcome("new", None, event, _flare(event.start, FAMILY[event.type], near_flares)))
    return Comparison(sorted(outcomes, key=lambda outcome: outcome.subject.start), not_scanned)


def _families(burst: ListedBurst) -> set[str]:
    every = set(FAMILY.values())
    return set().union(*(FAMILIES.get(code, every) for code in burst.codes)) or every


def _matches(burst: ListedBurst, event: Event) -> bool:
    return (
        event.start < burst.end + SLACK and event.end > burst.start - SLACK and FAMILY[event.type] in _families(burst)
    )


def _sunlit_spans(catalog: Catalog, day: int) -> list[tuple[float, float]]:
    covers, network, _, _ = standing(catalog, day, (day + 1.5) * DAY_S)
    sunlit = (cover for cover in covers if network.elevation(cover.key, (cover.start + cover.end) / 2) > 0)
    return [span[1:3] for span in joined(cover._replace(key=("", ""), low=0, high=0) for cover in sunlit)]


def _was_scanned(burst: ListedBurst, spans: list[tuple[float, float]]) -> bool:
    start, end = burst.start.timestamp(), burst.end.timestamp()
    return sum(max(min(end, last) - max(start, first), 0) for first, last in spans) >= min((end - start) / 2, ENOUGH_S)


def _flare(start: datetime, family: str, flares: Sequence[Flare]) -> Flare | None:
    """The one under way, or just over, whose peak is nearest. Noise storms do not go with flares."""
    near = (
        f for f in flares if family in AFTER_FLARE and f.start - BEFORE_FLARE <= start <= f.end + AFTER_FLARE[family]
    )
    return min(near, key=lambda flare: abs(flare.peak - start), default=None)
