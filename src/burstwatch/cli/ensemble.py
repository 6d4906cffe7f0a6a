from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from burstwatch.cli import training_options as shared
from burstwatch.cli.console import print_table, progress, say
from burstwatch.cli.options import DatasetPath, Iou, Seed
from burstwatch.core.errors import extra
from burstwatch.detection.fusion import Method
from burstwatch.detection.loading import model_paths
from burstwatch.io.atomic import check_writable

if TYPE_CHECKING:
    from burstwatch.datasets.labels import Entry

app = typer.Typer(no_args_is_help=True, help="Fuse several models into one.")


class Choice(StrEnum):
    BEST = "best"
    HARD = "hard"
    SOFT = "soft"
    WBF = "wbf"


MethodChoice = Annotated[Choice, typer.Option(help="Hard or soft voting, weighted box fusion, or the best of them.")]


@app.command()
def combine(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="ONNX files, or scout.")],
    tune: Annotated[Path, typer.Option(help="Training data. Its days that no member trained on set the thresholds.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The ensemble, a .zip file.")],
    method: MethodChoice = Choice.WBF,
    iou: Iou = 0.5,
) -> None:
    """Tune an ensemble of trained models, and save it for `--model`."""
    from burstwatch.datasets.storage import read_dataset

    check_writable(output.parent)
    _combine(model_paths(models), read_dataset(tune, "train"), method, iou, output)


@app.command()
def train(
    dataset: DatasetPath,
    output: shared.RunFolder,
    model: shared.Architecture = "yolov5",
    members: Annotated[int, typer.Option(min=2, help="Models, each on its own shuffle.")] = 10,
    method: MethodChoice = Choice.WBF,
    iou: Iou = 0.2,
    changes: shared.Changes = None,
    steps: shared.Steps = None,
    minutes: shared.Minutes = None,
    seed: Seed = 0,
    device: shared.DeviceKind = shared.Device.AUTO,
    workers: shared.SampleWorkers = None,
) -> None:
    """Train the ensemble of Tassan-Din et al. over shuffled splits, and tune it. Budgets are for each member."""
    with extra("train"):
        from burstwatch.training.members import train_members
        from burstwatch.training.plan import Plan

    check_writable(output)
    plan = Plan(model.lower(), (str(dataset.resolve()),), steps, minutes, seed, shared.parse_changes(changes))
    with shared.training_progress(members) as report:
        models, tuning = train_members(plan, members, output, shared.hardware(device, workers), report)
    _combine(models, tuning, method, iou, output / "ensemble.zip")


def _combine(models: Sequence[Path], entries: "Sequence[Entry]", choice: Choice, iou: float, path: Path) -> None:
    from burstwatch.evaluation.combine import combine
    from burstwatch.evaluation.tuning import CLUSTER_IOUS, MEMBER_SCORES

    methods = [method for method in get_args(Method) if choice in (method, Choice.BEST)]
    with progress("Tuning", len(methods) * len(MEMBER_SCORES) * len(CLUSTER_IOUS)) as advance:
        results = combine(models, entries, methods, iou, path, advance)
    rows = ([fusion.method, fusion.member_score, fusion.cluster_iou, fusion.min_score, f1] for fusion, f1 in results)
    print_table([["method", "member score", "cluster IoU", "least score", "F1 on the tuning days"], *rows])
    say(f"Saved the first as {path}")
