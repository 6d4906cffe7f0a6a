"""YOLO: `images/` and `labels/` with a text file for each picture, and class names in `data.yaml` or `classes.txt`.

It cannot hold doubtful regions, so they are left out on writing.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.core.errors import FileError
from burstwatch.datasets.formats.split_names import UNSPLIT, split_called
from burstwatch.datasets.labels import Entry, Label, picture_entry, picture_size
from burstwatch.io.documents import read_lines, read_text, write_text

CLASS_FILES = "data.yaml", "dataset.yaml", "classes.txt", "labels/classes.txt"
PICTURES = ".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff"


def class_file(folder: Path) -> Path | None:
    return next((folder / name for name in CLASS_FILES if (folder / name).exists()), None)


def find_splits(root: Path) -> dict[str, list[Path]]:
    """The folders and list files of each split: as the YAML file names them, or else as the folders are called."""
    named = {split_called(key): places for key, places in _settings(root).items() if split_called(key) and places}
    if named:
        return {
            split: [_place(root, str(p)) for p in (v if isinstance(v, list) else [v])] for split, v in named.items()
        }
    folders = [*root.glob("*/"), *root.glob("images/*/")]
    found = {
        split_called(f.name): [f / "images" if (f / "images").is_dir() else f] for f in folders if split_called(f.name)
    }
    return found or {UNSPLIT: [root / "images" if (root / "images").is_dir() else root]}


def read(root: Path, places: list[Path]) -> list[Entry]:
    """A picture with no text file is quiet, as long as some picture has one."""
    pictures = [picture for place in places for picture in _pictures(root, place)]
    texts = {picture: _text_file(picture) for picture in pictures}
    if pictures and not any(texts.values()):
        raise FileError(places[0], "no picture has a label file, in a labels folder or beside it")
    for folder in {text.parent for text in texts.values() if text} if all(map(Path.is_dir, places)) else ():
        if orphans := {path for path in folder.glob("*.txt") if path.name != "classes.txt"} - set(texts.values()):
            raise FileError(min(orphans), "its picture is missing")
    names = _settings(root)["names"]
    names = {str(key): str(name) for key, name in (names.items() if isinstance(names, dict) else enumerate(names))}
    return [_entry(picture, text, names) for picture, text in texts.items()]


def write(entries: Sequence[Entry], folder: Path, split: str) -> None:
    for entry in entries:
        assert entry.size
        (width, height), lines = entry.size, []
        for kind, x0, y0, x1, y1, _ in entry.bursts:
            shares = (x0 + x1) / 2 / width, (y0 + y1) / 2 / height, (x1 - x0) / width, (y1 - y0) / height
            lines.append(f"{BURST_TYPES.index(kind)} {' '.join(f'{share:.6f}' for share in shares)}\n")
        write_text(folder / "labels" / split / f"{entry.path.stem}.txt", "".join(lines))
    splits = {path.name: f"images/{path.name}" for path in sorted((folder / "images").iterdir())}
    write_text(folder / "data.yaml", yaml.safe_dump(splits | {"names": list(BURST_TYPES)}))


def _settings(root: Path) -> dict[str, Any]:
    path = class_file(root)
    assert path
    try:
        settings = {"names": read_lines(path)} if path.suffix == ".txt" else yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise FileError(path, f"not YAML: {error}") from error
    if not isinstance(settings, dict) or not isinstance(settings.get("names"), list | dict):
        raise FileError(path, "it has no list of class names")
    return {str(key): value for key, value in settings.items()}


def _place(root: Path, written: str) -> Path:
    """A path as written may be from another folder or machine, so the longest end of it that is here counts."""
    parts = Path(written.replace("\\", "/")).parts
    ends = (root.joinpath(*parts[start:]) for start in range(len(parts)))
    return next((path for path in ends if path.exists()), root / written)


def _pictures(root: Path, place: Path) -> list[Path]:
    if place.is_dir():
        return [path for path in sorted(place.rglob("[!.]*")) if path.suffix.lower() in PICTURES]
    return [_place(root, line) for line in read_lines(place)]


def _text_file(picture: Path) -> Path | None:
    beside = picture.with_suffix(".txt")
    mirrors = (
        folder.with_name("labels") / beside.relative_to(folder) for folder in beside.parents if folder.name == "images"
    )
    return next((path for path in (*mirrors, beside) if path.exists()), None)


def _entry(picture: Path, source: Path | None, names: dict[str, str]) -> Entry:
    if source is None:
        return picture_entry(picture, picture, {})
    (width, height), labels = picture_size(picture, source), {}
    for number, line in enumerate(read_text(source).splitlines(), 1):
        if not line.strip():
            continue
        key, *numbers = line.split()
        try:
            x, y, w, h = (float(number.replace(",", ".")) for number in numbers)
        except ValueError:
            raise FileError(source, f"line {number}: expected a class and four numbers, with spaces between") from None
        if key not in names:
            raise FileError(source, f"line {number}: class {key} has no name")
        corners = (x - w / 2) * width, (y - h / 2) * height, (x + w / 2) * width, (y + h / 2) * height
        labels[f"line {number}"] = Label(names[key], *corners)
    return picture_entry(picture, source, labels)
