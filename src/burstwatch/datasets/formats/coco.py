"""COCO: one JSON file. A crowd annotation is a doubtful region."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from burstwatch.core.errors import FileError
from burstwatch.datasets.labels import LABEL_TYPES, Entry, Label, picture_entry
from burstwatch.io.documents import read_json, read_text, write_text


class CocoImage(BaseModel):
    id: int
    file_name: str
    width: int = 0
    height: int = 0


class CocoCategory(BaseModel):
    id: int
    name: str


class CocoAnnotation(BaseModel):
    image_id: int
    category_id: int
    bbox: tuple[float, float, float, float]
    iscrowd: bool = False


class Coco(BaseModel):
    images: list[CocoImage]
    categories: list[CocoCategory]
    annotations: list[CocoAnnotation]


def read_boxes(path: Path) -> list[tuple[CocoImage, dict[str, Label]]]:
    """Each image with its labels as written, without looking at the pictures."""
    coco = read_json(path, Coco)
    types, images = {c.id: c.name for c in coco.categories}, {image.id: image for image in coco.images}
    if len(images) < len(coco.images):
        raise FileError(path, "two images have the same id")
    labels = defaultdict[int, dict[str, Label]](dict)
    for number, note in enumerate(coco.annotations):
        if note.image_id not in images or note.category_id not in types:
            what = f"category {note.category_id}" if note.image_id in images else f"image {note.image_id}"
            raise FileError(path, f"annotations.{number}: {what} is not defined")
        x, y, width, height = note.bbox
        label = Label(types[note.category_id], x, y, x + width, y + height, not note.iscrowd)
        labels[note.image_id][f"annotations.{number}"] = label
    return [(image, labels[image.id]) for image in coco.images]


def is_coco(path: Path) -> bool:
    return '"annotations"' in read_text(path)


def read(path: Path) -> list[Entry]:
    """Picture names are relative to the file or, from an `annotations` folder, to a folder of pictures beside that."""
    images = [
        (image.file_name.replace("\\", "/"), (image.width, image.height), labels) for image, labels in read_boxes(path)
    ]
    folders = [path.parent, path.parent / "images"]
    if path.parent.name == "annotations":
        root, split = path.parent.parent, path.stem.rpartition("_")[2]
        folders += [root / "images" / split, root / split, root / "images", root]
    folder = next((f for f in folders if any((f / name).exists() for name, *_ in images)), path.parent)
    return [picture_entry(folder / name, path, labels, size) for name, size, labels in images]


def write(entries: Sequence[Entry], folder: Path, split: str) -> None:
    images, annotations = [], list[dict[str, object]]()
    for number, entry in enumerate(entries, 1):
        assert entry.size
        name = entry.path.relative_to(folder).as_posix()
        images.append({"id": number, "file_name": name, "width": entry.size[0], "height": entry.size[1]})
        for kind, x0, y0, x1, y1, sure in entry.labels:
            ids = {"id": len(annotations) + 1, "image_id": number, "category_id": LABEL_TYPES.index(kind)}
            box = [round(value, 3) for value in (x0, y0, x1 - x0, y1 - y0)]
            annotations.append(ids | {"bbox": box, "area": round(box[2] * box[3], 3), "iscrowd": int(not sure)})
    categories = [{"id": number, "name": name} for number, name in enumerate(LABEL_TYPES)]
    document = {"info": {}, "images": images, "categories": categories, "annotations": annotations}
    write_text(folder / f"{split}.json", json.dumps(document))
