"""The loop of `watch`: scan what arrives, raise what is new, and catch up on the rest in between."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from burstwatch.analysis.network.grouping import MAX_GAP_S
from burstwatch.catalog import outbox
from burstwatch.catalog.events import Selection, select_events
from burstwatch.catalog.outbox import Alert
from burstwatch.catalog.pending import days_of
from burstwatch.core.ahead import chunks
from burstwatch.core.boxes import FAMILY
from burstwatch.core.clock import DAY_S
from burstwatch.io.callisto import FileInfo
from burstwatch.pipeline.live.courier import Courier
from burstwatch.pipeline.live.messages import event_alert, silence_alert
from burstwatch.pipeline.live.silence import SilenceWatch
from burstwatch.pipeline.live.sources import Source
from burstwatch.pipeline.live.targets import AppriseTarget, Target
from burstwatch.pipeline.loading import try_peek
from burstwatch.pipeline.scan import Scanner

# Few enough that a file which arrives meanwhile does not wait long.
FILES_PER_ROUND = 64
HOUSEKEEPING_S = 2.0


@dataclass(frozen=True)
class Rules:
    """Of the files that are there at the start, only those newer than `max_age_s` can raise an alert."""

    types: Sequence[str]
    min_score: float
    max_age_s: float
    silent_after_s: float


class Watcher:
    def __init__(
        self,
        scanner: Scanner,
        source: Source,
        targets: Sequence[Target],
        rules: Rules,
        announce: Callable[[Alert], None],
        log: Callable[[str], None],
    ) -> None:
        self._scanner, self._catalog, self._source = scanner, scanner.catalog, source
        self._rules, self._announce, self._log = rules, announce, log
        self._couriers = [Courier(self._catalog.path, target, log) for target in targets]
        self._silence = SilenceWatch(self._catalog, rules.silent_after_s)
        self._since: float | None = self._catalog.value("SELECT latest FROM watches WHERE source = ?", source.name)

    def run(self) -> None:
        """Until it is interrupted."""
        if waiting := outbox.unsent_elsewhere(self._catalog, [courier.target.id for courier in self._couriers]):
            self._log(f"warning: {waiting} alerts wait for an address that is no longer given")
        for courier in self._couriers:
            courier.start()
        try:
            self._follow()
        finally:
            for courier in self._couriers:
                courier.stop()

    def _follow(self) -> None:
        self._catalog.insert("watches", [(self._source.name, time.time())], "IGNORE")
        self._log(f"watching {self._source.name}")
        self._raise_fresh()  # a kill may have come between a file and its alert
        backlog, behind, due = self._source.backlog(self._since), True, 0.0
        while True:
            for paths in chunks(self._source.arrivals(wait=not behind), FILES_PER_ROUND):
                self._take(paths, paths)
                if not behind:
                    self._catalog.insert("watches", [(self._source.name, time.time())])
            if behind:
                paths = list(islice(backlog, FILES_PER_ROUND))
                self._take(paths, filter(self._came_while_down, paths), last=not paths)
                self._raise_events(time.time() - self._rules.max_age_s, time.time())
                if not (behind := bool(paths)):
                    self._silence.recall()
                    self._log(f"caught up: {self._scanner.new} new files")
            elif time.monotonic() > due:
                due = time.monotonic() + HOUSEKEEPING_S
                self._report_silence()

    def _take(self, paths: list[Path], fresh: Iterable[Path], last: bool = False) -> None:
        """A fresh file can raise an alert even if a `scan` has come to it first."""
        with self._catalog.writing():
            days = self._scanner.add(paths, from_archive=self._source.from_archive)
            for info in (info for info in map(try_peek, fresh) if isinstance(info, FileInfo)):
                self._silence.heard(info)
                self._catalog.insert("fresh", [(info.start, info.end, info.receiver.station)], "IGNORE")
        self._scanner.finish(None if last else days)
        while self._scanner.problems:
            self._log(f"error: {self._scanner.problems.pop()}")
        self._raise_fresh()

    def _came_while_down(self, path: Path) -> bool:
        with suppress(OSError):
            if self._since is not None and not self._source.from_archive:
                return path.stat().st_mtime > max(self._since, time.time() - self._rules.max_age_s)
        return False

    def _raise_fresh(self) -> None:
        rows = self._catalog.rows("SELECT * FROM fresh")
        days = {(day, station) for start, end, station in rows for day in days_of(start - 3600, end + 3600)}
        self._scanner.finish(days)
        for start, end in sorted({row[:2] for row in rows}):
            self._raise_events(start, end)
            self._catalog.run('DELETE FROM fresh WHERE start = ? AND "end" = ?', start, end)

    def _raise_events(self, start: float, end: float) -> None:
        """New data also changes what was found just before it, and clocks may be off."""
        selection = Selection(start - DAY_S, end + 600, self._rules.types, min_score=self._rules.min_score)
        plotted = any(isinstance(courier.target, AppriseTarget) for courier in self._couriers)
        for event in list(select_events(self._catalog, selection)):
            family, (first, last) = FAMILY[event.type], event.box[1:3]
            if last > start - 600 and not outbox.extend_alert(self._catalog, family, first, last, MAX_GAP_S[family]):
                self._raise(event_alert(self._catalog, event, plotted), family, (first, last))

    def _report_silence(self) -> None:
        for station, last in self._silence.fallen_silent() if self._rules.silent_after_s else ():
            if not outbox.extend_alert(self._catalog, subject := f"silence {station}", last, last, gap=60):
                self._raise(silence_alert(station, last), subject, (last, last))

    def _raise(self, alert: Alert, subject: str, span: tuple[float, float]) -> None:
        if outbox.add_alert(self._catalog, alert, subject, span, [courier.target.id for courier in self._couriers]):
            for courier in self._couriers:
                courier.wake()
            self._announce(alert)
