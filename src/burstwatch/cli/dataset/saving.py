"""How the `dataset` commands write their result."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burstwatch.cli.console import counted, progress, say, ticking
from burstwatch.detection.views.picture import PictureView

if TYPE_CHECKING:
    from burstwatch.datasets.labels import Entry


class Format(StrEnum):
    COCO = "coco"
    YOLO = "yolo"
    LABELME = "labelme"
    VOC = "voc"
    FITS = "fits"


FormatChoice = Annotated[Format, typer.Option("--format", case_sensitive=False, help="The label format to write.")]


def read_whole(dataset: Path) -> "dict[str, list[Entry]]":
    """Every split, for copying."""
    from burstwatch.datasets.storage import listed_pictures, read_splits

    splits = read_splits(dataset)
    if quiet := sum(len(listed_pictures(dataset, name, quiet=True)) for name in splits):
        say(f"warning: the {quiet} quiet pictures that only labels.csv lists are not copied")
    return splits


def save(
    splits: "Mapping[str, Sequence[Entry]]", folder: Path, form: Format, views: Sequence[PictureView] = ()
) -> None:
    """With `views`, the entries are drawn in each."""
    from burstwatch.datasets.render import render_files
    from burstwatch.datasets.storage import write_dataset

    with progress("Writing", sum(map(len, splits.values()))) as advance:
        paced = {name: ticking(entries, advance) for name, entries in splits.items()}
        drawn = {name: render_files(entries, views) if views else entries for name, entries in paced.items()}
        written = write_dataset(drawn, folder, form.value)
    for name, entries in written.items():
        say(f"{name}: {counted(len(entries), 'file')}, {counted(sum(len(entry.labels) for entry in entries), 'label')}")
        if (
            views
            and (hidden := len(views) * sum(len(e.labels) for e in splits[name]) - sum(len(e.labels) for e in entries))
            > 0
        ):
            say(f"warning: {counted(hidden, 'label')} left out, being outside the band that this style shows")
        if form == Format.YOLO and (lost := sum(len(entry.labels) - len(entry.bursts) for entry in entries)):
            say(f"warning: {lost} of these are doubtful regions, which the YOLO format cannot hold")
