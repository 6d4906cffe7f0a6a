"""Labelled pictures of whole 15-minute files, in a COCO file."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import BaseModel, BeforeValidator, FiniteFloat, ValidationError

from burstwatch.core.errors import FileError
from burstwatch.datasets.fits_set import Lower, label_type
from burstwatch.datasets.scene import Mark, Scene
from burstwatch.io.callisto import ARCHIVE_NAME
from burstwatch.io.csv_rows import describe, read_rows

PICTURE_SECONDS = 900
# Above this median grey the background lies mid-way up a colour map, and bursts may look darker than it.
PALE = 100


class CocoImage(BaseModel):
    id: int
    file_name: str


class CocoCategory(BaseModel):
    id: int
    name: Annotated[str, BeforeValidator(label_type)]


class CocoAnnotation(BaseModel):
    image_id: int
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class Coco(BaseModel):
    images: list[CocoImage]
    categories: list[CocoCategory]
    annotations: list[CocoAnnotation]


class ClassRow(BaseModel):
    file: str
    split: Annotated[str, Lower]
    label: Annotated[str, Lower]


def load_picture_set(path: Path) -> list[Scene]:
    """The pictures of `SPLIT.json`, and the quiet ones that a `labels.csv` beside it lists for that split."""
    labelled = _read_coco(path)
    if (classes := path.with_name("labels.csv")).exists():
        quiet = (row.file for _, row in read_rows(classes, ClassRow) if (row.split, row.label) == (path.stem, "quiet"))
        labelled = {name: [] for name in quiet} | labelled
    scenes = [_scene(path, name, marks) for name, marks in labelled.items()]
    return [scene for scene in scenes if not scene.marks or np.median(scene.values[::4, ::4]) <= PALE]


def _read_coco(path: Path) -> dict[str, list[Mark]]:
    try:
        coco = Coco.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError) as error:
        raise FileError(path, f"cannot be read: {error}") from error
    except ValidationError as error:
        raise FileError(path, f"not a COCO file of bursts: {describe(error)}") from error
    types, names = {c.id: c.name for c in coco.categories}, {image.id: image.file_name for image in coco.images}
    marks = defaultdict(list)
    for number, annotation in enumerate(coco.annotations):
        x, y, width, height = annotation.bbox
        if annotation.image_id not in names or annotation.category_id not in types:
            raise FileError(path, f"annotations.{number}: its image or category is not defined")
        if width <= 0 or height <= 0:
            raise FileError(path, f"annotations.{number}: the box is empty or inverted")
        marks[annotation.image_id].append(Mark(types[annotation.category_id], x, y - 0.5, x + width, y + height - 0.5))
    return {name: marks[number] for number, name in names.items()}


def _scene(coco: Path, name: str, marks: list[Mark]) -> Scene:
    try:
        with Image.open(coco.parent / name) as picture:
            grey = np.asarray(picture.convert("L"))
    except (OSError, Image.DecompressionBombError) as error:
        raise FileError(coco, f"the picture {name} cannot be read: {error}") from error
    height, width = grey.shape
    if any(mark.left >= width or mark.right <= 0 or mark.top >= height or mark.bottom < 0 for mark in marks):
        raise FileError(coco, f"a box lies outside the picture {name}")
    parts = ARCHIVE_NAME.match(Path(name).name)
    station, day = parts.group("station", "day") if parts else (name, name)
    return Scene(grey, None, marks, station, day, PICTURE_SECONDS / width)
