"""Labelled FITS files: a folder with `files.csv`, `boxes.csv` and one subfolder of files for each split."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, FiniteFloat, model_validator

from burstwatch.core.boxes import BURST_TYPES, Box
from burstwatch.core.clock import iso, to_datetime
from burstwatch.core.errors import FileError
from burstwatch.core.spectrogram import Receiver, Source
from burstwatch.datasets.scene import Mark, Scene
from burstwatch.detection.strip import Strip, join_strips, to_strips
from burstwatch.io.atomic import atomic_path
from burstwatch.io.callisto import read_file
from burstwatch.io.csv_rows import read_rows

FORMAT_VERSION = 1
LABEL_TYPES = (*BURST_TYPES, "other")


def label_type(name: str) -> str:
    """The type's own spelling, from any letter case."""
    known = {kind.lower(): kind for kind in LABEL_TYPES}
    if name.lower() not in known:
        raise ValueError(f"unknown type {name!r}; the types are {', '.join(LABEL_TYPES)}")
    return known[name.lower()]


Lower = BeforeValidator(str.lower)


class FileRow(BaseModel):
    file: str
    split: Annotated[str, Lower]
    status: Annotated[Literal["burst", "quiet", "doubtful", "unusable"], Lower]


class BoxRow(BaseModel):
    file: str
    type: Annotated[str, BeforeValidator(label_type)]
    start_s: FiniteFloat
    end_s: FiniteFloat
    freq_low_mhz: FiniteFloat
    freq_high_mhz: FiniteFloat
    sure: bool

    @model_validator(mode="after")
    def _upright(self) -> Self:
        if self.end_s <= self.start_s or self.freq_high_mhz < self.freq_low_mhz:
            raise ValueError("the box is inverted")
        return self


def read_labels(folder: Path, split: str) -> dict[Path, list[BoxRow]]:
    """The usable files of one split, each with its boxes."""
    _check_version(folder / "dataset.json")
    files = {row.file: row for _, row in read_rows(folder / "files.csv", FileRow)}
    boxes = defaultdict(list)
    for line, box in read_rows(folder / "boxes.csv", BoxRow):
        if box.file not in files:
            raise FileError(folder / "boxes.csv", f"line {line}: {box.file} is not in files.csv")
        boxes[box.file].append(box)
    usable = (name for name, row in files.items() if row.split == split and row.status != "unusable")
    return {folder / split / name: boxes[name] for name in usable}


def load_fits_set(folder: Path, split: str) -> list[Scene]:
    """Neighbouring files of a receiver become one scene."""
    strips: dict[Receiver, list[Strip]] = defaultdict(list)
    boxes: dict[Source, list[BoxRow]] = {}
    for path, rows in read_labels(folder, split).items():
        spectrogram = read_file(path)
        strips[spectrogram.receiver] += to_strips(spectrogram)
        source = spectrogram.sources[0]
        boxes[source] = rows
        low, high = spectrogram.frequencies[[-1, 0]]
        for row in rows:
            in_band = row.freq_low_mhz <= high + 1 and row.freq_high_mhz >= low - 1
            if not (in_band and row.end_s > 0 and row.start_s < source.end - source.start):
                raise FileError(folder / "boxes.csv", f"the box at {row.start_s:g} s lies outside {path.name}")
    return [_scene(strip, boxes) for parts in strips.values() for strip in join_strips(parts)]


def write_labels(folder: Path, split: str, station: str, files: Iterable[tuple[Source, list[Box]]]) -> None:
    """Writes the label files for FITS files in `folder / split`. Each box is cut to its file."""
    file_rows: list[Iterable[object]] = [[*FileRow.model_fields, "station", "start", "duration_s"]]
    box_rows: list[Iterable[object]] = [BoxRow.model_fields]
    for (name, start, end), boxes in files:
        status = "burst" if any(box.sure for box in boxes) else "doubtful" if boxes else "quiet"
        file_rows.append([name, split, status, station, iso(to_datetime(start)), end - start])
        for box in boxes:
            numbers = max(box.start, start) - start, min(box.end, end) - start, box.low, box.high
            box_rows.append([name, box.type, *(round(number, 2) for number in numbers), int(box.sure)])
    for name, rows in ("files.csv", file_rows), ("boxes.csv", box_rows):
        with atomic_path(folder / name) as path, path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    with atomic_path(folder / "dataset.json") as path:
        path.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")


def _check_version(path: Path) -> None:
    """A set without this file is version 1."""
    try:
        version = json.loads(path.read_bytes())["format_version"] if path.exists() else 1
    except (ValueError, KeyError, TypeError) as error:
        raise FileError(path, "not JSON with a format_version") from error
    if version != FORMAT_VERSION:
        raise FileError(path, f"dataset format {version} needs a newer burstwatch")


def _scene(strip: Strip, boxes: dict[Source, list[BoxRow]]) -> Scene:
    used = np.isfinite(strip.db).any(axis=1)
    frequencies, marks = strip.frequencies[used], []
    for source in strip.sources:
        for box in boxes[source]:
            band = [-box.freq_high_mhz, -box.freq_low_mhz]
            top, bottom = np.interp(band, -frequencies, np.arange(len(frequencies))).tolist()
            offset = source.start - strip.start
            marks.append(Mark(box.type, offset + box.start_s, top, offset + box.end_s, bottom, box.sure))
    db = strip.db[used]
    db = np.where(np.isnan(db), np.nanmedian(db[:, ::8], axis=1, keepdims=True), db) if np.isnan(db).any() else db
    return Scene(db, frequencies, marks, strip.receiver.station, f"{to_datetime(strip.start):%Y%m%d}")
