import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocotools.coco import COCO

from burstwatch import FileError
from burstwatch.datasets.labels import Label, label_type
from burstwatch.datasets.render import render, render_files, style_of
from burstwatch.datasets.storage import read_dataset, read_splits, write_dataset
from burstwatch.datasets.strips import read_labelled
from burstwatch.detection.views.picture import PictureView

FIRST = "S0_20220101_000000_01"


@pytest.fixture
def fits_set(hour_set, tmp_path):
    return shutil.copytree(hour_set, tmp_path / "fits")


def summary(entries):
    return sorted(
        (e.path.name, e.size, e.day, [(k, *np.round(c, 2), sure) for k, *c, sure in e.labels]) for e in entries
    )


@pytest.mark.parametrize("form", ["coco", "yolo", "labelme", "voc"])
def test_round_trip(pictures, tmp_path, form):
    first, second, third, fourth = read_dataset(pictures, "train")
    doubtful = replace(third, labels=(*third.labels, Label("other", 1.5, 2.25, 9, 9, sure=False)))
    splits = {"train": [first, replace(second, labels=())], "val": [third if form == "yolo" else doubtful, fourth]}
    write_dataset(splits, tmp_path, form)
    assert {name: summary(entries) for name, entries in read_splits(tmp_path).items()} == {
        name: summary(entries) for name, entries in splits.items()
    }


def test_fits_round_trip_and_paths_that_name_a_split(hour_set, tmp_path):
    entries = read_dataset(hour_set, "train")
    write_dataset({"train": entries[:1], "val": entries[1:]}, tmp_path, "fits")
    assert summary(read_dataset(tmp_path, "train")) == summary(entries[:1])
    assert summary(read_dataset(tmp_path / "val", "train")) == summary(entries[1:])
    with pytest.raises(FileError, match="no labelled data for the split 'test'"):
        read_dataset(tmp_path, "test")


def test_written_coco_opens_in_pycocotools(pictures, tmp_path):
    write_dataset(read_splits(pictures), tmp_path, "coco")
    assert COCO(tmp_path / "train.json").anns[1]["bbox"] == [72, 10, 10, 40]


def test_files_of_the_same_name_both_survive(pictures, tmp_path):
    write_dataset({"train": read_dataset(pictures, "train")[:1] * 2}, tmp_path, "yolo")
    assert len(read_dataset(tmp_path, "train")) == 2


@pytest.mark.parametrize("spelling", ["IIIs", "iiis", "type3s", "Type III-s", " TYPE_IIIS ", "Group of Type III"])
def test_type_spellings(spelling):
    assert label_type(spelling) == "IIIs"


@pytest.mark.parametrize(
    ("form", "file", "old", "new", "cause"),
    [
        ("coco", "train.json", FIRST, "gone", "gone.png is missing"),
        ("coco", "train.json", '"III"', '"VII"', r"annotations\.0 .*unknown type 'VII'"),
        ("coco", "train.json", '"category_id": 2', '"category_id": 99', r"annotations\.0: category 99"),
        ("coco", "train.json", "[72.0, 10.0, 10.0", "[72.0, 10.0, -10.0", r"annotations\.0 .*inverted"),
        ("coco", "train.json", "[72.0, 10.0, 10.0", "[72.0, 10.0, 90.0", r"annotations\.0 .*outside"),
        ("coco", "train.json", '"width": 96', '"width": 800', "is 96 x 64, not 800 x 64"),
        ("coco", "train.json", "{", "", "Invalid JSON"),
        ("yolo", f"labels/train/{FIRST}.txt", "2 0.8", "9 0.8", "line 1: class 9"),
        ("yolo", f"labels/train/{FIRST}.txt", "2 0.8", "2 1.8", "line 1 .*outside"),
        ("yolo", f"labels/train/{FIRST}.txt", "2 0.8", "2 x", "line 1: expected"),
        ("labelme", f"train/{FIRST}.json", '"III"', '"flare"', r"shapes\.0 .*unknown type"),
        ("labelme", f"train/{FIRST}.json", "rectangle", "circle", r"shapes\.0: a circle"),
        ("voc", f"Annotations/{FIRST}.xml", "<xmin>72", "<xmin>92", "object 1 .*inverted"),
        ("voc", f"Annotations/{FIRST}.xml", "<xmin>72", "<xmin>x", "object 1: its bndbox"),
    ],
)
def test_bad_label_names_its_file_and_entry(pictures, tmp_path, form, file, old, new, cause):
    write_dataset(read_splits(pictures), tmp_path, form)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new, 1))
    with pytest.raises(FileError, match=f"{file}: .*{cause}"):
        read_dataset(tmp_path, "train")


def test_labelme_rectangle_drawn_backwards_on_windows(pictures, tmp_path):
    shutil.copy(pictures.with_name(f"{FIRST}.png"), tmp_path)
    shape = {"label": "type2", "points": [[50, 40], [10, 5]], "shape_type": "rectangle"}
    (tmp_path / "a.json").write_text(json.dumps({"shapes": [shape], "imagePath": f".\\{FIRST}.png"}), "utf-8-sig")
    assert read_dataset(tmp_path, "train")[0].labels == (Label("II", 10, 5, 50, 40),)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace(".", ",").replace(",fit,gz", ".fit.gz"),
        lambda text: text.replace(",", "\t"),
        lambda text: "My labels\n\n" + text.replace("\n", "\n,,,\n"),
        lambda text: text.replace("start_s", " Start_S ").replace("IIIs", "iiis").replace(",1\n", ",TRUE\n"),
    ],
)
def test_fits_labels_as_spreadsheets_save_them(fits_set, resave):
    clean = read_dataset(fits_set, "train")
    (fits_set / "boxes.csv").write_text(resave((fits_set / "boxes.csv").read_text()), newline="")
    assert read_dataset(fits_set, "train") == clean


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{},VII,1,2,30,40,1", "line 2: type: unknown type 'VII'"),
        ("{},II,9,2,30,40,1", "line 2: .*inverted"),
        ("{},II,x,2,30,40,1", "line 2: start_s"),
        ("{},II,1000,1100,30,40,1", "line 2: .*outside"),
        ("{},II,10,110,300,400,1", "box at 10 s lies outside its band"),
        ("other.fit,II,1,2,30,40,1", "line 2: other.fit is not in files.csv"),
    ],
)
def test_bad_fits_box_is_named(fits_set, row, cause):
    header, *rest = (fits_set / "boxes.csv").read_text().splitlines()
    (fits_set / "boxes.csv").write_text("\n".join([header, row.format("SIMULATED_20250621_100000_01.fit.gz"), *rest]))
    with pytest.raises(FileError, match=cause):
        read_labelled(read_dataset(fits_set, "train")[0])


def test_burst_file_without_a_box_is_not_taken_for_quiet(fits_set):
    (fits_set / "boxes.csv").write_text((fits_set / "boxes.csv").read_text().splitlines()[0])
    with pytest.raises(FileError, match="has no box, but its status is burst"):
        read_dataset(fits_set, "train")


def test_newer_dataset_is_refused(fits_set):
    (fits_set / "dataset.json").write_text('{"format_version": 2}')
    with pytest.raises(FileError, match="newer"):
        read_dataset(fits_set, "train")


@pytest.mark.parametrize("style", ["channels", "colour", "z-score", "mean-max"])
def test_rendered_box_holds_its_burst(hour_set, style):
    entry, view = read_dataset(hour_set, "train")[1], PictureView(style=style, width=448, height=128)
    ((pixels, labels, _),) = render(entry, view)
    _, x0, y0, x1, y1, _ = next(label for label in labels if label.type == "V")
    brightness = pixels[int(y0) : int(y1), :200, 1].mean(axis=0)
    assert x0 <= brightness.argmax() <= x1
    if style == "z-score":  # 450 to 170 MHz is not observed
        assert not pixels[: int(128 * np.log(450 / 170) / np.log(9)) - 1].any()
    assert [style_of(drawn.path) for drawn in render_files([entry], [view])] == [style.replace("mean-max", "z-score")]


@pytest.fixture(scope="module", params=["coco", "yolo", "labelme", "voc"])
def written(request, pictures, tmp_path_factory):
    write_dataset(read_splits(pictures), folder := tmp_path_factory.mktemp("written") / "set", request.param)
    return folder


@given(st.data(), st.sampled_from([b"", b"-1", b"nan", b"null", b"[]", b"\n", b"\0", b"\xff", b"9" * 5000]))
def test_any_slip_in_a_label_file_gives_labels_or_a_file_error(written, data, slip):
    path = data.draw(st.sampled_from([path for path in sorted(written.rglob("*.*")) if path.suffix != ".png"]))
    clean = path.read_bytes()
    start, end = data.draw(st.sampled_from([word.span() for word in re.finditer(rb"[\w.]+", clean)]))
    path.write_bytes(clean[:start] + slip + clean[end:])
    try:
        assert all(np.isfinite(label.corners).all() for e in read_dataset(written, "train") for label in e.labels)
    except FileError as error:
        assert error.cause
    finally:
        path.write_bytes(clean)
