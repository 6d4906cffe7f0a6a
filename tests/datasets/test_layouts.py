"""Datasets laid out as other tools write them."""

import json
import shutil

import numpy as np
import pytest
from builders import NOON, noise, write_fits
from PIL import Image

from burstwatch import FileError
from burstwatch.datasets.labels import Entry, read_pixels
from burstwatch.datasets.render import render, render_files
from burstwatch.datasets.storage import read_dataset, read_splits, write_dataset
from burstwatch.detection.views.picture import PictureView


@pytest.fixture
def written(pictures, tmp_path):
    def write(form):
        entries = read_dataset(pictures, "train")
        write_dataset({"train": entries[:3], "val": entries[3:]}, tmp_path, form)
        return tmp_path

    return write


def move(root, *pairs):
    for old, new in pairs:
        (root / new).mkdir(parents=True, exist_ok=True)
        for path in list(root.glob(old)):
            path.rename(root / new / path.name)


def label_counts(root):
    return {split: [len(entry.labels) for entry in entries] for split, entries in read_splits(root).items()}


BOTH = {"train": [2, 2, 2], "val": [2]}
NAMES = "names: [I, II, III]\n"


def test_yolo_from_roboflow(written):
    root = written("yolo")
    move(
        root,
        *(
            (f"{kind}/{old}/*", f"{new}/{kind}")
            for kind in ("images", "labels")
            for old, new in [("train",) * 2, ("val", "valid")]
        ),
    )
    (root / "data.yaml").write_text(NAMES + "train: ../train/images\nval: ../valid/images\n")
    assert label_counts(root) == BOTH
    assert len(read_dataset(root / "valid", "train")) == 1


def test_yolo_with_lists_and_labels_beside_the_pictures(written):
    root = written("yolo")
    for split in "train", "val":
        (root / f"{split}.txt").write_text(
            "".join(f"C:\\data\\obj\\{p.name}\r\n" for p in root.glob(f"images/{split}/*"))
        )
    move(root, ("images/*/*", "obj"), ("labels/*/*", "obj"))
    (root / "data.yaml").write_text(NAMES + "train: train.txt\nval: val.txt\n")
    assert label_counts(root) == BOTH


def test_yolo_without_its_labels_is_not_quiet(written):
    root = written("yolo")
    (root / "labels").rename(root / "lables")
    with pytest.raises(FileError, match="no picture has a label file"):
        read_dataset(root, "train")


def test_yolo_label_without_its_picture(written):
    root = written("yolo")
    min(root.glob("images/train/*")).unlink()
    with pytest.raises(FileError, match=r"\.txt: its picture is missing"):
        read_dataset(root, "train")


@pytest.mark.parametrize("place", ["annotations/instances_{}.json", "{}/_annotations.coco.json"])
def test_coco_layouts(written, place):
    root = written("coco")
    (root / "annotations").mkdir()
    for split in "train", "val":
        coco = json.loads((root / f"{split}.json").read_text().replace(f"{split}/", ""))
        (root / f"{split}.json").unlink()
        (root / place.format(split)).write_text(json.dumps(coco))
    assert label_counts(root) == BOTH


def test_coco_file_of_any_name_converts_to_a_readable_set(pictures, tmp_path):
    source = shutil.copytree(pictures.parent, tmp_path / "source")
    write_dataset(read_splits((source / "train.json").rename(source / "boxes.json")), tmp_path / "out", "voc")
    assert label_counts(tmp_path / "out") == label_counts(source) == {"train": [2] * 4}


@pytest.mark.parametrize(("split", "cause"), [("val", "listed before"), ("extra", "not train, val or test")])
def test_fits_row_that_would_vanish(hour_set, tmp_path, split, cause):
    files = shutil.copytree(hour_set, tmp_path / "set") / "files.csv"
    files.write_text(files.read_text() + files.read_text().splitlines()[1].replace("train", split))
    with pytest.raises(FileError, match=f"line 6: .*{cause}"):
        read_splits(files.parent)


def test_16_bit_picture(tmp_path):
    Image.fromarray(np.array([[0, 0x4000, 0xFFFF]], np.uint16)).save(tmp_path / "deep.png")
    assert read_pixels(tmp_path / "deep.png").tolist() == [[0, 64, 255]]


def test_rendering_names_pictures_by_their_header_and_skips_what_is_out_of_view(tmp_path):
    path = write_fits(tmp_path / "mine.fit", noise(samples=1800), np.arange(1800), np.linspace(45, 15, 20), CDELT1=1)
    entry = Entry(path, (), None, "TEST", NOON)
    names = [drawn.path.name for drawn in render_files([entry], [PictureView(style="channels", width=64, height=64)])]
    assert names == [f"TEST_20240501_{time}.png" for time in ("120000", "120730", "121500")]
    assert render(entry, PictureView(style="z-score")) == []
