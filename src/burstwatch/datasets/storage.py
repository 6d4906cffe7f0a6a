"""Reads a dataset in whichever format it is, and writes one in the format asked for."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.datasets.formats import coco, fits_csv, labelme, voc, yolo
from burstwatch.datasets.formats.layout import find_splits, named_split
from burstwatch.datasets.formats.split_names import SPLITS, UNSPLIT, split_called
from burstwatch.datasets.labels import Entry, picture_entry
from burstwatch.io.atomic import atomic_folder
from burstwatch.io.csv_rows import Lower, read_rows

Format = Literal["coco", "yolo", "labelme", "voc", "fits"]
# Where each format keeps the pictures or FITS files of a split.
FILE_FOLDERS = {"coco": "{}", "yolo": "images/{}", "labelme": "{}", "voc": "JPEGImages", "fits": "{}"}
WRITERS = {"coco": coco.write, "yolo": yolo.write, "labelme": labelme.write, "voc": voc.write}


class ClassRow(BaseModel):
    file: str
    split: Annotated[str, Lower]
    label: Annotated[str, Lower]


def read_dataset(path: Path, split: str) -> list[Entry]:
    """The entries of a split. A path that names one split, such as `val.json` or `fits/val`, gives that one."""
    with _blaming(path):
        readers, split = find_splits(path), named_split(path) or split_called(split) or split
        if entries := (readers.get(split) or readers.get(UNSPLIT, list))():
            return entries
    raise FileError(path, f"holds no labelled data for the split {split!r}")


def read_splits(path: Path) -> dict[str, list[Entry]]:
    """Every split of a dataset. One that has no splits is called `train`."""
    with _blaming(path):
        readers = find_splits(path)
        splits = {split: entries for split in SPLITS if split in readers and (entries := readers[split]())}
    return splits or {"train": read_dataset(path, "train")}


@contextmanager
def _blaming(dataset: Path) -> Iterator[None]:
    """Labels can name paths that the system refuses, and hold numbers that Python does."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise FileError(dataset, f"cannot be read: {error!s:.300}") from error


def listed_pictures(path: Path, split: str, quiet: bool) -> list[tuple[Entry, str]]:
    """The quiet pictures, or all the others, of a `labels.csv` beside a COCO file, each with its class."""
    classes, split = (path if path.is_dir() else path.parent) / "labels.csv", named_split(path) or split
    rows = (row for _, row in read_rows(classes, ClassRow)) if classes.exists() else ()
    wanted = (row for row in rows if split_called(row.split) == split and (row.label == "quiet") == quiet)
    return [(picture_entry(classes.parent / row.file, classes, {}), row.label) for row in wanted]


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
