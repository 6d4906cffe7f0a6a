from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli import options
from burstwatch.cli.console import counted, exit_for, progress, say, ticking
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.io.discover import walk_files
from burstwatch.pipeline.detect import FILES_PER_WORKER, workers_for
from burstwatch.pipeline.workers import available_cores


def scan(
    path: options.CatalogPath,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH...]", readable=False, help="Files or folders. Without any, the archive."),
    ] = None,
    start: options.Start = None,
    end: options.End = None,
    station: options.StationPatterns = None,
    url: options.ArchiveUrl = None,
    cache: options.Cache = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    model: options.ModelNames = None,
    min_score: options.MinScore = None,
    workers: options.WorkerCount = None,
) -> None:
    """Detect into a catalog, and merge the stations' bursts into events. Only what is new is done."""
    from burstwatch.catalog.database import Catalog
    from burstwatch.catalog.files import waiting_files
    from burstwatch.pipeline.cluster import cluster_workers
    from burstwatch.pipeline.fetch import Request, archive_names
    from burstwatch.pipeline.scan import Scanner

    if not paths and not (start and end):
        raise BurstwatchError("give files or folders, or both --from and --to for the archive")
    request, models = Request(*options.time_span(start, end), station or ()), model_paths(model)
    load_detector(models).threshold(min_score)
    problems, enough = list[FileError](), FILES_PER_WORKER * available_cores()
    files = walk_files(paths or (), problems)
    first = list(islice(files, enough))
    pool = cluster_workers(scheduler) if scheduler else workers_for(len(first) if paths else enough, workers)
    with pool as running, Catalog(path, create=True, durable=False) as catalog:
        scanner = Scanner(catalog, running, models, min_score)
        if paths:
            with progress("Reading headers") as advance:
                scanner.add(ticking(chain(first, files), advance), request)
        else:
            from burstwatch.io.archive import Archive

            with closing(Archive(url)) as archive, progress("Fetching and scanning") as advance:
                names = archive_names(archive, request, problems, say)
                scanner.add_from_archive(archive, names, cache or options.default_cache(path), advance)
        with progress("Scanning", waiting_files(catalog)) as advance:
            scanner.finish(advance=advance)
    say(f"{counted(scanner.new, 'file')} scanned into {path}; {scanner.known} had been scanned before")
    exit_for(sorted({str(p): p for p in problems + scanner.problems}.values(), key=str), scanner.new + scanner.known)
    if not scanner.new + scanner.known:
        raise BurstwatchError("no data: no file is of the stations and times asked for")
