"""Verdicts, boxes and lanes."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path

from burstwatch.analysis.shock.fit import fit_lane
from burstwatch.catalog.bursts import corrected_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import as_detected, event_at, members_of
from burstwatch.catalog.pending import days_of
from burstwatch.catalog.records import clock_offsets
from burstwatch.catalog.reviews import BoxEdit, Review, TracedLane, Verdict, add_review, best_match, undo_review
from burstwatch.catalog.settling import merge_days
from burstwatch.core.boxes import Box
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S
from burstwatch.core.events import Event
from burstwatch.pipeline.stored import brightest_first, measured_burst
from burstwatch.web.context import Server, existing_event
from burstwatch.web.routes.pictures import shock_json
from burstwatch.web.schema import BoxChange, DrawnBox, LaneGiven, Reviewed, ShockJson, VerdictGiven

router = APIRouter(tags=["reviews"])


class LaneReviewed(Reviewed):
    shock: ShockJson


@router.post("/events/{name}/verdict")
def give_verdict(server: Server, name: str, given: VerdictGiven) -> Reviewed:
    with server.open() as catalog, catalog.writing():
        event = existing_event(catalog, name)
        now = {"verdict": event.verdict, "type": event.type, "note": event.note} | given.model_dump(exclude_none=True)
        return _store(catalog, Verdict(**_subject(catalog, event), **now))


@router.post("/events/{name}/lane")
def trace_lane(server: Server, name: str, given: LaneGiven) -> LaneReviewed:
    """Fits a shock to the points, under Newkirk's model at twice its density."""
    points = [(moment.timestamp(), mhz) for moment, mhz in given.points]
    fit = fit_lane(points, given.lane)
    shock = shock_json(given.station, given.receiver, fit, reviewed=True)
    if not given.save:
        return LaneReviewed(review=None, event=None, shock=shock)
    with server.open() as catalog, catalog.writing():
        traced = _subject(catalog, existing_event(catalog, name)) | given.model_dump(
            include={"station", "receiver", "lane"}
        )
        stored = _store(catalog, TracedLane(points=points, speed_km_s=round(fit.speed_km_s), **traced))
    return LaneReviewed(**stored.model_dump(), shock=shock)


@router.post("/boxes")
def change_box(server: Server, change: BoxChange) -> Reviewed:
    if not (change.was or change.now):
        raise HTTPException(422, "give `was`, `now` or both")
    with server.open() as catalog, catalog.writing():
        was = change.was and _stored_burst(catalog, change.was)
        now = change.now and measured_burst(catalog, (change.now.station, change.now.receiver), _box(change.now))
        return _store(catalog, BoxEdit(was=was, now=now))


@router.post("/reviews/{number}/undo")
def undo(server: Server, number: Annotated[int, Path(ge=0, lt=2**63)]) -> Reviewed:
    with server.open() as catalog, catalog.writing():
        if (review := undo_review(catalog, number)) is None:
            raise HTTPException(404, "there is no such review, or it is undone already")
        undone = BoxEdit(was=review.now, now=review.was) if isinstance(review, BoxEdit) else review
        return Reviewed(review=number, event=_merged_event(catalog, undone))


def _subject(catalog: Catalog, event: Event) -> dict[str, Any]:
    return {"event": as_detected(catalog, event), "bursts": brightest_first(members_of(catalog, event))}


def _store(catalog: Catalog, review: Review) -> Reviewed:
    return Reviewed(review=add_review(catalog, review), event=_merged_event(catalog, review))


def _merged_event(catalog: Catalog, review: Review) -> str | None:
    days = days_of(*review.span)
    merge_days(catalog, days[0] - 1, days[-1] + 1)
    if not isinstance(review, BoxEdit):
        box = review.event.box
    elif burst := review.now or review.was:
        offset = clock_offsets(catalog, days[0]).get(burst.station, 0)
        box = burst.box._replace(start=burst.box.start - offset, end=burst.box.end - offset)
    return event.id if (event := event_at(catalog, box)) else None


def _box(drawn: DrawnBox) -> Box:
    return Box(drawn.type, *drawn.seconds, drawn.freq_low_mhz, drawn.freq_high_mhz)


def _stored_burst(catalog: Catalog, drawn: DrawnBox) -> Burst:
    box = _box(drawn)
    near = corrected_bursts(catalog, box.start - DAY_S, box.end, drawn.station)
    own = [b for b in near if b.receiver == drawn.receiver and b.freq_low_mhz < box.high and b.freq_high_mhz > box.low]
    if (index := best_match(box, [burst.box for burst in own])) is None:
        raise HTTPException(404, "there is no such burst; a rescan may have changed it")
    return own[index]
