"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", readable=False, help="CALLISTO FITS files, or folders of them.")
]
WorkerCount = Annotated[int | None, typer.Option("--workers", min=1, help="Processes.", show_default="one per core")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
ModelNames = Annotated[
    list[str] | None,
    typer.Option("--model", help="scout, or a model or ensemble file. Several are fused.", show_default="scout"),
]
MinScore = Annotated[float | None, typer.Option(min=0, max=1, help="The least score.", show_default="the model's")]
DatasetPath = Annotated[
    Path, typer.Argument(help="A COCO file, or a folder of COCO, YOLO, Labelme, VOC or FITS labels.")
]
NewFolder = Annotated[Path, typer.Option("--output", "-o", help="A new or empty folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Iou = Annotated[float, typer.Option(min=0.01, max=1, help="The overlap that makes a hit, for F1.")]
