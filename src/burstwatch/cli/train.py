from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli import training_options as shared
from burstwatch.cli.options import Seed
from burstwatch.core.errors import extra
from burstwatch.io.atomic import check_writable


def train(
    output: shared.RunFolder,
    datasets: Annotated[
        list[Path] | None, typer.Argument(help="Labelled pictures or FITS files. Scout adds simulation to them.")
    ] = None,
    model: shared.Architecture = "scout",
    changes: shared.Changes = None,
    steps: shared.Steps = None,
    minutes: shared.Minutes = None,
    seed: Seed = 0,
    device: shared.DeviceKind = shared.Device.AUTO,
    devices: Annotated[int, typer.Option(min=1, help="GPUs, or CPU processes, to train on together.")] = 1,
    workers: shared.SampleWorkers = None,
) -> None:
    """Train a model, and export it as ONNX for `detect --model`."""
    with extra("train"):
        from burstwatch.training.loop import train
        from burstwatch.training.plan import Plan

    check_writable(output)
    paths = tuple(str(path.resolve()) for path in datasets or ())
    plan = Plan(model.lower(), paths, steps, minutes, seed, shared.parse_changes(changes))
    with shared.training_progress() as report:
        if path := train(plan, output, shared.hardware(device, workers, devices), report):
            print(path)
