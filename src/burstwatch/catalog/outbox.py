"""Alerts, and who still has to get them. An alert is stored before anything is sent, so none can be lost."""

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.reviews import LONGEST_S


class Alert(NamedTuple):
    """`message` is JSON with at least `id`, `title` and `text`; `plot` is a PNG."""

    message: Mapping[str, Any]
    plot: bytes | None = None

    @property
    def id(self) -> str:
        return self.message["id"]


def extend_alert(catalog: Catalog, subject: str, start: float, end: float, gap: float) -> bool:
    """Whether an alert on this subject lies within `gap` of this time. If so, it now spans this time too."""
    query = """UPDATE alerts SET start = min(start, ?2), "end" = max("end", ?3)
        WHERE subject = ?1 AND start BETWEEN ?2 - ?5 AND ?3 + ?4 AND "end" >= ?2 - ?4"""
    return bool(catalog.run(query, subject, start, end, gap, LONGEST_S).rowcount)


def add_alert(catalog: Catalog, alert: Alert, subject: str, span: tuple[float, float], targets: Iterable[str]) -> bool:
    """False if there is one of this id already."""
    with catalog.writing():
        if catalog.value("SELECT 1 FROM alerts WHERE id = ?", alert.id):
            return False
        catalog.insert("alerts", [(alert.id, subject, *span, json.dumps(alert.message), alert.plot)])
        catalog.insert("outbox", ((target, alert.id, None) for target in targets))
    return True


def unsent(catalog: Catalog, target: str) -> list[str]:
    return catalog.column("SELECT alert FROM outbox WHERE target = ? AND sent IS NULL ORDER BY alert", target)


def unsent_elsewhere(catalog: Catalog, targets: Iterable[str]) -> int:
    """How many wait for addresses other than these."""
    counts = dict(catalog.rows("SELECT target, count(*) FROM outbox WHERE sent IS NULL GROUP BY target"))
    return sum(counts[target] for target in counts.keys() - targets)


def read_alert(catalog: Catalog, name: str) -> Alert:
    ((message, plot),) = catalog.rows("SELECT message, plot FROM alerts WHERE id = ?", name)
    return Alert(json.loads(message), plot)


def mark_sent(catalog: Catalog, target: str, name: str) -> None:
    """The plot is dropped once everyone has it."""
    with catalog.writing():
        catalog.run("UPDATE outbox SET sent = ? WHERE target = ? AND alert = ?", time.time(), target, name)
        query = (
            "UPDATE alerts SET plot = NULL WHERE id = ?1 AND ?1 NOT IN (SELECT alert FROM outbox WHERE sent IS NULL)"
        )
        catalog.run(query, name)
