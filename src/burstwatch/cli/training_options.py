"""What the commands that train share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burstwatch.cli.console import progress
from burstwatch.core.errors import BurstwatchError
from burstwatch.pipeline.workers import available_cores

if TYPE_CHECKING:
    from burstwatch.training.loop import Status
    from burstwatch.training.plan import Hardware


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


RunFolder = Annotated[
    Path, typer.Option("--output", "-o", file_okay=False, help="A folder. A run found there is resumed.")
]
Architecture = Annotated[str, typer.Option("--model", help="scout, tood, detr4sbrs or yolov5.")]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Change a setting, or give preset=NAME. `models --settings` lists them."
    ),
]
Steps = Annotated[int | None, typer.Option(min=1, help="Batches to train on.", show_default="the recipe's")]
Minutes = Annotated[float | None, typer.Option(min=0.001, help="Fit the whole schedule into this time.")]
DeviceKind = Annotated[Device, typer.Option("--device", help="auto takes a GPU if there is one.")]
SampleWorkers = Annotated[
    int | None, typer.Option("--workers", min=0, help="Processes that compose samples.", show_default="half the cores")
]


def parse_changes(changes: list[str] | None) -> dict[str, str]:
    if wrong := [change for change in changes or () if "=" not in change]:
        raise BurstwatchError(f"--set takes NAME=VALUE, not {wrong[0]!r}")
    pairs = (change.split("=", 1) for change in changes or ())
    return {name.strip().lower().replace("-", "_"): value.strip() for name, value in pairs}


def hardware(device: Device, workers: int | None, devices: int = 1) -> "Hardware":
    from burstwatch.training.plan import Hardware

    return Hardware(device.value, devices, available_cores() // (2 * devices) if workers is None else workers)


@contextmanager
def training_progress(runs: int = 1) -> Iterator[Callable[["Status"], None]]:
    with progress("Training, percent", 100 * runs) as advance:
        shown = 0.0

        def report(status: "Status") -> None:
            nonlocal shown
            gained = status.progress - shown if status.progress >= shown else status.progress  # or a new run began
            advance(100 * gained, f"step {status.step}, loss {sum(status.losses.values()):.3f}")
            shown = status.progress

        yield report
