from datetime import timedelta

import pytest
from builders import dump, run

from burstwatch.catalog.bursts import all_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, find_event, members_of, select_events
from burstwatch.catalog.reviews import BoxEdit, Verdict, add_review, undo_review
from burstwatch.catalog.settling import settle
from burstwatch.datasets.reviewed import reviewed_entries
from burstwatch.datasets.storage import read_dataset


def events(path, **selection):
    with Catalog(path) as catalog:
        return {event.type: event for event in select_events(catalog, Selection(**selection))}


def review(path, *reviews):
    with Catalog(path) as catalog:
        numbers = [add_review(catalog, one) for one in reviews]
        settle(catalog)
        return numbers


def verdict(path, event, said, kind, **more):
    with Catalog(path) as catalog:
        bursts = [member.burst for member in members_of(catalog, event)]
    return Verdict(event=event, bursts=bursts, verdict=said, type=kind, **more)


@pytest.fixture
def reviewed(catalog):
    """The Type II is accepted, the IV rejected and the III retyped. One box is shortened, and one drawn."""
    found = events(catalog)
    with Catalog(catalog) as opened:
        shock = next(burst for burst in all_bursts(opened) if (burst.station, burst.type) == ("ALPS", "II"))
    later = timedelta(minutes=33)
    review(
        catalog,
        verdict(catalog, found["II"], "accepted", "II", note="clear"),
        verdict(catalog, found["IV"], "rejected", "IV"),
        verdict(catalog, found["III"], "accepted", "I"),
        BoxEdit(was=shock, now=shock._replace(end=shock.end - timedelta(minutes=1), score=1.0)),
        BoxEdit(was=None, now=shock._replace(start=shock.start + later, end=shock.start + later * 1.01, type="V")),
    )
    return catalog


@pytest.mark.parametrize("least", ["0.45", "1"], ids=["finds more", "finds nothing"])
def test_no_review_is_lost_to_a_rescan(reviewed, network, least):
    assert run("scan", network, "--catalog", reviewed, "--min-score", least).returncode == 0
    now = events(reviewed)
    assert (now["II"].verdict, now["II"].note, now["I"].verdict, now["V"].score) == ("accepted", "clear", "accepted", 1)
    assert "IV" not in now
    with Catalog(reviewed) as catalog:
        assert [b.score for b in all_bursts(catalog) if (b.station, b.type) == ("ALPS", "II") and b.score > 0.9] == [1]
    run("scan", network, "--catalog", reviewed)
    assert list(events(reviewed, status="rejected")) == ["IV"]


def test_a_verdict_stays_when_a_clock_is_put_right(network, tmp_path):
    run("scan", network, "--catalog", path := tmp_path / "c.db", "--station", "late")
    with Catalog(path) as catalog:
        (beam,) = select_events(catalog, Selection(types=["III"]))
        bursts = [member.burst for member in members_of(catalog, beam)]
    review(path, Verdict(event=beam, bursts=bursts, verdict="accepted", type="III"))
    run("scan", network, "--catalog", path)
    with Catalog(path) as catalog:
        (now,) = select_events(catalog, Selection(types=["III"]))
    assert (now.verdict, round((beam.start - now.start).total_seconds(), -1)) == ("accepted", 150)


def test_a_note_does_not_keep_an_event_without_boxes(catalog):
    with Catalog(catalog) as opened:
        removals = [BoxEdit(was=burst, now=None) for burst in all_bursts(opened) if burst.type == "IV"]
    review(catalog, Verdict(event=events(catalog)["IV"], verdict="", type="IV", note="interference?"), *removals)
    assert "IV" not in events(catalog, status="all", min_score=0)


def test_undo_restores_everything(reviewed, scanned):
    with Catalog(reviewed) as catalog:
        assert all(undo_review(catalog, number) for number in range(5, 0, -1))
        assert undo_review(catalog, 1) is None
        settle(catalog)
    assert [line for line in dump(reviewed) if not line.startswith('INSERT INTO "reviews"')] == dump(scanned)


def test_an_earlier_id_still_finds_the_event(catalog):
    shock = events(catalog)["II"]
    with Catalog(catalog) as opened:
        assert find_event(opened, f"{shock.start + timedelta(seconds=40):%Y%m%dT%H%M%S}-II") == shock
        assert [find_event(opened, name) for name in ("20200101T000000-II", "nonsense", "0001-II", "")] == [None] * 4


def test_reviews_become_a_dataset(reviewed, tmp_path):
    assert run("dataset", "from-reviews", "--catalog", reviewed, "-o", tmp_path / "set").returncode == 0
    labels = {e.path.name: {(x.type, x.sure) for x in e.labels} for e in read_dataset(tmp_path / "set", "train")}
    assert labels["Celtic_Sea_20250621_100000_01.fit.gz"] == {("I", True), ("IIIs", False)}
    assert labels["Celtic_Sea_20250621_103000_01.fit.gz"] == {("II", True)}
    assert labels["Celtic_Sea_20250621_104500_01.fit.gz"] == set()


def test_the_dataset_keeps_what_was_judged_when_a_new_model_misses_it(reviewed, network):
    def sure_labels():
        with Catalog(reviewed) as catalog:
            return {e.path.name: [label for label in e.labels if label.sure] for e in reviewed_entries(catalog, [])}

    before = sure_labels()
    run("scan", network, "--catalog", reviewed, "--min-score", 1)
    assert sure_labels() == before
    assert [label.type for label in before["Celtic_Sea_20250621_103000_01.fit.gz"]] == ["II"]
    review(reviewed, verdict(reviewed, events(reviewed)["II"], "rejected", "II"))
    assert sure_labels()["Celtic_Sea_20250621_103000_01.fit.gz"] == []
