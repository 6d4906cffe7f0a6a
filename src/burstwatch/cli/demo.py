from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import print_bursts, say
from burstwatch.detection.loading import SCOUT
from burstwatch.io.tables import write_table
from burstwatch.pipeline.batch import Batch


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="The folder to write.")] = Path(
        "demo"
    ),
) -> None:
    """Simulate an hour of data, find its bursts and plot them. Works offline."""
    from burstwatch.datasets.simulate.files import write_files
    from burstwatch.datasets.simulate.scenarios import demo_hour

    files = [entry.path for entry in write_files(demo_hour(), output)]
    with Batch(files) as batch:
        bursts = batch.detect((SCOUT,))
        batch.plot((page, output / "bursts.png") for page in batch.single_page())
    write_table(bursts, output / "bursts.csv")
    print_bursts(bursts, readable=True)
    say(f"{len(files)} simulated files, bursts.csv and the plot bursts.png are in {output}")
