"""Counts of a dataset, and the leaks between its splits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from burstwatch.datasets.labels import Entry
from burstwatch.datasets.splits import By, find_leaks


def dataset_stats(splits: Mapping[str, Sequence[Entry]]) -> dict[str, Any]:
    """Plain data, ready for JSON."""
    shared = {by: find_leaks(splits, by) for by in get_args(By)}
    return {
        "splits": {name: _counts(entries) for name, entries in splits.items()},
        "shared": [{"splits": list(pair)} | {f"{by}s": shared[by][pair] for by in shared} for pair in shared["event"]],
    }


def _counts(entries: Sequence[Entry]) -> dict[str, Any]:
    return {
        "entries": len(entries),
        "days": len({entry.day for entry in entries}),
        "quiet": sum(not entry.labels for entry in entries),
        "unsure": sum(not label.sure for entry in entries for label in entry.labels),
        "types": dict(sorted(Counter(label.type for entry in entries for label in entry.bursts).items())),
        "stations": dict(Counter(entry.station or "unknown" for entry in entries).most_common()),
    }
