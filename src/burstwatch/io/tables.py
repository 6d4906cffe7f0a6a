"""Writes burst tables. The file's extension picks the format."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from burstwatch.core.bursts import TEXT_COLUMNS, TIME_COLUMNS, UNITS, Burst, Bursts
from burstwatch.core.clock import iso
from burstwatch.core.errors import FileError
from burstwatch.io.atomic import atomic_path
from burstwatch.io.csv_rows import as_text

FORMAT = {"burstwatch_format_version": 1}


def write_table(bursts: Iterable[Burst], path: str | Path) -> None:
    """As `.csv`, `.json`, `.ecsv`, `.vot` (or `.votable`, `.xml`) or `.parquet`; whole or not at all."""
    writer = writer_for(Path(path))
    with atomic_path(Path(path)) as scratch:
        writer(Bursts(bursts), scratch)


def writer_for(path: Path) -> Callable[[Bursts, Path], None]:
    try:
        return WRITERS[path.suffix.lower()]
    except KeyError:
        raise FileError(path, f"unknown table format; end the name in {', '.join(WRITERS)}") from None


def print_csv(bursts: Bursts, stream: TextIO) -> None:
    writer = csv.DictWriter(stream, Burst._fields, lineterminator="\n")
    writer.writeheader()
    writer.writerows(record | {name: as_text(record[name]) for name in TEXT_COLUMNS} for record in _records(bursts))


def _records(bursts: Bursts) -> Iterator[dict[str, Any]]:
    for burst in bursts:
        times = {name: iso(getattr(burst, name)) for name in TIME_COLUMNS}
        yield burst._asdict() | times | {"files": ";".join(burst.files)}


def _write_csv(bursts: Bursts, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        print_csv(bursts, file)


def _write_json(bursts: Bursts, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        json.dump(list(_records(bursts)), file, indent=1)
        file.write("\n")


def _write_ecsv(bursts: Bursts, path: Path) -> None:
    table = bursts.to_table()
    table.meta.update(FORMAT)
    table.write(path, format="ascii.ecsv")


def _write_votable(bursts: Bursts, path: Path) -> None:
    from astropy.io.votable import from_table, tree
    from astropy.table import Table

    columns = bursts.columns()
    times = {name: np.datetime_as_string(columns[name], timezone="UTC").astype("S24") for name in TIME_COLUMNS}
    # VOTable's units have no decibel; the column's name says it.
    document = from_table(Table(columns | times, units={name: unit for name, unit in UNITS.items() if unit != "dB"}))
    for name in TIME_COLUMNS:
        document.get_first_table().get_field_by_id_or_name(name).xtype = "timestamp"
    document.infos.extend(tree.Info(name=name, value=str(value)) for name, value in FORMAT.items())
    document.to_xml(str(path))


def _write_parquet(bursts: Bursts, path: Path) -> None:
    frame = bursts.to_pandas()
    frame.attrs.update(FORMAT)
    frame.to_parquet(path, index=False)


WRITERS = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".ecsv": _write_ecsv,
    ".vot": _write_votable,
    ".votable": _write_votable,
    ".xml": _write_votable,
    ".parquet": _write_parquet,
}
