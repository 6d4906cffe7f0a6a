"""Labelme: a JSON file beside each picture. A shape with the flag `unsure` is a doubtful region."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from burstwatch.core.errors import FileError
from burstwatch.datasets.labels import Entry, Label, picture_entry
from burstwatch.io.documents import read_json, write_text


class Shape(BaseModel):
    label: str
    points: list[tuple[float, float]] = Field(min_length=1)
    shape_type: str = "polygon"
    flags: dict[str, bool] | None = None


class Drawing(BaseModel):
    shapes: list[Shape]
    imagePath: str
    imageWidth: int = 0
    imageHeight: int = 0


def read(path: Path) -> Entry:
    """A rectangle's corners come in the order they were drawn. A polygon becomes the box round it."""
    drawing, labels = read_json(path, Drawing), {}
    for number, shape in enumerate(drawing.shapes):
        if shape.shape_type not in ("rectangle", "polygon"):
            raise FileError(path, f"shapes.{number}: a {shape.shape_type} is not a box")
        xs, ys = zip(*shape.points, strict=True)
        sure = not (shape.flags or {}).get("unsure")
        labels[f"shapes.{number}"] = Label(shape.label, min(xs), min(ys), max(xs), max(ys), sure)
    picture = path.parent / drawing.imagePath.replace("\\", "/")
    return picture_entry(picture, path, labels, (drawing.imageWidth, drawing.imageHeight))


def write(entries: Sequence[Entry], folder: Path, split: str) -> None:
    for entry in entries:
        assert entry.size
        shapes = [
            {"label": kind, "points": [[x0, y0], [x1, y1]], "shape_type": "rectangle", "flags": {"unsure": not sure}}
            for kind, x0, y0, x1, y1, sure in entry.labels
        ]
        picture = {
            "imagePath": entry.path.name,
            "imageData": None,
            "imageWidth": entry.size[0],
            "imageHeight": entry.size[1],
        }
        drawing = {"version": "5.0.0", "flags": {}, "shapes": shapes} | picture
        write_text(entry.path.with_suffix(".json"), json.dumps(drawing, indent=1))
