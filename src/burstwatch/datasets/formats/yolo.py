"""YOLO: `images/` and `labels/` with a text file for each picture, and class names in `data.yaml` or `classes.txt`.

It cannot hold doubtful regions, so they are left out on writing.
"""

from collections.abc import Sequence
from pathlib import Path

import yaml

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.core.errors import FileError
from burstwatch.datasets.labels import Entry, Label, picture_entry, picture_size
from burstwatch.io.documents import read_text, write_text

CLASS_FILES = "data.yaml", "dataset.yaml", "classes.txt"
PICTURES = ".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff"


def read(folder: Path, split: str) -> list[Entry]:
    """Takes `images/SPLIT`, `SPLIT/images`, or a set without splits. A picture with no text file is quiet."""
    layouts = [
        (folder / "images" / split, folder / "labels" / split),
        (folder / split / "images", folder / split / "labels"),
    ]
    layouts.append((folder / "images", folder / "labels"))
    images, texts = next((layout for layout in layouts if layout[0].is_dir()), (folder, folder))
    pictures = {path.stem: path for path in sorted(images.iterdir()) if path.suffix.lower() in PICTURES}
    sources = {path.stem: path for path in texts.glob("*.[tT][xX][tT]") if path.name not in CLASS_FILES}
    if pictures and (orphans := sorted(sources.keys() - pictures.keys())):
        raise FileError(sources[orphans[0]], f"its picture is missing from {images}")
    names = _class_names(folder)
    return [_entry(picture, sources.get(stem), names) for stem, picture in pictures.items()]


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


def _class_names(folder: Path) -> dict[str, str]:
    path = next(folder / name for name in CLASS_FILES if (folder / name).exists())
    try:
        names = (
            read_text(path).strip().splitlines() if path.suffix == ".txt" else yaml.safe_load(read_text(path))["names"]
        )
        return {str(key): str(name) for key, name in (names.items() if isinstance(names, dict) else enumerate(names))}
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise FileError(path, "not YAML with a list of class names") from error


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
