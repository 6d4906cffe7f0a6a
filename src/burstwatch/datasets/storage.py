"""Reads a dataset in whichever format it is, and writes one in the format asked for."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.datasets.formats import coco, fits_csv, labelme, voc, yolo
from burstwatch.datasets.labels import Entry, picture_entry
from burstwatch.io.atomic import atomic_folder
from burstwatch.io.csv_rows import Lower, read_rows

Format = Literal["coco", "yolo", "labelme", "voc", "fits"]
SPLITS = "train", "val", "test"
# Where each format keeps the pictures or FITS files of a split.
FILE_FOLDERS = {"coco": "{}", "yolo": "images/{}", "labelme": "{}", "voc": "JPEGImages", "fits": "{}"}
WRITERS = {"coco": coco.write, "yolo": yolo.write, "labelme": labelme.write, "voc": voc.write}


class ClassRow(BaseModel):
    file: str
    split: Annotated[str, Lower]
    label: Annotated[str, Lower]


def read_dataset(path: Path, split: str) -> list[Entry]:
    """The entries of a split. A path that names one split, such as `val.json` or `fits/val`, gives that one."""
    if not path.exists():
        raise FileError(path, "no such file or folder")
    if entries := _read(*_locate(path, split)):
        return entries
    raise FileError(path, f"holds no labelled data for the split {_locate(path, split)[1]!r}")


def read_splits(path: Path) -> dict[str, list[Entry]]:
    """Every split of a dataset. One that has no splits is called `train`."""
    splits: dict[str, list[Entry]] = {}
    for split in SPLITS:
        root, name = _locate(path, split)
        if name not in splits and (entries := _read(root, name)) and entries not in splits.values():
            splits[name] = entries
    return splits or {"train": read_dataset(path, "train")}


def listed_quiet(path: Path, split: str) -> list[Entry]:
    """The pictures that a `labels.csv` beside a COCO file calls quiet, for that file's split."""
    root, split = _locate(path, split)
    if not (classes := (root if root.is_dir() else root.parent) / "labels.csv").exists():
        return []
    rows = (row for _, row in read_rows(classes, ClassRow) if (row.split, row.label) == (split, "quiet"))
    return [picture_entry(classes.parent / row.file, classes, {}) for row in rows]


def write_dataset(splits: Mapping[str, Iterable[Entry]], folder: Path, form: Format) -> dict[str, list[Entry]]:
    """Copies the files into a new folder, which stays empty if anything fails."""
    with atomic_folder(folder) as scratch:
        taken = Counter[str]()
        copies = {
            name: [_copy(e, scratch / FILE_FOLDERS[form].format(name), form, taken) for e in entries]
            for name, entries in splits.items()
        }
        if form == "fits":
            fits_csv.write(copies, scratch)
        for name, entries in copies.items():
            if entries and form != "fits":
                WRITERS[form](entries, scratch, name)
    return copies


def _copy(entry: Entry, folder: Path, form: Format, taken: Counter[str]) -> Entry:
    if (entry.size is None) != (form == "fits"):
        raise BurstwatchError(f"{entry.path} cannot be stored in the {form} format; `dataset render` draws FITS files")
    # Names go into label files, where they must be unique and must not start like a formula.
    name = re.sub(r"^[=+@-]", "_", entry.path.name)
    key = Path(name).stem.lower()
    taken[key] += 1
    target = folder / (name if taken[key] == 1 else f"{Path(name).stem} ({taken[key]}){Path(name).suffix}")
    folder.mkdir(parents=True, exist_ok=True)
    return replace(entry, path=shutil.copyfile(entry.path, target))


def _locate(path: Path, split: str) -> tuple[Path, str]:
    if path.is_file():
        return (path.parent, split) if path.name in (*yolo.CLASS_FILES, "files.csv", "boxes.csv") else (path, path.stem)
    real = path.resolve()
    for root in real.parents[:2]:
        if real.name in SPLITS and (_has(root, ["files.csv", f"{real.name}.json", *yolo.CLASS_FILES])):
            return root, real.name
    return path, real.name if real.name in SPLITS else split


def _has(folder: Path, names: Sequence[str]) -> bool:
    return any((folder / name).exists() for name in names)


def _read(root: Path, split: str) -> list[Entry]:
    if root.is_file() or _has(root, [f"{split}.json"]):
        return coco.read(root if root.is_file() else root / f"{split}.json")
    if _has(root, ["files.csv"]):
        return fits_csv.read(root, split)
    if _has(root, yolo.CLASS_FILES):
        return yolo.read(root, split)
    if _has(root, ["Annotations"]):
        return [voc.read(path) for path in voc.annotation_files(root, split)]
    if _has(root, [f"{other}.json" for other in SPLITS]):
        return []
    files = sorted(path for path in (root / split if _has(root, SPLITS) else root).glob("[!.]*"))
    readers = {".json": labelme.read, ".xml": voc.read}
    return [readers[path.suffix.lower()](path) for path in files if path.suffix.lower() in readers]
