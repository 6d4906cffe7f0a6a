from dataclasses import replace
from pathlib import Path

import pytest
from builders import NOON
from hypothesis import assume, given
from hypothesis import strategies as st

from burstwatch import BurstwatchError
from burstwatch.datasets.labels import Entry
from burstwatch.datasets.splits import find_leaks, group_names, split_entries


def entry(station, minutes):
    return Entry(Path(f"{station}{minutes}.png"), (), (9, 9), station, NOON + 60 * minutes)


@given(
    st.sets(st.tuples(st.sampled_from("ABCD"), st.integers(0, 9000))),
    st.sampled_from(["event", "day", "station"]),
    st.integers(0, 9),
)
def test_splits_are_complete_and_share_nothing(places, by, seed):
    entries = [entry(*place) for place in sorted(places)]
    assume(len(set(group_names(entries, by))) >= 3)
    splits = split_entries(entries, {"train": 0.7, "val": 0.2, "test": 0.1}, by, seed)
    assert all(splits.values())
    assert sorted(e.path for part in splits.values() for e in part) == sorted(e.path for e in entries)
    assert not any(find_leaks(splits, by).values())


def test_shares_are_kept():
    splits = split_entries([entry("A", 100 * number) for number in range(100)], {"train": 0.8, "val": 0.2})
    assert [len(part) for part in splits.values()] == [80, 20]


def test_an_event_across_stations_and_midnight_is_a_leak():
    splits = {"train": [entry("A", 710)], "val": [entry("B", 725), entry("B", 900)]}
    assert find_leaks(splits, "event") == {("train", "val"): ["2024-05-01 23:50"]}
    assert find_leaks(splits, "day") == {("train", "val"): []}


def test_a_long_file_leaks_into_everything_that_it_covers():
    assert find_leaks({"train": [replace(entry("A", 0), seconds=86400)], "val": [entry("B", 600)]}, "event")[
        "train", "val"
    ]


def test_unknown_day_is_not_guessed():
    with pytest.raises(BurstwatchError, match=r"scan\.png.*day is unknown"):
        split_entries([entry("A", 0), Entry(Path("scan.png"), (), (9, 9), "", None)], {"train": 1}, "day")


@pytest.mark.parametrize("seed", range(6))
def test_a_large_day_does_not_land_in_the_small_split(seed):
    entries = [entry("A", 1440 * day + minute) for day, files in enumerate([11, 2, 1]) for minute in range(files)]
    assert len(split_entries(entries, {"train": 0.7, "val": 0.3}, "day", seed)["val"]) == 3
