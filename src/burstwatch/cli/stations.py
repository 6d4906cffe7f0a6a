import json
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli import options
from burstwatch.cli.console import counted, open_catalog, print_table
from burstwatch.io.tables import to_records, write_table


def stations(
    path: options.CatalogPath,
    start: options.Start = None,
    end: options.End = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", dir_okay=False, help="Also write a table.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show each receiver's health, and how often the network agrees by chance."""
    from burstwatch.catalog.health import Healths, chance_rate, receiver_health

    with open_catalog(path) as catalog, catalog.reading():
        span = options.time_span(start, end)
        receivers, chance = receiver_health(catalog, *span), chance_rate(catalog, *span)
    if output:
        write_table(receivers, output)
    if as_json:
        print(json.dumps({"receivers": list(to_records(Healths, receivers)), "network": chance._asdict()}, indent=1))
        return
    rows: list[list[object]] = [
        [
            "receiver",
            "MHz",
            "days",
            "hours",
            "last data",
            "bad channels",
            "clock",
            "bursts",
            "at night",
            "events seen",
            "",
        ]
    ]
    for r in receivers:
        clock = None if r.clock_offset_s is None else f"{r.clock_offset_s:+.0f} s"
        seen = None if r.share_seen is None else f"{r.share_seen:.0%} of {r.events_expected}"
        coverage = f"{r.freq_low_mhz:.0f}-{r.freq_high_mhz:.0f}", r.days, f"{r.hours:.1f}", f"{r.last_data:%F %R}"
        bad = f"{r.masked_channels:.0f} masked, {r.noisy_channels:.0f} noisy"
        rows.append(
            [f"{r.station} {r.receiver}", *coverage, bad, clock, r.bursts, r.night_triggers, seen, r.coordinates_doubt]
        )
    print_table(rows)
    if chance.days:
        print(
            f"\nEvents of two sites or more: {chance.shared_events_per_day:g} a day. By chance, with the sites slid "
            f"in time: {chance.chance_events_per_day:g} a day. From {counted(chance.days, 'day')}."
        )
