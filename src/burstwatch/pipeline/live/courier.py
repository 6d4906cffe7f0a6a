"""Empties the outbox. Each target has a thread, so that one that is down delays nothing else."""

import threading
from collections.abc import Callable
from pathlib import Path

from burstwatch.catalog import outbox
from burstwatch.catalog.database import Catalog
from burstwatch.core.errors import FileError
from burstwatch.pipeline.live.targets import Target, Undelivered

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.5, 60.0
# One alert that a target always refuses must not hold up the rest; but several failures mean that it is down.
FAILURES_PER_ROUND = 3


class Courier(threading.Thread):
    """An alert counts as sent only once the target has taken it, so a kill can repeat one and cannot lose one."""

    def __init__(self, catalog: Path, target: Target, log: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self.target, self._catalog, self._log = target, catalog, log
        self._due, self._stopping, self._failures = threading.Event(), False, dict[str, int]()

    def wake(self) -> None:
        self._due.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()

    def run(self) -> None:
        pause = FIRST_PAUSE_S
        while not self._stopping:
            self._due.clear()
            try:
                done = self._round()
            except FileError as error:
                self._log(f"error: {error}")
                done = False
            self._due.wait(None if done else pause)
            pause = FIRST_PAUSE_S if done else min(2 * pause, LONGEST_PAUSE_S)

    def _round(self) -> bool:
        failed = 0
        with Catalog(self._catalog) as catalog:
            for name in sorted(outbox.unsent(catalog, self.target.id), key=lambda name: self._failures.get(name, 0)):
                try:
                    self.target.send(outbox.read_alert(catalog, name))
                except Undelivered as error:
                    self._log(f"warning: {name} did not reach {self.target.label}: {error}; it will be sent again")
                    self._failures[name] = self._failures.get(name, 0) + 1
                    if (failed := failed + 1) == FAILURES_PER_ROUND:
                        break
                else:
                    outbox.mark_sent(catalog, self.target.id, name)
                    self._failures.pop(name, None)
        return not failed
