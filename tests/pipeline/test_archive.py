import gzip
import shutil
from contextlib import closing
from datetime import date

import pytest
from builders import dump, run

from burstwatch.core.clock import parse_period
from burstwatch.io.archive import CONNECTIONS, Archive
from burstwatch.pipeline.fetch import Request, archive_names, downloaded

DAY = "--from", "2025-06-21", "--to", "2025-06-21"


@pytest.fixture
def archive(archive, network):
    archive.publish(network.iterdir())
    return archive


@pytest.mark.parametrize("faults", [["dropped", "cut"], ["busy", "cut without a length"], ["slow"]])
def test_fetch_gets_whole_files_from_a_bad_server_and_only_once(archive, network, tmp_path, faults):
    archive.faults = faults
    options = *DAY, "--station", "aLp*", "--station", "celtic_sea", "--dest", tmp_path / "got", *archive.options
    assert run("fetch", *options).returncode == 0
    got = {path.name: path.read_bytes() for path in (tmp_path / "got").iterdir()}
    assert got == {path.name: path.read_bytes() for path in network.iterdir() if "LATE" not in path.name}
    assert archive.most_open <= CONNECTIONS
    before = archive.requests.copy()
    assert run("fetch", *options).returncode == 0
    assert all(address.endswith("/") for address in archive.requests - before)


@pytest.mark.parametrize(
    ("options", "faults", "message"),
    [
        ((*DAY, "--station", "nobody"), [], "2025-06-21: no data"),
        (("--from", "2025-06-22T10:00", "--to", "2025-06-22"), [], "2025-06-22: not published yet"),
        (DAY, ["forbidden"], "2025-06-21: request failed: HTTP 403"),
    ],
)
@pytest.mark.parametrize("command", [("fetch", "--dest", "got"), ("scan", "--catalog", "c.db")])
def test_three_ways_to_get_nothing(archive, tmp_path, command, options, faults, message):
    archive.faults = faults
    result = run(*command, *options, *archive.options, cwd=tmp_path)
    assert (result.returncode, message in result.stderr) == (2, True)
    assert sum(text in result.stderr for text in ("no data", "not published", "request failed")) == 1


def test_it_gives_up_on_an_archive_that_is_down(archive, tmp_path):
    archive.faults = ["forbidden"]
    result = run("fetch", "--from", "2010-01", "--to", "2020-01", "--dest", tmp_path, *archive.options)
    assert ("gave up" in result.stderr, len(archive.requests)) == (True, 3)


def test_scan_of_the_archive_equals_scan_of_the_files(archive, scanned, tmp_path):
    archive.faults = ["cut"]
    assert run("scan", *DAY, "--catalog", tmp_path / "c.db", *archive.options).returncode == 0
    results = [[line for line in dump(path) if '"files"' not in line] for path in (tmp_path / "c.db", scanned)]
    assert results[0] == results[1]
    shutil.rmtree(tmp_path / "downloads")
    assert "0 files scanned" in run("scan", *DAY, "--catalog", tmp_path / "c.db", *archive.options).stderr
    assert not (tmp_path / "downloads").exists()


def test_an_emptied_cache_changes_nothing(archive, scanned, tmp_path):
    for span in ("--from", "2025-06-21T09:00", "--to", "2025-06-21T10:29"), DAY:
        run("scan", *span, "--catalog", tmp_path / "c.db", *archive.options)
        shutil.rmtree(tmp_path / "downloads")
    results = [[line for line in dump(path) if '"files"' not in line] for path in (tmp_path / "c.db", scanned)]
    assert results[0] == results[1]


def test_damaged_files_do_not_hold_up_the_rest(archive, tmp_path, monkeypatch):
    monkeypatch.setattr("burstwatch.io.archive.RETRY_AFTER_S", (0,))
    for minute in range(20):
        (archive.folder / f"2025/06/21/AAA_20250621_10{minute:02}00_01.fit.gz").touch()
    with closing(Archive(archive.url)) as client:
        paths = list(downloaded(client.fetch(client.list_day(date(2025, 6, 21)), tmp_path / "got"), problems := []))
    assert (len(paths), len(problems)) == (12, 20)


def test_real_listings(archive, real_data):
    for day, page in ("2019/10/05", "listing-2019-10-05.html.gz"), ("2010/03/27", "listing-2010-03-27.html"):
        content = (real_data / "archive" / page).read_bytes()
        (archive.folder / day).mkdir(parents=True)
        (archive.folder / day / "index.html").write_bytes(gzip.decompress(content) if "gz" in page else content)
    with closing(Archive(archive.url)) as client:
        assert client.list_day(date(2010, 3, 27))[0] == "PHOENIX3-B1_20100327_075314i.fit.gz"
        request, problems = Request(*parse_period("2019-10-05"), ["malaysia_ban*"]), []
        names = list(archive_names(client, request, problems, pytest.fail))
    assert (len(names) > 40, {name[:16] for name in names}, problems) == (True, {"Malaysia_Banting"}, [])


def test_real_files_through_the_archive(archive, real_data, tmp_path):
    archive.publish(real_data.glob("fits/val/BLEN7M_20110216*"))
    options = "--from", "2011-02-16T14:20", "--to", "2011-02-16T14:40", "--catalog", tmp_path / "c.db"
    assert "2 files scanned" in run("scan", *options, *archive.options).stderr
    assert any("20110216T1424" in line and "-II'" in line for line in dump(tmp_path / "c.db"))
