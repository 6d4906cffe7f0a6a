import resource
import shutil
import sqlite3
import sys
import time
from contextlib import closing, suppress

import numpy as np
import pytest
from builders import dump, run, station_files, wait_for

import burstwatch
from burstwatch.catalog.bursts import all_bursts
from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import Selection, members_of, select_events
from burstwatch.detection.loading import SCOUT
from burstwatch.pipeline.scan import Scanner
from burstwatch.pipeline.workers import Workers

HOURS = 5


def scan(path, files, **options):
    with Catalog(path, create=True, durable=False) as catalog, Workers(1) as workers:
        scanner = Scanner(catalog, workers, (SCOUT,), **options)
        scanner.add(files)
        scanner.finish()
        return scanner, burstwatch.Bursts(all_bursts(catalog))


def count(path, table):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0


@pytest.fixture(scope="module")
def midnight(hour, tmp_path_factory):
    """Five hours at three sites round the Pacific. A Type II runs over midnight, where days and jobs are cut."""
    folder = tmp_path_factory.mktemp("midnight")
    for station, place in ("EAST", (35, -120)), ("NORTH", (61, -150)), ("WEST", (20, 140)):
        for number in range(HOURS):
            station_files(hour, folder, station, place, 3600 * (11.5 + number) + 100)
    return folder


@pytest.fixture(scope="module")
def undisturbed(midnight, tmp_path_factory):
    run("scan", midnight, "--catalog", path := tmp_path_factory.mktemp("whole") / "c.db")
    return path


def test_scan_finds_what_detect_finds(midnight, undisturbed):
    with Catalog(undisturbed) as catalog:
        assert burstwatch.Bursts(all_bursts(catalog)) == burstwatch.detect(midnight, workers=1)
        shocks = list(select_events(catalog, Selection(types=["II"])))
        members = [member for event in select_events(catalog, Selection()) for member in members_of(catalog, event)]
        assert len(members) == len(set(members)) == catalog.value("SELECT count(*) FROM bursts")
    assert [len(event.stations) for event in shocks] == [3] * HOURS
    assert any(event.start.day != event.end.day for event in shocks)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_order_of_arrival_changes_nothing(midnight, undisturbed, tmp_path, seed):
    for part in np.array_split(np.random.default_rng(seed).permutation(sorted(midnight.glob("*.gz"))), 5):
        scan(tmp_path / "c.db", part)
    assert dump(tmp_path / "c.db") == dump(undisturbed)


def test_scanning_again_does_only_what_is_new(network, catalog):
    assert (scan(catalog, network.iterdir())[0].new, scan(catalog, network.iterdir(), min_score=0.9)[0].new) == (0, 12)


def test_killed_again_and_again(midnight, undisturbed, tmp_path, start):
    path = tmp_path / "c.db"
    for table, rows in ("models", 0), ("files", 0), ("windows", 0), ("windows", 20), ("events", 0):
        process = start("scan", midnight, "--catalog", path, "--workers", 2)
        while process.poll() is None and count(path, table) <= rows:
            time.sleep(0.001)
        process.kill()
    assert run("scan", midnight, "--catalog", path).returncode == 0
    assert dump(path) == dump(undisturbed)


@pytest.mark.parametrize("room", [50_000, 300_000, 450_000])
def test_full_disk(midnight, undisturbed, tmp_path, room):
    options = "scan", midnight, "--catalog", tmp_path / "c.db", "--workers", 1
    result = run(*options, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (result.returncode, "c.db: disk" in result.stderr) == (2, True)
    assert run(*options).returncode == 0
    assert dump(tmp_path / "c.db") == dump(undisturbed)


def test_bursts_of_deleted_files_outlive_a_scan_of_their_neighbours(hour_files, tmp_path):
    files = [shutil.copy(path, tmp_path / path.name) for path in hour_files]
    _, before = scan(tmp_path / "c.db", files[:3])
    for path in files[:3]:
        path.unlink()
    scanner, after = scan(tmp_path / "c.db", files[3:])
    assert scanner.problems == []
    assert {(b.type, b.start) for b in before} <= {(b.type, b.start) for b in after}


def test_a_damaged_file_is_named_each_time_and_scanned_once_it_is_whole(hour_files, tmp_path):
    files = [shutil.copy(path, tmp_path / path.name) for path in hour_files]
    files[1].write_bytes(hour_files[1].read_bytes()[:50_000])
    for _ in range(2):
        result = run("scan", *files, "--catalog", tmp_path / "c.db")
        assert (result.returncode, f"{files[1].name}: truncated" in result.stderr) == (1, True)
    shutil.copy(hour_files[1], files[1])
    assert scan(tmp_path / "c.db", files)[1] == burstwatch.detect(hour_files)


def test_what_waits_for_another_model_is_left_to_it(hour_files, tmp_path):
    with Catalog(tmp_path / "c.db", create=True) as catalog:
        Scanner(catalog, Workers(1), (SCOUT,), 0.2).add(hour_files)
    assert (scan(tmp_path / "c.db", [])[0].new, scan(tmp_path / "c.db", hour_files, min_score=0.2)[0].new) == (0, 4)


def test_a_file_name_in_another_encoding(hour_files, tmp_path):
    path = shutil.copy(hour_files[0], tmp_path / "d\udce9j%41.fit.gz")
    assert len(scan(tmp_path / "c.db", [path])[1]) == 2
    assert scan(tmp_path / "c.db", [path])[0].known == 1


def test_times_and_stations_pick_among_local_files(network, tmp_path):
    options = "--from", "2025-06-21 10:20", "--to", "2025-06-21T12:40+02:00", "--station", "alps"
    assert "2 files scanned" in run("scan", network, "--catalog", tmp_path / "c.db", *options).stderr


def test_cluster_gives_the_same_catalog_though_it_loses_a_worker(midnight, undisturbed, tmp_path, start):
    from distributed import Client

    def dask(part, *options):
        program = [sys.executable, "-m", f"distributed.cli.dask_{part}", "--host", "127.0.0.1", "--no-dashboard"]
        return start(*options, program=lambda *options: [*program, *options], cwd=tmp_path)

    address = (
        dask("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0").line_with("Scheduler at").split()[-1]
    )
    worker = address, "--nthreads", "1", "--no-nanny"
    doomed = dask("worker", *worker)
    with Client(address) as client:
        client.wait_for_workers(1)
        scanning = start("scan", midnight, "--catalog", tmp_path / "c.db", "--scheduler", address)
        wait_for(lambda: count(tmp_path / "c.db", "files") and any(client.processing().values()))
        doomed.kill()
    dask("worker", *worker)
    assert scanning.wait(120) == 0
    assert dump(tmp_path / "c.db") == dump(undisturbed)
