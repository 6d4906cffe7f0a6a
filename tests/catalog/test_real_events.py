"""The network's events on real days."""

import json

import pytest
from builders import run

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, select_events
from burstwatch.catalog.records import clock_offsets
from burstwatch.core.clock import DAY_S, parse_period
from burstwatch.io.swpc import read_swpc_report


@pytest.mark.parametrize("day", ["20120424", "20130113", "20131119", "20151104", "20170906"])
def test_each_listed_type_ii_is_one_event(real_catalog, real_data, day):
    with Catalog(real_catalog) as catalog:
        events = list(select_events(catalog, Selection(*parse_period(day), ["II"])))
    listed = [b for b in read_swpc_report(real_data / f"lists/swpc/{day}events.txt").bursts if b.type == "II"]
    assert [sum(e.start < b.end and e.end > b.start for e in events) for b in listed] == [1] * len(listed) != []


def test_the_quiet_day_has_none(real_catalog):
    with Catalog(real_catalog) as catalog:
        assert list(select_events(catalog, Selection(*parse_period("2019-09-06")))) == []


def test_the_two_wrong_clocks(real_catalog):
    with Catalog(real_catalog) as catalog:
        offsets = clock_offsets(catalog, parse_period("2013-11-19")[0] // DAY_S)
    assert {name: s for name, s in offsets.items() if abs(s) > 10} == pytest.approx(
        {"OOTY": 119, "BLENSW": -135}, abs=10
    )


def test_swpc_speeds_lie_in_the_range(real_data):
    result = run("shock", real_data / "fits", "--json")
    shocks, inside = json.loads(result.stdout), []
    for burst in (b for path in real_data.glob("lists/swpc/*") for b in read_swpc_report(path).bursts if b.speed_km_s):
        start, end = (moment.isoformat() for moment in (burst.start, burst.end))
        for shock in (s for s in shocks if any(r["start"] < end and r["end"] > start for r in s["all_receivers"])):
            inside.append(
                bool(shock["speed_km_s"]) and shock["speed_low_km_s"] <= burst.speed_km_s <= shock["speed_high_km_s"]
            )
    assert len(inside) >= 15
    assert sum(inside) >= 0.7 * len(inside)
    assert all(s["speed_high_km_s"] <= 2.2 * s["speed_low_km_s"] for s in shocks if s["speed_km_s"])
