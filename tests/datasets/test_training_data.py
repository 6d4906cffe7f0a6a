import json
import shutil

import numpy as np
import pytest
from PIL import Image

from burstwatch import FileError
from burstwatch.datasets.fits_set import load_fits_set, read_labels
from burstwatch.datasets.library import Library
from burstwatch.datasets.picture_set import load_picture_set
from burstwatch.datasets.samples import WIDTH, draw_sample
from burstwatch.datasets.scene import Mark, move_marks
from burstwatch.datasets.simulate.files import write_dataset
from burstwatch.detection.view import ROWS


@pytest.fixture(scope="module")
def saved_set(hour, tmp_path_factory):
    write_dataset([hour], folder := tmp_path_factory.mktemp("set"), "train")
    return folder


@pytest.fixture
def fits_set(saved_set, tmp_path):
    return shutil.copytree(saved_set, tmp_path / "fits")


def write_coco(folder, name="A_20220101_120000_01.png", **changes):
    grey = np.random.default_rng(0).integers(30, 40, (128, 128), np.uint8)
    grey[40:90, 60:63] = 200
    Image.fromarray(grey).save(folder / "A_20220101_120000_01.png")
    annotation = {"image_id": 1, "category_id": 2, "bbox": [59, 40, 5, 50]} | changes
    coco = {
        "images": [{"id": 1, "file_name": name}],
        "categories": [{"id": 2, "name": "III"}],
        "annotations": [annotation],
    }
    (folder / "train.json").write_text(json.dumps(coco))
    return folder / "train.json"


def test_files_become_one_scene_with_whole_bursts(hour, saved_set):
    (scene,) = load_fits_set(saved_set, "train")
    marks = move_marks(scene.marks, (0, 0), (1, 1), scene.values.shape)
    assert [mark.type for mark in marks] == [label.type for label in hour.labels]
    for mark, label in zip(marks, hour.labels, strict=True):
        assert mark.right - mark.left == pytest.approx(label.end - label.start, abs=0.1)
        assert scene.frequencies[round(mark.top)] == pytest.approx(label.high, abs=0.01)


def test_other_splits_are_not_read(fits_set):
    (fits_set / "files.csv").write_text((fits_set / "files.csv").read_text().replace(",train,", ",val,"))
    with pytest.raises(FileError, match="nothing to train on"):
        Library.load([fits_set])


def test_a_sliver_is_not_a_sure_label():
    marks = move_marks([Mark("II", 0, 10, 400, 50), Mark("III", 500, 10, 510, 50)], (0, 380), (1, 1), (100, 768))
    assert [(mark.left, mark.right, mark.sure) for mark in marks] == [(0, 20, False), (120, 130, True)]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", ";").replace(".", ",").replace(",fit,gz", ".fit.gz"),
        lambda text: text.replace(",", "\t"),
        lambda text: "My labels\n\n" + text.replace("\n", "\n,,,\n"),
        lambda text: text.replace("start_s", " Start_S ").replace("IIIs", "iiis").replace(",1\n", ",TRUE\n"),
    ],
)
def test_labels_as_spreadsheets_save_them(fits_set, resave):
    clean = read_labels(fits_set, "train")
    (fits_set / "boxes.csv").write_text(resave((fits_set / "boxes.csv").read_text()), newline="")
    assert read_labels(fits_set, "train") == clean


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{},VII,1,2,30,40,1", "line 2: type: unknown type 'VII'"),
        ("{},II,9,2,30,40,1", "line 2: the box is inverted"),
        ("{},II,x,2,30,40,1", "line 2: start_s"),
        ("{},II,1000,1100,30,40,1", "outside"),
        ("{},II,10,110,300,400,1", "outside"),
        ("other.fit,II,1,2,30,40,1", "line 2: other.fit is not in files.csv"),
    ],
)
def test_bad_box_is_named(fits_set, row, cause):
    header = (fits_set / "boxes.csv").read_text().splitlines()[0]
    (fits_set / "boxes.csv").write_text(f"{header}\n{row.format('SIMULATED_20250621_100000_01.fit.gz')}\n")
    with pytest.raises(FileError, match=rf"boxes\.csv: .*{cause}"):
        load_fits_set(fits_set, "train")


def test_newer_dataset_is_refused(fits_set):
    (fits_set / "dataset.json").write_text('{"format_version": 2}')
    with pytest.raises(FileError, match="newer"):
        load_fits_set(fits_set, "train")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "gone.png"}, "gone.png"),
        ({"category_id": 9}, "annotations.0"),
        ({"bbox": [1, 1, -3, 3]}, "inverted"),
        ({"bbox": [200, 1, 3, 3]}, "outside"),
    ],
)
def test_bad_coco_is_named(tmp_path, changes, cause):
    with pytest.raises(FileError, match=rf"train\.json: .*{cause}"):
        load_picture_set(write_coco(tmp_path, **changes))


def test_samples_are_seeded_finite_and_labelled_inside(saved_set, tmp_path):
    library = Library.load([saved_set, write_coco(tmp_path)])
    kinds = set()
    for seed in range(200):
        sample = draw_sample(np.random.default_rng(seed), library)
        labels = sample.labels[sample.labels[:, 4] >= 0]
        assert np.isfinite(sample.image).all()
        assert (labels[:, :2] <= labels[:, 2:4]).all()
        assert (labels[:, :4] >= 0).all() and (labels[:, :4] <= np.array([WIDTH, ROWS] * 2) + 1e-3).all()
        kinds |= set(labels[:, 4])
    assert kinds == set(range(6))
    assert (draw_sample(np.random.default_rng(199), library).image == sample.image).all()
