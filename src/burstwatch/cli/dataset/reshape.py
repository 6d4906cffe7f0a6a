from enum import StrEnum
from typing import Annotated

import typer
from pydantic import ValidationError

from burstwatch.cli.dataset.saving import Format, FormatChoice, read_whole, save
from burstwatch.cli.options import DatasetPath, NewFolder, Seed
from burstwatch.core.errors import BurstwatchError, describe
from burstwatch.detection.views.picture import PictureView


class By(StrEnum):
    EVENT = "event"
    DAY = "day"
    STATION = "station"


class Style(StrEnum):
    Z_SCORE = "z-score"
    MEAN_MAX = "mean-max"
    COLOUR = "colour"
    CHANNELS = "channels"


def convert(dataset: DatasetPath, output: NewFolder, form: FormatChoice) -> None:
    """Copy a dataset into another label format."""

    save(read_whole(dataset), output, form)


def split(
    dataset: DatasetPath,
    output: NewFolder,
    by: Annotated[By, typer.Option(help="What stays whole on one side.")] = By.EVENT,
    val: Annotated[float, typer.Option(min=0, max=0.9, help="The share for validation.")] = 0.2,
    test: Annotated[float, typer.Option(min=0, max=0.9, help="The share for testing.")] = 0,
    form: Annotated[Format | None, typer.Option("--format", help="To write.", show_default="coco or fits")] = None,
    seed: Seed = 0,
) -> None:
    """Pool a dataset's entries, and divide them anew into train, val and test."""
    from burstwatch.datasets.splits import split_entries

    if val + test >= 1:
        raise BurstwatchError("--val and --test leave nothing to train on")
    entries = [entry for entries in read_whole(dataset).values() for entry in entries]
    splits = split_entries(entries, {"train": 1 - val - test, "val": val, "test": test}, by.value, seed)
    save(splits, output, form or (Format.COCO if entries[0].size else Format.FITS))


def render(
    dataset: DatasetPath,
    output: NewFolder,
    style: Annotated[list[Style] | None, typer.Option(help="May repeat.", show_default="z-score")] = None,
    size: Annotated[tuple[int, int], typer.Option(metavar="WIDTH HEIGHT", help="Multiples of 32.")] = (640, 640),
    form: FormatChoice = Format.COCO,
) -> None:
    """Draw labelled FITS files as the papers' pictures."""

    try:
        views = [PictureView(style=one.value, width=size[0], height=size[1]) for one in style or [Style.Z_SCORE]]
    except ValidationError as error:
        raise BurstwatchError(f"--size: {describe(error)}") from error
    save(read_whole(dataset), output, form, views)
