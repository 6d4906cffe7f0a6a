"""Divides entries into splits that share no event, day or station, and finds where splits do share one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Literal

import numpy as np

from burstwatch.core.clock import to_datetime
from burstwatch.core.errors import BurstwatchError
from burstwatch.datasets.labels import Entry

By = Literal["event", "day", "station"]
# Files this close together may show one event, since clocks can be some minutes off.
SAME_EVENT_S = 300
# A few large groups can fall badly. They are then dealt again, up to this often.
SHARE_TOLERANCE, DEALS = 0.1, 20


def group_names(entries: Sequence[Entry], by: By) -> list[str]:
    """The event, day or station of each entry. An event is a chain of files close in time, at any stations."""
    if unknown := [entry for entry in entries if entry.start is None and by != "event"]:
        raise BurstwatchError(f"{unknown[0].path}: the name is not STATION_YYYYMMDD_HHMMSS, so its {by} is unknown")
    if by != "event":
        return [entry.day if by == "day" else entry.station.upper() for entry in entries]
    names, name, last = {}, "", -np.inf
    for start, seconds in sorted({(entry.start, entry.seconds) for entry in entries if entry.start is not None}):
        name = f"{to_datetime(start):%Y-%m-%d %H:%M}" if start - last > SAME_EVENT_S else name
        names[start], last = name, max(last, start + seconds)
    return [entry.path.name if entry.start is None else names[entry.start] for entry in entries]


def split_entries(
    entries: Sequence[Entry], shares: Mapping[str, float], by: By = "event", seed: int = 0
) -> dict[str, list[Entry]]:
    """Whole groups, in random order, each go to the split that is furthest below its share."""
    groups, names = defaultdict[str, int](int), group_names(entries, by)
    for name in names:
        groups[name] += 1
    shares = {split: share for split, share in shares.items() if share > 0}
    if len(groups) < len(shares):
        raise BurstwatchError(f"{len(shares)} splits need as many {by}s, but the data has {len(groups)}")
    rng, deals = np.random.default_rng(seed), []
    for _ in range(DEALS):
        sizes, home = dict.fromkeys(shares, 0), {}
        for name in rng.permutation(sorted(groups)).tolist():
            home[name] = min(shares, key=lambda split: (sizes[split] / shares[split], -shares[split]))
            sizes[home[name]] += groups[name]
        error = max(abs(sizes[split] / len(entries) - share / sum(shares.values())) for split, share in shares.items())
        deals.append((error, home))
        if error <= SHARE_TOLERANCE:
            break
    _, home = min(deals, key=lambda deal: deal[0])
    return {split: [e for e, name in zip(entries, names, strict=True) if home[name] == split] for split in shares}


def hold_out(entries: Sequence[Entry], share: float, seed: int) -> tuple[list[Entry], list[Entry]]:
    """Entries to learn from, and whole days set aside. Undated entries are set aside one by one."""
    by: By = "event" if any(entry.start is None for entry in entries) else "day"
    parts = split_entries(entries, {"kept": 1 - share, "held": share}, by, seed)
    return parts["kept"], parts.get("held", [])


def find_leaks(splits: Mapping[str, Sequence[Entry]], by: By) -> dict[tuple[str, str], list[str]]:
    """For each pair of splits, the groups that are in both."""
    known = [(split, entry) for split, entries in splits.items() for entry in entries if entry.start or by == "event"]
    seen = defaultdict(set)
    for (split, _), name in zip(known, group_names([entry for _, entry in known], by), strict=True):
        seen[split].add(name)
    return {(a, b): sorted(seen[a] & seen[b]) for a, b in combinations(splits, 2)}
