from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import NOTHING_DONE, counted, exit_for, progress, say, ticking
from burstwatch.cli.options import ArchiveUrl, End, Start, StationPatterns, time_span
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.io.atomic import check_writable


def fetch(
    start: Start,
    end: End,
    dest: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Files that are there are not fetched.")],
    station: StationPatterns = None,
    url: ArchiveUrl = None,
) -> None:
    """Download files from the e-CALLISTO archive."""
    from burstwatch.io.archive import Archive
    from burstwatch.pipeline.fetch import Request, archive_names, downloaded

    if not (start and end):
        raise BurstwatchError("give both --from and --to")
    request, problems = Request(*time_span(start, end), station or ()), list[FileError]()
    check_writable(dest)
    with closing(Archive(url)) as archive, progress("Fetching") as advance:
        names = archive_names(archive, request, problems, say)
        count = sum(1 for _ in ticking(downloaded(archive.fetch(names, dest), problems), advance))
    say(f"{counted(count, 'file')} in {dest}")
    exit_for(problems, count)
    if not count:
        raise typer.Exit(NOTHING_DONE)
