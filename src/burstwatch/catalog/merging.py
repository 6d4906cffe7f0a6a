"""Makes a day's events from its bursts, the receivers' records and the reviews."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from burstwatch.analysis.network.evidence import judge
from burstwatch.analysis.network.grouping import Sighting, group, sight
from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.catalog.database import Catalog, from_cells, to_cells
from burstwatch.catalog.pending import Step, add_days
from burstwatch.catalog.records import standing
from burstwatch.catalog.reviews import BoxEdit, EventReview, Review, TracedLane, Verdict, best_match, read_reviews
from burstwatch.core.boxes import FAMILY, Box
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S
from burstwatch.core.events import Event

# An event belongs to the day of its first burst, and takes in bursts up to this far into the next.
OVERHANG_S = 6 * 3600
# The number of an event's bursts by which its review finds it again.
ANCHORS = 5
OF_DAY = "SELECT id FROM events WHERE day = ?"


@dataclass
class _Draft:
    """`own` is False for an event of a neighbouring day, which is here only to catch the reviews that are about it."""

    detected: Event
    event: Event
    members: Sequence[Sighting]
    own: bool


def merge_day(catalog: Catalog, day: int) -> None:
    start, end = day * DAY_S, (day + 1) * DAY_S
    taken, passed_on = _taken_from_next_day(catalog, day - 1), _taken_from_next_day(catalog, day)
    bursts = [burst for burst in corrected_bursts(catalog, start, end + OVERHANG_S) if burst not in taken]
    _, network, offsets, tallies = standing(catalog, day, end + OVERHANG_S)
    reviews = read_reviews(catalog, start - OVERHANG_S, end + OVERHANG_S)
    drawn = {review.now for review in reviews if isinstance(review, BoxEdit)}

    drafts = []
    for members in group(sight(bursts, network, offsets)):
        own = any(s.burst.start.timestamp() < end for s in members)
        if own or reviews:
            event = judge(members, network, tallies)
            event = event._replace(score=1.0) if any(s.burst in drawn for s in members) else event
            drafts.append(_Draft(event, event, members, own))
    for row in catalog.rows("SELECT * FROM events WHERE day = ?", day - 1) if reviews else ():
        earlier = from_cells(Event, row)._replace(type=row[-1])
        drafts.append(_Draft(earlier, earlier, (), own=False))
    _apply(reviews, drafts, start, end)

    _store(catalog, day, [draft for draft in drafts if draft.own])
    if _taken_from_next_day(catalog, day) != passed_on:
        add_days(catalog, Step.MERGE, [day + 1])


def _taken_from_next_day(catalog: Catalog, day: int) -> set[Burst]:
    query = f"""SELECT burst FROM sightings
        WHERE event IN ({OF_DAY} AND "end" > ? - 1800) AND json_extract(burst, '$[3]') >= ?"""
    midnight = (day + 1) * DAY_S
    return {from_cells(Burst, json.loads(text)) for text in catalog.column(query, day, midnight, midnight)}


def _apply(reviews: Sequence[Review], drafts: list[_Draft], start: float, end: float) -> None:
    """An accepted event that the model no longer finds is put back."""
    boxes, restored_from = [draft.detected.box for draft in drafts], len(drafts)
    holders = defaultdict[str, list[tuple[Box, int]]](list)
    for number, draft in enumerate(drafts if reviews else ()):
        for sighting in draft.members:
            holders[sighting.burst.station].append((sighting.burst.box, number))
    for review in (review for review in reviews if not isinstance(review, BoxEdit)):
        held = _by_bursts(review, holders)
        if (index := best_match(review.event.box, boxes) if held is None else held) is None:
            index = len(drafts)
            boxes.append(review.event.box)
            drafts.append(_Draft(review.event, review.event, (), start <= review.span[0] < end))
        draft = drafts[index]
        match review:
            case Verdict(verdict=verdict, type=kind, note=note):
                draft.event = draft.event._replace(verdict=verdict, type=kind, note=note)
            case TracedLane(speed_km_s=speed):
                draft.event = draft.event._replace(speed_km_s=speed)
    for draft in drafts[restored_from:]:
        draft.own &= draft.event.verdict == "accepted"


def _by_bursts(review: EventReview, holders: dict[str, list[tuple[Box, int]]]) -> int | None:
    """The draft that holds most of a review's bursts. `holders` are each station's boxes, with their drafts."""
    votes = Counter[int]()
    for burst in review.bursts[:ANCHORS]:
        if (place := best_match(burst.box, [box for box, _ in holders[burst.station]])) is not None:
            votes[holders[burst.station][place][1]] += 1
    return votes.most_common(1)[0][0] if votes else None


def _store(catalog: Catalog, day: int, drafts: Sequence[_Draft]) -> None:
    catalog.run(f"DELETE FROM sightings WHERE event IN ({OF_DAY})", day)
    catalog.run("DELETE FROM events WHERE day = ?", day)
    events, sightings, used = [], [], Counter[str]()
    for draft in drafts:
        name = f"{draft.event.start:%Y%m%dT%H%M%S}-{FAMILY[draft.detected.type]}"
        # A clock's offset can put the start on a neighbouring day, whose own event may have this name.
        name += {0: "", 1: "-early", -1: "-late"}[min(max(day - int(draft.event.start.timestamp() // DAY_S), -1), 1)]
        used[name] += 1
        name += f"-{used[name]}" * (used[name] > 1)
        events.append([*to_cells(draft.event._replace(id=name)), day, draft.detected.type])
        sightings += [
            (
                name,
                s.burst.station,
                number,
                round(s.burst.start.timestamp() - s.box.start),
                json.dumps(to_cells(s.burst)),
            )
            for number, s in enumerate(draft.members)
        ]
    catalog.insert("events", events)
    catalog.insert("sightings", sightings)
