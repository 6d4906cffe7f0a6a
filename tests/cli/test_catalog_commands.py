import csv
import json

import pandas
import pytest
from astropy.table import Table
from builders import run

from burstwatch import BurstwatchError
from burstwatch.core.clock import parse_period
from burstwatch.io.burst_list import read_burst_list

SWPC = """:Date: 2025 06 21
0010 +     1015   1022      1031  G16  5   XRA  1-8A      M2.5    8.1E-03   1234
0010 +     1023   ////      1034  SVI  C   RSP  025-170   II/2    750       1234
0020       1056   ////      1056  SVI  C   RSP  025-170   III/1
0030       1500   ////      1501  SAG  C   RSP  025-170   III/1
"""
READERS = {".csv": pandas.read_csv, ".json": pandas.read_json, ".parquet": pandas.read_parquet}


@pytest.mark.parametrize("suffix", [".csv", ".json", ".ecsv", ".vot", ".parquet"])
def test_events_in_every_table_format(scanned, tmp_path, suffix):
    run("export", "--catalog", scanned, "--events", "-o", path := tmp_path / f"e{suffix}")
    table = READERS.get(suffix, Table.read)(path)
    assert list(table.columns)[:5] == ["type", "start", "end", "score", "stations"]
    assert list(table["stations"]) == ["ALPS;Celtic_Sea;LATE"] * 5


def test_bursts_are_exported_as_detect_writes_them(scanned, network, tmp_path):
    run("export", "--catalog", scanned, "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == run("detect", network).stdout


def test_export_filters(scanned, tmp_path):
    options = "--type", "ii,iv", "--station", "late", "--from", "2025-06", "--to", "2025-06-21T10:33"
    run("export", "--catalog", scanned, "-o", tmp_path / "b.csv", *options)
    rows = csv.DictReader((tmp_path / "b.csv").read_text().splitlines())
    assert [(row["station"], row["type"]) for row in rows] == [("LATE", "II")]


def test_monthly_list_marks_the_wrong_clock_and_compares_equal(scanned, tmp_path):
    run("export", "--catalog", scanned, "-o", path := tmp_path / "list.txt")
    assert "\tII\tALPS, Celtic_Sea, [LATE]\n" in path.read_text()
    assert len(read_burst_list(path).bursts) == 5
    result = json.loads(run("compare", "--catalog", scanned, path, "--json").stdout)
    assert (result["found"], result["missed"], result["new"]) == (5, 0, 0)


def test_a_day_with_events_is_never_listed_as_without(scanned, tmp_path):
    run("export", "--catalog", scanned, "-o", path := tmp_path / "list.txt", "--from", "2025-06-21T10:59")
    assert "20250621" not in path.read_text()


def test_compare_counts_only_scanned_times_and_names_the_flare(scanned, tmp_path):
    (tmp_path / "events.txt").write_text(SWPC)
    result = json.loads(run("compare", "--catalog", scanned, tmp_path / "events.txt", "--json").stdout)
    assert [result[name] for name in ("found", "missed", "new", "not_scanned")] == [1, 1, 4, 1]
    assert [row["flare"] for row in result["rows"] if row["result"] == "found"] == ["M2.5"]
    text = run("compare", "--catalog", scanned, tmp_path / "events.txt", tmp_path / "gone.txt")
    assert (text.returncode, "1 found, 1 missed, 4 new" in text.stdout, "gone.txt" in text.stderr) == (1, True, True)


def test_stations(scanned):
    result = json.loads(run("stations", "--catalog", scanned, "--json").stdout)
    receivers = [(r["station"], r["hours"], r["masked_channels"], r["share_seen"]) for r in result["receivers"]]
    assert receivers[0] == ("ALPS", 1, 7, 1)
    assert [r["clock_offset_s"] for r in result["receivers"]] == pytest.approx([0, 0, 150], abs=3)
    assert result["network"]["shared_events_per_day"] == 5
    assert "by chance" in run("stations", "--catalog", scanned).stdout.lower()


def test_shock(network, tmp_path):
    result = run("shock", network, "--json", "--plot", tmp_path, "--points", tmp_path / "lane.ecsv")
    (item,) = json.loads(result.stdout)
    assert item["speed_low_km_s"] < item["speed_km_s"] == pytest.approx(750, rel=0.1)
    assert (item["lane_known_from"], len(item["all_receivers"])) == ("pair", 3)
    assert len(Table.read(tmp_path / "lane.ecsv")) > 20
    assert len(list(tmp_path.glob("*-shock.png"))) == 1


@pytest.mark.parametrize(
    "text", ["2024-05-14T09:30", "2024/5/14 9:30", "20240514_093000", "2024-05-14T11:30+02:00", "2024-05-14 09:30 utc"]
)
def test_times_as_people_type_them(text):
    assert parse_period(text) == (1715679000, 1715679000)


@pytest.mark.parametrize("text", ["14/05/2024", "2024-13", "2024-02-30", "yesterday", "2024-05-14T25:00", "2024111"])
def test_times_that_are_refused(text):
    with pytest.raises(BurstwatchError, match="is not a time"):
        parse_period(text)


def test_type_iii_takes_in_groups(scanned, tmp_path):
    run("export", "--catalog", scanned, "--events", "--type", "III", "-o", path := tmp_path / "e.csv")
    assert set(pandas.read_csv(path)["type"]) == {"III", "IIIs"}


def test_a_month_that_was_not_scanned_leaves_the_old_list(scanned, tmp_path):
    (path := tmp_path / "list.txt").write_text("old")
    result = run("export", "--catalog", scanned, "-o", path, "--from", "2025-07", "--to", "2025-07")
    assert (result.returncode, "nothing was scanned" in result.stderr, path.read_text()) == (2, True, "old")
