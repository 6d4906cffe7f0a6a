import base64
import csv
import json
import shutil
import time

import pytest
from builders import dump, run, station_files, wait_for
from servers import Receiver

from burstwatch.catalog.database import Catalog
from burstwatch.core.clock import DAY_S

SECRET = "s3cr3t-t0ken"


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def watch(start, folder, receiver, tmp_path):
    def started(*options, source=(folder,), notify=f"{receiver.url}/hook?key={SECRET}"):
        process = start("watch", *source, "--catalog", tmp_path / "c.db", "--notify", notify, *options)
        process.line_with("caught up")
        return process

    return started


def settled(folder, files):
    """Waits until so many files are scanned, and their alerts raised and sent."""
    busy = "SELECT 1 FROM pending UNION SELECT 1 FROM fresh UNION SELECT 1 FROM outbox WHERE sent IS NULL"
    with Catalog(folder.parent / "c.db") as catalog:
        wait_for(lambda: catalog.value("SELECT count(*) FROM files") == files and not catalog.rows(busy))


def test_one_alert_from_the_file_that_holds_the_start(watch, folder, receiver, network):
    watch()
    for count, path in enumerate(sorted(network.iterdir()), 1):
        (day := folder / "2025" / path.name[:4]).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, day)
        settled(folder, count)
        if count == 2:
            (alert,) = receiver.posts
            assert (alert["type"], alert["stations"], alert["start"][:15]) == ("II", ["ALPS"], "2025-06-21T10:2")
            assert alert["speed_km_s"] == pytest.approx(750, rel=0.15)
    assert [alert["type"] for alert in receiver.posts] == ["II", "IV"]


def test_half_written_and_out_of_order_files(watch, folder, receiver, hour_files, tmp_path):
    process = watch("--type", "ii")
    content = hour_files[1].read_bytes()
    with (folder / hour_files[1].name).open("wb", buffering=0) as file:
        file.write(content[:90_000])
        for count, index in enumerate((3, 2, 0), 1):
            shutil.copy(hour_files[index], folder)
            settled(folder, count)
        file.write(content[90_000:])
    settled(folder, 4)
    assert (len(receiver.posts), [line for line in process.lines if "error" in line]) == (1, [])
    run("export", "--catalog", tmp_path / "c.db", "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == run("detect", folder).stdout


def test_old_files_are_catalogued_without_alerts_and_a_restart_catches_up(watch, folder, receiver, hour, hour_files):
    station_files(hour, folder, "OLD", (47, 8), -DAY_S)
    first = watch()
    settled(folder, 4)
    first.terminate()
    assert (first.wait(), receiver.posts) == (0, [])
    shutil.copy(hour_files[1], folder)
    watch()
    settled(folder, 5)
    assert [alert["type"] for alert in receiver.posts] == ["II"]


def test_nothing_is_lost_when_the_receiver_is_down_and_the_process_killed(watch, folder, receiver, hour_files):
    receiver.status, first = 503, watch()
    shutil.copy(hour_files[1], folder)
    wait_for(lambda: len(receiver.posts) > 1)
    first.kill()
    first.wait()
    receiver.status, second = 200, watch()
    settled(folder, 1)
    assert (len(receiver.taken), len({alert["id"] for alert in receiver.posts})) == (1, 1)
    assert "HTTP 503" in first.line_with("did not reach")
    assert SECRET not in "".join([*first.lines, *second.lines, *dump(folder.parent / "c.db")])


def test_apprise_gets_the_plot_and_names_stay_text(watch, folder, receiver, hour, tmp_path):
    process = watch(notify=f"{receiver.url.replace('http', 'json')}/{SECRET}")
    shutil.copy(station_files(hour, tmp_path / "made", "<b>@everyone</b>", (47, 8))[1], folder)
    (post,) = wait_for(lambda: receiver.posts)
    assert ("Type II" in post["title"], "km/s" in post["message"]) == (True, True)
    assert not {"<", "@"} & set(post["message"])
    assert base64.b64decode(post["attachments"][0]["base64"]).startswith(b"\x89PNG")
    assert json.loads(process.line_with('"kind"'))["stations"] == ["<b>@everyone</b>"]


@pytest.mark.parametrize("address", [f"nonesuch://{SECRET}", SECRET, f"http://host:{SECRET}"])
def test_a_bad_address_is_refused_without_being_shown(folder, tmp_path, address):
    result = run("watch", folder, "--catalog", tmp_path / "c.db", "--notify", address)
    assert (result.returncode, "address 1" in result.stderr, SECRET in result.stderr) == (2, True, False)


def test_a_silent_station_is_reported_once_and_not_at_night(watch, folder, receiver, hour, hour_files, tmp_path):
    watch("--silent-after", 0.005)
    shutil.copy(station_files(hour, tmp_path / "made", "ASLEEP", (0, -170))[0], folder)
    shutil.copy(hour_files[0], folder)
    wait_for(lambda: receiver.posts)
    time.sleep(2.5)
    assert [(alert["kind"], alert["stations"]) for alert in receiver.posts] == [("silence", ["SIMULATED"])]


def test_polls_the_archive(watch, folder, receiver, archive, hour, tmp_path):
    late_s = (time.time() // DAY_S - 1 - hour.spectrogram.seconds[0] // DAY_S) * DAY_S
    old, new = (station_files(hour, tmp_path / "made", "POLLED", (47, 8), late_s + more) for more in (0, 7200))
    archive.publish(old)
    archive.faults = ["cut"]
    watch("--poll", 0.2, "--type", "II", *archive.options, source=())
    archive.publish(new[1:2])
    settled(folder, 5)
    assert [alert["start"][11:15] for alert in receiver.posts] == ["12:2"]


def test_real_quiet_files_raise_no_alert(watch, folder, receiver, real_data):
    rows = csv.DictReader((real_data / "fits/files.csv").read_text().splitlines())
    quiet = sorted((row["start"], row["file"]) for row in rows if (row["split"], row["status"]) == ("val", "quiet"))
    watch()
    for count, (_, name) in enumerate(quiet, 1):
        shutil.copy(real_data / "fits/val" / name, folder)
        settled(folder, count)
    assert (len(quiet), receiver.posts) == (48, [])


def test_the_catalog_may_lie_in_the_watched_folder(start, folder, hour_files):
    process = start("watch", folder, "--catalog", folder / "c.db")
    process.line_with("caught up")
    for count, path in enumerate(hour_files, 1):
        shutil.copy(path, folder)
        wait_for(lambda count=count: "".join(dump(folder / "c.db")).count("'scanned',NULL") == count)
    process.kill()
    assert "-II'" in "".join(dump(folder / "c.db"))


def test_a_file_that_scan_came_to_first_still_alerts(watch, folder, receiver, hour_files, tmp_path):
    (first := watch()).terminate()
    first.wait()
    run("scan", shutil.copy(hour_files[1], folder), "--catalog", tmp_path / "c.db")
    watch()
    assert [alert["type"] for alert in wait_for(lambda: receiver.posts)] == ["II"]


@pytest.mark.parametrize("take_away", [shutil.rmtree, lambda folder: folder.rename(folder.with_name("old"))])
def test_a_folder_that_is_replaced_ends_the_watch(watch, folder, take_away):
    process = watch()
    take_away(folder)
    folder.mkdir()
    assert process.line_with("removed, replaced").startswith(f"error: {folder}")
