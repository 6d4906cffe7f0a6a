from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import exit_for, progress, say
from burstwatch.cli.dataset.saving import Format, FormatChoice, save
from burstwatch.cli.options import ArchiveUrl, NewFolder, StationPatterns
from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.views.picture import PictureView
from burstwatch.io.atomic import check_new_folder

Downloads = Annotated[
    Path, typer.Option(file_okay=False, help="Keeps fetched files, so that a rerun fetches only the rest.")
]
DRAFT_VIEW = PictureView(style="channels", width=896, height=384)


def rebuild(
    boxes: Annotated[Path, typer.Argument(help="The COCO file of Wang et al. 2025.")],
    output: NewFolder,
    val_days: Annotated[
        list[Path] | None, typer.Option(help="A dataset whose val days go to val here too. May repeat.")
    ] = None,
    url: ArchiveUrl = None,
    downloads: Downloads = Path("downloads"),
) -> None:
    """Fetch the files behind Wang et al.'s boxes, and label them in UTC and MHz."""
    from burstwatch.datasets.online import Fetcher, read_plot_boxes
    from burstwatch.datasets.storage import read_dataset
    from burstwatch.io.archive import Archive

    check_new_folder(output)
    plots, days = read_plot_boxes(boxes), {entry.day for path in val_days or () for entry in read_dataset(path, "val")}
    with closing(Archive(url)) as archive, progress("Fetching", len(plots)) as advance:
        entries = (fetcher := Fetcher(archive, downloads)).rebuild(plots, advance)
    if entries:
        save(
            {name: [e for e in entries if (e.day in days) == (name == "val")] for name in ("train", "val")},
            output,
            Format.FITS,
        )
    exit_for(fetcher.problems, len(entries))


def from_list(
    lists: Annotated[list[Path], typer.Argument(help="Monthly e-CALLISTO burst lists.")],
    output: NewFolder,
    kinds: Annotated[list[str] | None, typer.Option("--type", help="Only this listed type. May repeat.")] = None,
    station: StationPatterns = None,
    form: FormatChoice = Format.LABELME,
    url: ArchiveUrl = None,
    downloads: Downloads = Path("downloads"),
) -> None:
    """Fetch the files of listed bursts, as a set with draft boxes that is ready for labelling."""
    from burstwatch.datasets.online import Fetcher
    from burstwatch.io.archive import Archive
    from burstwatch.io.burst_list import read_burst_list

    check_new_folder(output)
    wanted, bursts = {kind.upper() for kind in kinds or ()}, []
    for report in map(read_burst_list, lists):
        bursts += [row for row in report.bursts if not wanted or wanted & set(row.codes)]
        for warning in report.warnings:
            say(f"warning: {warning}")
    with closing(Archive(url)) as archive:
        files = (fetcher := Fetcher(archive, downloads)).files_of(bursts, station or ())
        with progress("Fetching", len(files)) as advance:
            entries = fetcher.draft(files, advance)
    if entries:
        save({"train": entries}, output, form, [] if form == Format.FITS else [DRAFT_VIEW])
    exit_for(fetcher.problems, len(entries))
    if not entries:
        raise BurstwatchError(f"the archive has no files for the {len(bursts)} listed bursts that were asked for")
