from typing import Annotated

import typer

from burstwatch.cli.console import exit_for, open_catalog
from burstwatch.cli.dataset.saving import Format, save
from burstwatch.cli.options import CatalogPath, NewFolder, Seed
from burstwatch.core.errors import FileError


def from_reviews(
    path: CatalogPath,
    output: NewFolder,
    val: Annotated[float, typer.Option(min=0, max=0.9, help="The share for validation, in whole days.")] = 0.3,
    seed: Seed = 0,
) -> None:
    """Copy the files that were reviewed, with the reviewers' labels."""
    from burstwatch.datasets.reviewed import reviewed_entries
    from burstwatch.datasets.splits import split_entries

    problems = list[FileError]()
    with open_catalog(path) as catalog, catalog.reading():
        entries = reviewed_entries(catalog, problems)
    if not entries:
        exit_for(problems or [FileError(path, "nothing has been reviewed; `burstwatch serve` is for that")], 0)
    shares = {"train": 1 - val, "val": val * (len({entry.day for entry in entries}) > 1)}
    save(split_entries(entries, shares, "day", seed), output, Format.FITS)
    exit_for(problems, len(entries))
