import csv
import gzip
import json
import shutil

import pytest
from builders import run

from burstwatch.datasets.storage import read_dataset, read_splits


@pytest.fixture
def archive(hour_files, archive):
    """Serves the simulated hour. Every first request fails."""
    archive.publish(hour_files)
    archive.faults = ["busy"]
    return archive


def test_rebuild_turns_plot_pixels_into_seconds_and_mhz(archive, tmp_path):
    names = "SIMULATED_20250621_101500_01", "SIMULATED_20250621_103000_01", "GONE_20250621_100000_01", "../../x"
    (tmp_path / "archive/2025/06/21" / f"{names[1]}.fit.gz").write_bytes(gzip.compress(b"<html>"))
    coco = {
        "images": [{"id": n, "file_name": f"{name}.jpg", "width": 800, "height": 600} for n, name in enumerate(names)],
        "categories": [{"id": 1, "name": "type2"}],
        "annotations": [{"image_id": 0, "category_id": 1, "bbox": [410, 72, 320, 204]}],
    }
    (tmp_path / "wang.json").write_text(json.dumps(coco))
    result = run("dataset", "rebuild", "wang.json", "-o", "set", *archive.options, cwd=tmp_path)
    assert result.returncode == 1
    for message in (
        "103000_01.fit.gz: not a FITS",
        "GONE_20250621_100000_01.fit.gz: not in the archive",
        "x.fit.gz: not the name",
    ):
        assert message in result.stderr
    ((label,),) = (entry.labels for entry in read_dataset(tmp_path / "set", "train"))
    assert label.type == "II"
    assert label.corners == pytest.approx((450, 170 - 99.5 * 145 / 192, 900, 170), abs=0.01)

    run("dataset", "rebuild", "wang.json", "-o", "again", "--val-days", "set/train", *archive.options, cwd=tmp_path)
    assert archive.requests[f"/2025/06/21/{names[0]}.fit.gz"] == 2
    assert list(read_splits(tmp_path / "again")) == ["val"]


def test_list_becomes_drafts_for_labelme(archive, tmp_path):
    rows = (
        "20250621\t10:23-10.34\tII\t(Simulated), OTHER",
        "20250621\t10:03-10:03\tIII\tSIMULATED",
        "20250621\t10:58-10:53\tII\tX",
    )
    (tmp_path / "list.txt").write_text("# Product\n" + "\n".join(rows))
    result = run("dataset", "from-list", "list.txt", "-o", "set", "--type", "ii", *archive.options, cwd=tmp_path)
    assert result.returncode == 0
    assert "line 4: the end is before the start" in result.stderr
    first, second = (entry.labels for entry in read_dataset(tmp_path / "set", "train"))
    assert [(label.type, label.sure) for label in first + second] == [("II", False)] * 2
    assert (first[0].x0, first[0].x1, second[0].x1) == pytest.approx((896 * 8 / 15, 896, 896 * 5 / 15))


def test_rebuilt_real_boxes_land_on_the_bursts(archive, real_data, tmp_path):
    name = "Arecibo-Observatory_20220302_173000_62"
    (day := tmp_path / "archive/2022/03/02").mkdir(parents=True)
    shutil.copy(real_data / "fits/train" / f"{name}.fit.gz", day)
    coco = json.loads((real_data / "wang2025_train_coco.json").read_text())
    coco["images"] = [image for image in coco["images"] if image["file_name"] == f"{name}.jpg"]
    coco["annotations"] = [note for note in coco["annotations"] if note["image_id"] == coco["images"][0]["id"]]
    (tmp_path / "wang.json").write_text(json.dumps(coco))
    assert run("dataset", "rebuild", "wang.json", "-o", "set", *archive.options, cwd=tmp_path).returncode == 0
    (label,) = read_dataset(tmp_path / "set", "train")[0].labels
    rows = csv.DictReader((real_data / "fits/boxes.csv").read_text().splitlines())
    known = next(row for row in rows if row["file"].startswith(name) and row["sure"] == "1")
    assert (label.y0, label.y1) == pytest.approx((float(known["freq_low_mhz"]), float(known["freq_high_mhz"])), abs=8)
