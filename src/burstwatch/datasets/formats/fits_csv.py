"""Labelled FITS files: a folder with `files.csv`, `boxes.csv` and one subfolder of files for each split."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, FiniteFloat

from burstwatch.core.clock import iso, to_datetime
from burstwatch.core.errors import FileError
from burstwatch.datasets.formats.split_names import split_called
from burstwatch.datasets.labels import Entry, Label, label_type
from burstwatch.detection.card import FormatVersion
from burstwatch.io.callisto import peek_file
from burstwatch.io.csv_rows import Lower, as_text, read_rows
from burstwatch.io.documents import read_json, write_text


class Stamp(BaseModel):
    """`dataset.json`. A set without it is version 1."""

    format_version: FormatVersion = 1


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
    sure: Annotated[bool, BeforeValidator(lambda cell: cell.removesuffix(".0"))]


def read(folder: Path, split: str) -> list[Entry]:
    if (folder / "dataset.json").exists():
        read_json(folder / "dataset.json", Stamp)
    files: dict[str, FileRow] = {}
    for line, row in read_rows(folder / "files.csv", FileRow):
        if not split_called(row.split):
            raise FileError(folder / "files.csv", f"line {line}: the split {row.split!r} is not train, val or test")
        if files.setdefault(row.file, row) != row:
            raise FileError(
                folder / "files.csv", f"line {line}: {row.file} is listed before, with another split or status"
            )
    boxes = defaultdict[str, dict[int, BoxRow]](dict)
    for line, box in read_rows(folder / "boxes.csv", BoxRow):
        if box.file not in files:
            raise FileError(folder / "boxes.csv", f"line {line}: {box.file} is not in files.csv")
        boxes[box.file][line] = box
    usable = [name for name, row in files.items() if split_called(row.split) == split and row.status != "unusable"]
    for name in usable:
        if (files[name].status == "quiet") == bool(boxes[name]):
            has = "a box" if boxes[name] else "no box"
            raise FileError(folder / "boxes.csv", f"{name} has {has}, but its status is {files[name].status}")
    return [_entry(folder / files[name].split / name, boxes[name], folder / "boxes.csv") for name in usable]


def write(splits: Mapping[str, Sequence[Entry]], folder: Path) -> None:
    """The label files, for FITS files that are already in their splits' folders."""
    file_rows: list[Iterable[object]] = [[*FileRow.model_fields, "station", "start", "duration_s"]]
    box_rows: list[Iterable[object]] = [BoxRow.model_fields]
    for split, entries in splits.items():
        for entry in entries:
            info, status = peek_file(entry.path), "burst" if entry.bursts else "doubtful" if entry.labels else "quiet"
            when = iso(to_datetime(info.start)), round(info.end - info.start, 3)
            file_rows.append([entry.path.name, split, status, as_text(entry.station), *when])
            for kind, x0, y0, x1, y1, sure in entry.labels:
                box_rows.append([entry.path.name, kind, *(round(value, 3) for value in (x0, x1, y0, y1)), int(sure)])
    for name, rows in ("files.csv", file_rows), ("boxes.csv", box_rows):
        csv.writer(text := io.StringIO()).writerows(rows)
        write_text(folder / name, text.getvalue())
    write_text(folder / "dataset.json", Stamp().model_dump_json() + "\n")


def _entry(path: Path, boxes: dict[int, BoxRow], source: Path) -> Entry:
    info = peek_file(path)
    for line, box in boxes.items():
        if box.end_s <= box.start_s or not 0 < box.freq_low_mhz <= box.freq_high_mhz:
            raise FileError(source, f"line {line}: the box is empty or inverted")
        if box.end_s <= 0 or box.start_s >= info.end - info.start:
            raise FileError(source, f"line {line}: the box lies outside {path.name}")
    labels = (Label(b.type, b.start_s, b.freq_low_mhz, b.end_s, b.freq_high_mhz, b.sure) for b in boxes.values())
    return Entry(path, tuple(labels), None, info.receiver.station, info.start, info.end - info.start)
