import json
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli import training_options as shared
from burstwatch.cli.console import print_table
from burstwatch.cli.options import AsJson, DatasetPath, Seed
from burstwatch.core.errors import extra
from burstwatch.io.atomic import check_writable


def study(
    name: Annotated[str, typer.Argument(metavar="STUDY", help="A study file, or the name of a shipped one.")],
    dataset: DatasetPath,
    output: shared.RunFolder,
    test: Annotated[Path | None, typer.Option(help="The set to measure on.", show_default="the dataset's val")] = None,
    shuffles: Annotated[int | None, typer.Option(min=1, help="Repeats.", show_default="the study's")] = None,
    changes: shared.Changes = None,
    steps: shared.Steps = None,
    minutes: shared.Minutes = None,
    seed: Seed = 0,
    device: shared.DeviceKind = shared.Device.AUTO,
    workers: shared.SampleWorkers = None,
    as_json: AsJson = False,
) -> None:
    """Train a grid of settings over repeated shuffles, and compare them."""
    with extra("train"):
        from burstwatch.training.plan import Plan
        from burstwatch.training.study import Study

    design = Study.load(name)
    design.shuffles = shuffles or design.shuffles
    plan = Plan(design.model, (str(dataset.resolve()),), steps, minutes, seed, shared.parse_changes(changes))
    check_writable(output)
    with shared.training_progress(design.shuffles * len(design.expand(plan.settings))) as report:
        summary = design.run(plan, test or dataset, output, shared.hardware(device, workers), report)
    if as_json:
        print(json.dumps(summary))
        return
    variants = ([row["name"], row["mean"], row["deviation"]] for row in summary["variants"])
    print_table([["variant", f"mean {design.metric}", "deviation"], *variants])
    print()
    print_table([["from", "to", "t", "p"], *(list(pair.values()) for pair in summary["pairs"])])
