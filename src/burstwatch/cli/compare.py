import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burstwatch.cli.console import exit_for, open_catalog, print_table, say
from burstwatch.cli.options import AsJson, CatalogPath
from burstwatch.core.clock import iso
from burstwatch.core.errors import FileError
from burstwatch.core.events import MIN_EVENT_SCORE

if TYPE_CHECKING:
    from burstwatch.catalog.comparison import Outcome

RESULTS = "found", "missed", "new"


def compare(
    path: CatalogPath,
    lists: Annotated[list[Path], typer.Argument(metavar="LIST...", help="e-CALLISTO lists or SWPC event reports.")],
    min_score: Annotated[float, typer.Option(min=0, max=1, help="The least score of an event.")] = MIN_EVENT_SCORE,
    as_json: AsJson = False,
) -> None:
    """Compare a catalog's events with observers' lists: found, missed and new."""
    from burstwatch.catalog import comparison
    from burstwatch.io.burst_list import read_burst_list
    from burstwatch.io.swpc import is_swpc_report, read_swpc_report

    reports, problems = [], []
    for file in (file for given in lists for file in (sorted(given.rglob("*.txt")) if given.is_dir() else [given])):
        try:
            reports.append((read_swpc_report if is_swpc_report(file) else read_burst_list)(file))
        except FileError as error:
            problems.append(error)
    if not reports:
        exit_for(problems or [FileError(lists[0], "the folder holds no .txt files")], 0)
    warnings = [warning for report in reports for warning in report.warnings]
    for warning in warnings:
        say(f"warning: {warning}")
    with open_catalog(path) as catalog, catalog.reading():
        outcomes, not_scanned = comparison.compare(catalog, reports, min_score)

    rows, counts = list(map(_row, outcomes)), Counter(outcome.result for outcome in outcomes)
    if as_json:
        totals = {result: counts[result] for result in RESULTS} | {"not_scanned": not_scanned}
        print(json.dumps(totals | {"warnings": warnings, "rows": rows}, indent=1))
    else:
        shown = "result", "start", "end", "type", "score", "listed_start", "listed_type", "flare"
        cuts = {"start": slice(19), "end": slice(11, 19), "listed_start": slice(11, 16)}
        cells = [[row[name][cuts[name]] if row[name] and name in cuts else row[name] for name in shown] for row in rows]
        print_table([shown, *cells])
        print(
            ", ".join([*(f"{counts[result]} {result}" for result in RESULTS), f"{not_scanned} listed but not scanned"])
        )
    exit_for(problems, len(reports))


def _row(outcome: "Outcome") -> dict[str, Any]:
    result, listed, event, flare = outcome
    return {
        "result": result,
        "start": iso(outcome.subject.start),
        "end": iso(outcome.subject.end),
        "listed_type": listed and listed.type,
        "listed_start": listed and iso(listed.start),
        "listed_speed_km_s": listed and listed.speed_km_s,
        "type": event and event.type,
        "score": event and event.score,
        "stations": event and event.stations,
        "event": event and event.id,
        "flare": flare and flare.goes_class,
        "flare_peak": flare and iso(flare.peak),
    }
