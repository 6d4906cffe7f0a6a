"""Goes back from a catalog to the data in its files."""

from collections.abc import Sequence
from functools import lru_cache

from burstwatch.analysis.assembly import to_burst
from burstwatch.analysis.findings import measure
from burstwatch.analysis.network.coverage import Key
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Member
from burstwatch.catalog.files import infos_between, stamp_of
from burstwatch.core.boxes import Box
from burstwatch.core.bursts import Burst
from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.background import estimate_background
from burstwatch.detection.detector import is_searchable
from burstwatch.detection.strip import Strip
from burstwatch.io.runs import Recording, find_runs, receiver_of
from burstwatch.pipeline.loading import load_strips
from burstwatch.pipeline.shock import CONTEXT_S, Shock, measure_shock

# An event's speed comes from its brightest few bursts; faint ones add time and little else.
MOST_TRACED = 8


def stored_runs(catalog: Catalog, key: Key, start: float, end: float) -> list[list[Recording]]:
    runs = find_runs(infos_between(catalog, key[0], start, end))
    return [run for run in runs if receiver_of(run).code == key[1]]


def stored_strips(catalog: Catalog, key: Key, start: float, end: float) -> list[Strip]:
    """A receiver's data for this time, with some to either side for a background. Missing files leave gaps."""
    runs = stored_runs(catalog, key, start - CONTEXT_S, end + CONTEXT_S)
    return [s for run in runs for s in _load(tuple(run), tuple(stamp_of(path) for r in run for path in r.copies))]


def strips_of(catalog: Catalog, burst: Burst) -> list[Strip]:
    return stored_strips(catalog, (burst.station, burst.receiver), *burst.box[1:3])


def measured_burst(catalog: Catalog, key: Key, box: Box) -> Burst:
    """For a box that a person drew. It is cut to the data."""
    strips = stored_strips(catalog, key, box.start, box.end)
    if strip := max(strips, key=lambda s: min(s.end, box.end) - max(s.start, box.start), default=None):
        background = estimate_background(strip.db)
        band = strip.frequencies[background.usable]
        low, high = max(box.low, float(band.min(initial=box.high))), min(box.high, float(band.max(initial=0)))
        box = box._replace(start=max(box.start, strip.start), end=min(box.end, strip.end), low=low, high=high)
        if box.end - box.start >= 1 and high > low and is_searchable(strip, background):
            return to_burst(measure(strip, background, box), strip.receiver, strip.sources)
    raise BurstwatchError("the box is empty, or lies outside the receiver's data")


def brightest_first(members: Sequence[Member]) -> list[Burst]:
    return sorted((member.burst for member in members), key=lambda burst: -burst.score * burst.peak_db)


def shocks_of(catalog: Catalog, members: Sequence[Member]) -> list[Shock]:
    return [measure_shock(burst, strips_of(catalog, burst)) for burst in brightest_first(members)[:MOST_TRACED]]


@lru_cache(maxsize=MOST_TRACED)
def _load(run: tuple[Recording, ...], _stamps: tuple[str, ...]) -> list[Strip]:
    return load_strips(run, receiver_of(list(run)), [])
