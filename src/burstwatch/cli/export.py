from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli import options
from burstwatch.cli.console import open_catalog
from burstwatch.core.errors import FileError
from burstwatch.core.events import MIN_EVENT_SCORE


def export(
    path: options.CatalogPath,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", dir_okay=False, help="A table as for `detect`, or .txt for a monthly list."),
    ],
    events: Annotated[bool, typer.Option("--events", help="Network events, not each receiver's bursts.")] = False,
    start: options.Start = None,
    end: options.End = None,
    kinds: options.Types = None,
    station: Annotated[str | None, typer.Option(help="Only what this station saw.")] = None,
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least score.", show_default="0.5 for events")
    ] = None,
) -> None:
    """Write a catalog's bursts or events as a table or a monthly list."""
    from burstwatch.catalog.bursts import recorded_days
    from burstwatch.catalog.events import Selection
    from burstwatch.catalog.exports import LIST_SUFFIX, export_bursts, export_events
    from burstwatch.catalog.records import station_called

    if output.resolve() == path.resolve():
        raise FileError(output, "this is the catalog itself")
    events |= output.suffix.lower() == LIST_SUFFIX
    least = MIN_EVENT_SCORE * events if min_score is None else min_score
    with open_catalog(path) as catalog:
        name = station and station_called(catalog, station)
        selection = Selection(*options.time_span(start, end), options.burst_types(kinds), name, least)
        if not recorded_days(catalog, selection.start, selection.end):
            raise FileError(path, "nothing was scanned" + " in that time" * bool(start or end))
        (export_events if events else export_bursts)(catalog, selection, output)
