"""Tells a dataset's format and splits from how its files lie."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from burstwatch.core.errors import FileError
from burstwatch.datasets.formats import coco, fits_csv, labelme, voc, yolo
from burstwatch.datasets.formats.split_names import SPLITS, UNSPLIT, split_called, split_mentioned
from burstwatch.datasets.labels import Entry

Readers = dict[str, Callable[[], list[Entry]]]


def named_split(path: Path) -> str:
    """The split that a path such as `val.json`, `valid/boxes.json` or `fits/val` stands for, or UNSPLIT."""
    path = path.resolve()
    if path.suffix.lower() == ".json":
        return split_mentioned(path.stem) or split_called(path.parent.name)
    return split_called(path.name)


def find_splits(path: Path) -> Readers:
    """A reader for each split at a path, which may be a whole dataset or one split of it."""
    if not path.exists():
        raise FileError(path, "no such file or folder")
    split = named_split(path)
    if path.is_file():
        return _in_folder(path.parent) if _is_index(path) else {split: partial(coco.read, path)}
    if not split:
        return _in_folder(path)
    roots = (root for root in path.resolve().parents[:2] if _is_indexed(root) or (root / f"{path.name}.json").exists())
    readers = _in_folder(next(roots, path))
    return {split: readers.get(split) or readers.get(UNSPLIT, list)}


def _is_index(path: Path) -> bool:
    return path.name in (*yolo.CLASS_FILES, "files.csv", "boxes.csv")


def _is_indexed(folder: Path) -> bool:
    return (folder / "files.csv").exists() or yolo.class_file(folder) is not None


def _in_folder(root: Path) -> Readers:
    if (root / "files.csv").exists():
        return {split: partial(fits_csv.read, root, split) for split in SPLITS}
    if yolo.class_file(root):
        return {split: partial(yolo.read, root, pictures) for split, pictures in yolo.find_splits(root).items()}
    if any(root.glob("Annotations/*.xml")):
        return {split: partial(_read_each, files) for split, files in voc.find_splits(root).items()}
    folders = [folder for folder in sorted(root.iterdir()) if folder.is_dir() and split_called(folder.name)]
    candidates = (
        path for folder in (root, root / "annotations", *folders) for path in sorted(folder.glob("[!.]*.json"))
    )
    readers: Readers = {}
    for path in filter(coco.is_coco, candidates):
        if readers.setdefault(named_split(path), reader := partial(coco.read, path)) is not reader:
            raise FileError(root, f"{path.name} is not its only COCO file for that split; give the file itself")
    return readers or {split_called(f.name): partial(_read_each, sorted(f.glob("[!.]*"))) for f in folders or [root]}


def _read_each(files: list[Path]) -> list[Entry]:
    readers = {".json": labelme.read, ".xml": voc.read}
    return [readers[path.suffix.lower()](path) for path in files if path.suffix.lower() in readers]
