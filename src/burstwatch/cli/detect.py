import sys
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import counted, exit_for, print_bursts, progress, say
from burstwatch.cli.options import MinScore, ModelNames, Paths, WorkerCount
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.io.atomic import check_writable
from burstwatch.io.tables import write_table, writer_for
from burstwatch.pipeline.batch import Batch


def detect(
    paths: Paths,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="A .csv, .json, .ecsv, .vot or .parquet file."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Plot the bursts into this folder.")
    ] = None,
    model: ModelNames = None,
    min_score: MinScore = None,
    workers: WorkerCount = None,
) -> None:
    """Find and type the bursts in files or folders."""
    if output:
        writer_for(output)
        check_writable(output.parent)
    if plot:
        check_writable(plot)
    models = model_paths(model)
    load_detector(models)  # a faulty model fails before any file is read
    with Batch(paths, workers) as batch:
        with progress("Detecting", len(batch.files)) as advance:
            bursts = batch.detect(models, min_score, advance)
        if batch.usable_files:
            if output:
                write_table(bursts, output)
            else:
                print_bursts(bursts, readable=sys.stdout.isatty())
            say(f"{counted(len(bursts), 'burst')} in {counted(batch.usable_files, 'file')}")
        if plot and bursts:
            pages = batch.pages()
            with progress("Plotting", len(pages)) as advance:
                written = batch.plot(((page, plot / f"{page.name}.png") for page in pages), advance)
            say(f"{counted(len(written), 'plot')} in {plot}")
    exit_for(batch.problems, batch.usable_files)
