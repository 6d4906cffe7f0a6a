import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.analysis.corona import DensityModel
from burstwatch.cli.console import exit_for, print_table, say
from burstwatch.cli.options import AsJson, MinScore, ModelNames, Paths, WorkerCount
from burstwatch.detection.loading import model_paths
from burstwatch.io.atomic import check_writable
from burstwatch.io.tables import write_table, writer_for
from burstwatch.pipeline.batch import Batch


class LaneName(StrEnum):
    FUNDAMENTAL, HARMONIC = "fundamental", "harmonic"


class Density(StrEnum):
    NEWKIRK, SAITO, LEBLANC = "newkirk", "saito", "leblanc"


def shock(
    paths: Paths,
    lane: Annotated[
        LaneName | None,
        typer.Option(case_sensitive=False, help="Which a lane without a partner is.", show_default="a guess"),
    ] = None,
    density: Annotated[Density, typer.Option(case_sensitive=False, help="The corona's model.")] = Density.NEWKIRK,
    fold: Annotated[
        float | None,
        typer.Option(min=0.1, max=100, help="Multiplies its density.", show_default="2 for Newkirk, else 1"),
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="One result for each receiver, not for each event.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="DIR", file_okay=False, help="Plot each fit here.")] = None,
    points: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the lanes' points as a table.")] = None,
    as_json: AsJson = False,
    model: ModelNames = None,
    min_score: MinScore = None,
    workers: WorkerCount = None,
) -> None:
    """Trace the lanes of Type II bursts, and give the height and speed of their shocks."""
    from burstwatch.analysis.shock.fit import DEFAULT_CORONA, LanePoints
    from burstwatch.pipeline.shock import by_event, representative

    if points:
        writer_for(points)
    for folder in filter(None, [plot, points and points.parent]):
        check_writable(folder)
    corona = DensityModel(density.value, fold or (DEFAULT_CORONA.fold if density == DEFAULT_CORONA.name else 1))
    with Batch(paths, workers) as batch:
        batch.detect(model_paths(model), min_score)
        shocks = batch.shocks(corona, lane.value if lane else None)
        groups = [[one] for one in shocks] if each else by_event(shocks)
        chosen = list(map(representative, groups))
        if plot:
            batch.plot_shocks(chosen, plot)
    if not batch.usable_files:
        exit_for(batch.problems, 0)
    if points:
        write_table(LanePoints(point for s in chosen if s.fit for point in s.fit.points(*s.burst[:2])), points)
    if as_json:
        items = [
            one.summary() | {"all_receivers": [s.summary() for s in group]}
            for one, group in zip(chosen, groups, strict=True)
        ]
        print(json.dumps(items, indent=1))
    elif chosen:
        rows = [[f"{s.burst.start:%F %T}", f"{s.burst.station} {s.burst.receiver}", s.caption] for s in chosen]
        print_table([["start (UTC)", "receiver", "shock"], *rows])
    if not chosen:
        say("no Type II burst was found")
    exit_for(batch.problems, batch.usable_files)
