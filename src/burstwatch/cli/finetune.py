import json
from typing import Annotated

import typer

from burstwatch.cli import training_options as shared
from burstwatch.cli.console import counted, print_table, say
from burstwatch.cli.options import AsJson, DatasetPath, MinScore, Seed
from burstwatch.core.errors import extra
from burstwatch.io.atomic import check_writable


def finetune(
    dataset: DatasetPath,
    output: shared.RunFolder,
    model: Annotated[str, typer.Option(help="The scout to start from.")] = "scout",
    steps: shared.Steps = None,
    seed: Seed = 0,
    min_score: MinScore = None,
    device: shared.DeviceKind = shared.Device.AUTO,
    workers: shared.SampleWorkers = None,
    as_json: AsJson = False,
) -> None:
    """Adapt scout to reviewed data, and compare it before and after on days that it did not train on."""
    with extra("train"):
        from burstwatch.training import finetune as tuning

    check_writable(output)
    with shared.training_progress() as report:
        tuned = tuning.finetune(
            dataset, model, output, steps, seed, min_score, shared.hardware(device, workers), report
        )
    if tuned.familiar_days:
        say(f"warning: the starting model was trained on {tuned.familiar_days} of the days that judge it")
    scores = {"before": tuned.before, "after": tuned.after}
    if as_json:
        print(json.dumps(tuned._asdict() | {name: score._asdict() for name, score in scores.items()}, default=str))
        return
    print(f"On {counted(tuned.files, 'file')} from {counted(tuned.days, 'day')} that it was not tuned on:")
    print_table([["", "found", "missed", "false alarms"], *([name, *score] for name, score in scores.items())])
    print(tuned.model)
