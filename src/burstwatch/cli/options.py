"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", readable=False, help="CALLISTO FITS files, or folders of them.")
]
WorkerCount = Annotated[int | None, typer.Option("--workers", min=1, help="Processes.", show_default="one per core")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
