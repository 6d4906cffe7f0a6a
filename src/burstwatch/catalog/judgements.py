"""What the reviews say of single bursts, as the reviewers saw them and whatever a later scan found."""

import math
from collections import defaultdict
from datetime import date

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.reviews import BoxEdit, Verdict, best_match, read_reviews, same_burst
from burstwatch.core.boxes import Box
from burstwatch.core.bursts import Burst

# Each burst's true type, or None if it is no burst.
Judged = dict[Burst, str | None]


def judged_bursts(catalog: Catalog) -> Judged:
    replay = _Replay()
    for review in read_reviews(catalog, 0, math.inf):
        if isinstance(review, BoxEdit):
            replay.edit(review)
        elif isinstance(review, Verdict):
            replay.verdict(review)
    return {burst: kind for judged in replay.by_day.values() for burst, kind in judged.items()}


class _Replay:
    def __init__(self) -> None:
        self.by_day = defaultdict[tuple[str, date], Judged](dict)
        self._events = defaultdict[date, dict[Box, list[Burst]]](dict)
        self._drawn = set[Burst]()

    def edit(self, review: BoxEdit) -> None:
        was, now = review.was, review.now
        said = was and self._forget(was)
        if now:
            self._near(now)[now] = said if was and was.type == now.type else now.type
            self._drawn.add(now)
        elif was:
            self._near(was)[was] = None

    def verdict(self, review: Verdict) -> None:
        """It also covers the bursts that the event had at an earlier verdict, and lost to a rescan."""
        events, box = self._events[review.event.start.date()], review.event.box
        index = best_match(box, list(events))
        earlier = [] if index is None else events.pop(list(events)[index])
        lost = [burst for burst in earlier if self._near(burst).get(burst) and not same_burst(burst, review.bursts)]
        events[box] = bursts = review.bursts + lost
        for burst in bursts:
            self._forget(burst)
        for burst in (burst for burst in bursts if review.verdict or burst in self._drawn):
            # One receiver may see a single beam of what the network sees as a group.
            kind = burst.type if review.type == review.event.type else review.type
            self._near(burst)[burst] = None if review.verdict == "rejected" else kind

    def _near(self, burst: Burst) -> Judged:
        return self.by_day[burst.station, burst.start.date()]

    def _forget(self, burst: Burst) -> str | None:
        """Returns what was said of it, or else its own type."""
        judged = self._near(burst)
        return judged.pop(same) if (same := same_burst(burst, judged)) else burst.type
