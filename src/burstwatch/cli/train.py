from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import progress
from burstwatch.cli.options import Seed
from burstwatch.core.errors import BurstwatchError
from burstwatch.io.atomic import check_writable


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", file_okay=False, help="The run's folder. A run found there is resumed.")
    ],
    datasets: Annotated[
        list[Path] | None,
        typer.Argument(help="Folders of labelled FITS files, and COCO files of pictures. Simulation is always added."),
    ] = None,
    model: Annotated[str, typer.Option(help="The architecture.")] = "scout",
    steps: Annotated[int, typer.Option(min=1, help="Batches to train on.")] = 60_000,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="Fit the whole schedule into this time.")] = None,
    seed: Seed = 0,
    device: Annotated[Device, typer.Option(help="auto takes a GPU if there is one.")] = Device.AUTO,
    workers: Annotated[
        int | None, typer.Option(min=0, help="Processes that compose samples.", show_default="half the cores")
    ] = None,
) -> None:
    """Train a model, and export it as ONNX for `detect --model`."""
    try:
        from burstwatch.training.learner import Plan
        from burstwatch.training.loop import Status, train
    except ModuleNotFoundError as error:
        raise BurstwatchError(f'training needs {error.name}: pip install ".[train]" in the checkout') from error
    from burstwatch.pipeline.workers import available_cores

    check_writable(output)
    plan = Plan(model, tuple(str(path.resolve()) for path in datasets or ()), steps, minutes, seed)
    with progress("Training, percent", 100) as advance:
        shown = 0.0

        def report(status: Status) -> None:
            nonlocal shown
            advance(100 * (status.progress - shown), f"step {status.step}, loss {sum(status.losses.values()):.3f}")
            shown = status.progress

        path = train(plan, output, device.value, available_cores() // 2 if workers is None else workers, report)
    print(path)
