from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import exit_for, progress
from burstwatch.cli.options import Paths, WorkerCount
from burstwatch.detection.loading import SCOUT
from burstwatch.pipeline.batch import Batch


def plot(
    paths: Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder; or a .png, .pdf or .svg file, for one receiver.")
    ] = Path(),
    bursts: Annotated[bool, typer.Option("--bursts", help="Also detect bursts, and box them.")] = False,
    workers: WorkerCount = None,
) -> None:
    """Plot the joined, cleaned spectrogram of each receiver."""
    one_file = bool(output.suffix) and not output.is_dir()
    with Batch(paths, workers) as batch:
        if bursts:
            batch.detect((SCOUT,))
        pages = batch.single_page() if one_file else batch.pages(all_data=True)
        with progress("Plotting", len(pages)) as advance:
            written = batch.plot(
                ((page, output if one_file else output / f"{page.name}.png") for page in pages), advance
            )
    for path in written:
        print(path)
    exit_for(batch.problems, batch.usable_files)
