import numpy as np
import pytest
from builders import NOON, burst
from hypothesis import given
from hypothesis import strategies as st

from burstwatch import Location
from burstwatch.analysis.network.chance import chance_events, shared_events
from burstwatch.analysis.network.coverage import Cover, Network
from burstwatch.analysis.network.evidence import judge
from burstwatch.analysis.network.grouping import group, sight
from burstwatch.analysis.network.records import survey_day
from burstwatch.core.clock import to_datetime

PLACES = {"A": (47, 8), "B": (53, -8), "C": (12, 39), "D": (60, 24), "E": (40, -3), "A2": (47.1, 8.1), "N": (-35, 139)}


def seen(station, at, kind="III", score=0.9, length=14):
    start, peak, end = (to_datetime(NOON + at + share * length) for share in (0, 0.4, 1))
    return burst(station=station, type=kind, start=start, peak_time=peak, end=end, score=score, peak_db=8)


def covers(stations, band=(45, 90), hours=3, places=PLACES):
    starts = NOON + np.arange(-hours * 3600, hours * 3600, 1800)
    return [Cover((name, "01"), t, t + 1800, *band, Location(*places[name])) for name in stations for t in starts]


def surveyed(bursts, looking):
    records = survey_day(bursts, looking)
    network = Network(looking, {key: record.location for key, record in records.items()})
    sightings = sight(bursts, network, {key[0]: record.offset for key, record in records.items()})
    return sightings, network, {key: record.tally for key, record in records.items()}


def merge(bursts, looking):
    sightings, network, tallies = surveyed(bursts, looking)
    return [judge(members, network, tallies) for members in group(sightings)]


def score(bursts, looking):
    return merge(bursts, looking)[0].score


def test_a_clear_burst_at_the_only_station_looking_is_an_event():
    alone = [seen("A", 0, "II", length=300)]
    assert score(alone, covers("A")) == 0.9
    assert score(alone, covers("AN") + covers("BCD", band=(200, 800))) == 0.9


def test_silence_of_those_that_were_looking_counts_against():
    (event,) = merge([seen("A", 0, "II", length=300)], covers("ABCDE"))
    assert (event.score < 0.5, event.silent_stations) == (True, ("B", "C", "D", "E"))


def test_another_site_confirms_and_a_neighbour_does_not():
    looking = covers(["A", "A2", "B", "C", "D"])
    lone, twins, distant = (score([seen(name, 0) for name in names], looking) for names in (["A"], ["A", "A2"], "AB"))
    assert twins == lone < 0.8 < 0.98 < distant


def test_beams_a_minute_apart_are_two_events():
    assert len(merge([seen("A", 0), seen("B", 60)], covers("AB"))) == 2


def test_a_trigger_at_night_is_no_event():
    assert score([seen("N", 0, score=0.99)], covers("N")) < 0.1
    assert survey_day([seen("N", 0)], covers("N"))["N", "01"].tally.night == 1


def test_a_station_that_triggers_all_day_is_not_believed():
    noisy = [seen("A", at, score=0.95) for at in range(-9000, 9000, 200)]
    assert max(event.score for event in merge(noisy, covers("ABCD"))) < 0.5


def test_east_written_for_west():
    looking = [
        cover._replace(start=cover.start + 18000, end=cover.end + 18000)
        for cover in covers("U", places={"U": (42, 84)})
    ]
    assert survey_day([], looking)["U", "01"].location == (42, -84)
    assert score([seen("U", 18000)], looking) == 0.9


def test_wrong_coordinates_show_in_bursts_shared_at_night():
    bursts = [seen(name, 0, "II", length=400) for name in "ABN"]
    assert [event.stations for event in merge(bursts, covers("ABN", hours=1))] == [("A", "B", "N")]


@given(st.integers(30, 400), st.sampled_from([-1, 1]), st.sampled_from("ABC"))
def test_a_clock_that_is_minutes_off_is_found_and_allowed_for(size, sign, wrong):
    times = -5000, -1200, 2500
    bursts = [seen(name, at + sign * size * (name == wrong)) for at in times for name in "ABC"]
    assert survey_day(bursts, covers("ABC"))[wrong, "01"].offset == pytest.approx(sign * size, abs=2)
    events = merge(bursts, covers("ABC"))
    assert [event.start.timestamp() - NOON for event in events] == pytest.approx(times, abs=2)
    assert {event.mistimed_stations for event in events} == {(wrong,)}


def test_random_triggers_seldom_make_up_an_offset():
    rng, made_up = np.random.default_rng(0), 0
    for _ in range(60):
        real = [seen(name, at) for at in rng.uniform(-9000, 9000, 15) for name in "ABC"]
        noise = [seen("D", at, length=rng.uniform(8, 30)) for at in rng.uniform(-9000, 9000, 10)]
        made_up += abs(survey_day(real + noise, covers("ABCD"))["D", "01"].offset or 0) > 14
    assert made_up <= 2


def test_sliding_measures_chance_whatever_else_is_real():
    rng, looking, by_chance, estimated = np.random.default_rng(1), covers("ABCD"), 0, 0
    for _ in range(12):
        local = [seen(name, at, score=0.99) for name in "ABCD" for at in rng.uniform(-10_000, 10_000, 20)]
        real = [seen(name, at) for at in rng.uniform(-9000, 9000, 30) for name in "ABCD"]
        sightings, network, tallies = surveyed(local + real, looking)
        by_chance += shared_events([s for s in sightings if s.box.score == 0.99], network, tallies)
        estimated += chance_events(sightings, looking, network, tallies)
    assert by_chance > 10
    assert estimated == pytest.approx(by_chance, rel=0.35)
