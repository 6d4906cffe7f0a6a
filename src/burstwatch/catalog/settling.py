"""Brings bursts, records and events up to date with the windows and the reviews."""

from collections.abc import Callable

from burstwatch.catalog.bursts import assemble_day
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.merging import merge_day
from burstwatch.catalog.pending import EVER, Step, take
from burstwatch.catalog.records import record_day

STATIONS_PER_COMMIT = 50


def settle(catalog: Catalog, first_day: int = -EVER, last_day: int = EVER) -> None:
    """Merging stays a day behind, since the next day can still change it."""
    while _assemble(catalog, first_day, last_day):
        pass
    _work_off(catalog, Step.SURVEY, record_day, first_day, last_day)
    merge_days(catalog, first_day, last_day - 1)


def merge_days(catalog: Catalog, first_day: int, last_day: int) -> None:
    """All that a review needs."""
    _work_off(catalog, Step.MERGE, merge_day, first_day, last_day)


def _work_off(
    catalog: Catalog, step: Step, work: Callable[[Catalog, int], None], first_day: int, last_day: int
) -> None:
    while True:
        with catalog.writing():
            if not (task := take(catalog, step, first_day, last_day)):
                return
            work(catalog, task[0])


def _assemble(catalog: Catalog, first_day: int, last_day: int) -> bool:
    """Whether there may be more."""
    with catalog.writing():
        for _ in range(STATIONS_PER_COMMIT):
            if not (task := take(catalog, Step.ASSEMBLE, first_day, last_day)):
                return False
            assemble_day(catalog, *task)
    return True
