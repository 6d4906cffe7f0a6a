"""What people said: a log that only grows. Each entry finds its burst or event again by family and time."""

import time
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from burstwatch.analysis.shock.fit import Lane
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.pending import Step, add_days, days_of
from burstwatch.core.boxes import FAMILY, Box, shared_time
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import DAY_S
from burstwatch.core.events import Event

# Two boxes are the same thing if they share this much of the shorter one's time.
SAME_TIME = 0.5
# A review is looked for this far back from the times that it may touch.
LONGEST_S = 3 * DAY_S


class EventReview(BaseModel):
    """`event` is as it was detected. `bursts` are its own, brightest first; no clock's offset moves them."""

    event: Event
    bursts: list[Burst] = []

    @property
    def span(self) -> tuple[float, float]:
        return self.event.box[1:3]


class Verdict(EventReview):
    """`type` is what the reviewer says it is."""

    action: Literal["verdict"] = "verdict"
    verdict: Literal["accepted", "rejected", ""]
    type: str
    note: str = ""


class TracedLane(EventReview):
    """Points of seconds and MHz that a reviewer put on one receiver's picture of a Type II, and their speed."""

    action: Literal["lane"] = "lane"
    station: str
    receiver: str
    lane: Lane
    points: list[tuple[float, float]]
    speed_km_s: float


class BoxEdit(BaseModel):
    """A burst that was changed; drawn, if nothing `was`; or removed, if nothing is `now`."""

    action: Literal["box"] = "box"
    was: Burst | None
    now: Burst | None

    @property
    def span(self) -> tuple[float, float]:
        boxes = [burst.box for burst in (self.was, self.now) if burst]
        return min(box.start for box in boxes), max(box.end for box in boxes)

    def apply(self, bursts: list[Burst]) -> None:
        """A drawn burst takes the place of one that a later scan finds there."""
        if (known := self.was or self.now) and (same := same_burst(known, bursts, whole=not self.was)):
            bursts.remove(same)
        bursts += filter(None, [self.now])


Review = Verdict | TracedLane | BoxEdit
_REVIEW = TypeAdapter[Review](Annotated[Review, Field(discriminator="action")])


def best_match(box: Box, others: Sequence[Box], whole: bool = False) -> int | None:
    """The index of the box of its family that is most nearly the same time. `whole` rules out a mere part."""
    scored = []
    for index, other in enumerate(others):
        if FAMILY[other.type] == FAMILY[box.type] and (shared := shared_time(box, other)) >= 0:
            shorter, longer = sorted((box.end - box.start, other.end - other.start))
            if shared >= SAME_TIME * (longer if whole else shorter):
                scored.append((shared / (longer + shorter - shared + 1e-9), index))
    return max(scored)[1] if scored else None


def same_burst(known: Burst, bursts: Iterable[Burst], whole: bool = False) -> Burst | None:
    """Its best match among those of its receiver and band."""
    own = [b for b in bursts if b[:2] == known[:2] and b.freq_low_mhz < known.freq_high_mhz]
    own = [burst for burst in own if burst.freq_high_mhz > known.freq_low_mhz]
    return None if (index := best_match(known.box, [burst.box for burst in own], whole)) is None else own[index]


def add_review(catalog: Catalog, review: Review) -> int:
    """Returns its number. The events follow once the catalog is settled."""
    with catalog.writing():
        query = 'INSERT INTO reviews (made, start, "end", content) VALUES (?, ?, ?, ?)'
        number = catalog.run(query, time.time(), *review.span, review.model_dump_json()).lastrowid
        _merge_again(catalog, review)
    assert number is not None
    return number


def undo_review(catalog: Catalog, number: int) -> Review | None:
    """None if there is no such review, or it is undone already."""
    with catalog.writing():
        if (content := catalog.value("SELECT content FROM reviews WHERE id = ? AND NOT undone", number)) is None:
            return None
        catalog.run("UPDATE reviews SET undone = 1 WHERE id = ?", number)
        _merge_again(catalog, review := _REVIEW.validate_json(content))
    return review


def read_reviews(catalog: Catalog, start: float, end: float) -> list[Review]:
    """Those that touch this time, oldest first."""
    query = 'SELECT content FROM reviews WHERE start BETWEEN ? AND ? AND "end" >= ? AND NOT undone ORDER BY id'
    return [_REVIEW.validate_json(content) for content in catalog.column(query, start - LONGEST_S, end, start)]


def _merge_again(catalog: Catalog, review: Review) -> None:
    start, end = review.span
    # A clock's offset, or another station's earlier burst, may have put the event on the day before.
    earlier = catalog.column('SELECT day FROM events WHERE day = ? AND "end" > ? - 1800', start // DAY_S - 1, start)
    add_days(catalog, Step.MERGE, {*earlier, *days_of(start, end + 600)})
