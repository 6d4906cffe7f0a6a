"""Arguments that several commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.core.boxes import BURST_TYPES
from burstwatch.core.clock import parse_period
from burstwatch.core.errors import BurstwatchError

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
CatalogPath = Annotated[Path, typer.Option("--catalog", metavar="FILE", dir_okay=False, help="The SQLite catalog.")]
Start = Annotated[
    str | None, typer.Option("--from", metavar="TIME", help="UTC: 2024-05, 2024-05-14 or 2024-05-14T12:30.")
]
End = Annotated[str | None, typer.Option("--to", metavar="TIME", help="A month or a day counts whole.")]
StationPatterns = Annotated[
    list[str] | None, typer.Option("--station", metavar="GLOB", help="Only these stations, in any case. May repeat.")
]
Types = Annotated[list[str] | None, typer.Option("--type", help="Only this type; III takes in IIIs. May repeat.")]
ArchiveUrl = Annotated[
    str | None,
    typer.Option(
        "--archive",
        metavar="URL",
        envvar="BURSTWATCH_ARCHIVE",
        help="The folder that holds the years.",
        show_default="FHNW's",
    ),
]
Cache = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", file_okay=False, help="Keeps the downloads.", show_default="`downloads` beside the catalog"
    ),
]


def time_span(start: str | None, end: str | None) -> tuple[float, float]:
    first, last = parse_period(start)[0] if start else -math.inf, parse_period(end)[1] if end else math.inf
    if last <= first:
        raise BurstwatchError(f"--to {end} is not after --from {start}")
    return first, last


def burst_types(names: list[str] | None) -> list[str]:
    """Each name may be a list with commas, in any letter case. A group of Type III is of Type III."""
    known = {kind.lower(): kind for kind in BURST_TYPES}
    wanted = [part.strip() for name in names or () for part in name.split(",")]
    if unknown := [name for name in wanted if name.lower() not in known]:
        raise BurstwatchError(f"unknown type {unknown[0]!r}; the types are {', '.join(BURST_TYPES)}")
    kinds = [known[name.lower()] for name in wanted]
    return kinds + ["IIIs"] * ("III" in kinds)


def default_cache(catalog: Path) -> Path:
    return catalog.resolve().with_name("downloads")
