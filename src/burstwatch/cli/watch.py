import json
import signal
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.catalog.database import Catalog
from burstwatch.cli import options
from burstwatch.cli.console import say
from burstwatch.core.errors import BurstwatchError, extra
from burstwatch.detection.loading import model_paths
from burstwatch.pipeline.workers import Workers

# The archive gets its files late and in bunches.
SILENT_AFTER_MINUTES = {"folder": 45.0, "archive": 180.0}


def watch(
    path: options.CatalogPath,
    folder: Annotated[Path | None, typer.Argument(help="A station's folder. Without one, the archive.")] = None,
    notify: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", envvar="BURSTWATCH_NOTIFY", help="A webhook or an Apprise address. May repeat."),
    ] = None,
    kinds: Annotated[
        list[str] | None, typer.Option("--type", help="A type that alerts. May repeat.", show_default="II, IV")
    ] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="The least score of an event that alerts.")] = 0.8,
    max_age: Annotated[
        float, typer.Option(min=0, metavar="MINUTES", help="Older files found at the start raise no alert.")
    ] = 60,
    silent_after: Annotated[
        float | None,
        typer.Option(min=0, metavar="MINUTES", help="0 never reports silence.", show_default="45; 180 for the archive"),
    ] = None,
    station: options.StationPatterns = None,
    url: options.ArchiveUrl = None,
    cache: options.Cache = None,
    poll: Annotated[float, typer.Option(min=0.1, metavar="SECONDS", help="Between listings of the archive.")] = 120,
    model: options.ModelNames = None,
) -> None:
    """Follow a station's folder, or the archive, into a catalog, and send an alert for each new event."""
    with extra("live"):
        from burstwatch.pipeline.live.sources import ArchivePoll, Folder, Source
        from burstwatch.pipeline.live.targets import open_target
        from burstwatch.pipeline.live.watch import Rules, Watcher
        from burstwatch.pipeline.scan import Scanner

    if folder and station:
        raise BurstwatchError("--station picks stations of the archive; a folder is watched whole")
    targets = [open_target(address, number) for number, address in enumerate(dict.fromkeys(notify or ()), 1)]
    minutes = SILENT_AFTER_MINUTES["folder" if folder else "archive"] if silent_after is None else silent_after
    rules = Rules(options.burst_types(kinds) or ("II", "IV"), min_score, 60 * max_age, 60 * minutes)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Workers(1) as workers, Catalog(path, create=True) as catalog:
        scanner = Scanner(catalog, workers, model_paths(model))
        downloads = cache or options.default_cache(path)
        source: Source = (
            Folder(folder)
            if folder
            else ArchivePoll(url, station or [], downloads, poll, scanner.is_new_in_archive, say)
        )
        with closing(source):
            Watcher(
                scanner, source, targets, rules, lambda alert: print(json.dumps(alert.message), flush=True), say
            ).run()
