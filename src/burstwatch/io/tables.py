"""Writes tables of bursts, events or other rows. The file's extension picks the format."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from burstwatch.core.bursts import Burst, Bursts
from burstwatch.core.clock import iso
from burstwatch.core.errors import FileError
from burstwatch.core.rows import Rows
from burstwatch.io.atomic import atomic_path
from burstwatch.io.csv_rows import as_text

FORMAT = {"burstwatch_format_version": 1}
Writer = Callable[[type[Rows], Iterable[Any], Path], None]


def write_table(rows: Rows | Iterable[Burst], path: str | Path) -> None:
    """As `.csv`, `.json`, `.ecsv`, `.vot` (or `.votable`, `.xml`) or `.parquet`; whole or not at all."""
    table = rows if isinstance(rows, Rows) else Bursts(rows)
    write_rows(type(table), table, Path(path))


def write_rows(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    """CSV and JSON are written as the rows come, so they may be any number."""
    writer = writer_for(path)
    with atomic_path(path) as scratch:
        writer(kind, rows, scratch)


def writer_for(path: Path) -> Writer:
    try:
        return WRITERS[path.suffix.lower()]
    except KeyError:
        raise FileError(path, f"unknown table format; end the name in {', '.join(WRITERS)}") from None


def print_csv(kind: type[Rows], rows: Iterable[Any], stream: TextIO) -> None:
    writer, texts = csv.writer(stream, lineterminator="\n"), kind.names_of(str, tuple[str, ...])
    writer.writerow(kind.row._fields)
    writer.writerows((row | {name: as_text(row[name]) for name in texts}).values() for row in to_records(kind, rows))


def to_records(kind: type[Rows], rows: Iterable[Any]) -> Iterator[dict[str, Any]]:
    times, lists = kind.names_of(datetime), kind.names_of(tuple[str, ...])
    for record in map(kind.row._asdict, rows):
        yield record | {name: iso(record[name]) for name in times} | {name: ";".join(record[name]) for name in lists}


def _write_csv(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        print_csv(kind, rows, file)


def _write_json(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        file.writelines(f"{',' * bool(n)}\n{json.dumps(record)}" for n, record in enumerate(to_records(kind, rows)))
        file.write("\n]\n")


def _write_ecsv(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    table = kind(rows).to_table()
    table.meta.update(FORMAT)
    table.write(path, format="ascii.ecsv")


def _write_votable(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    from astropy.io.votable import from_table, tree
    from astropy.table import Table

    columns = kind(rows).columns()
    times = {n: np.datetime_as_string(columns[n], timezone="UTC").astype("S24") for n in kind.names_of(datetime)}
    # VOTable's units have no decibel; the column's name says it.
    document = from_table(Table(columns | times, units={n: unit for n, unit in kind.units().items() if unit != "dB"}))
    for name in times:
        document.get_first_table().get_field_by_id_or_name(name).xtype = "timestamp"
    document.infos.extend(tree.Info(name=name, value=str(value)) for name, value in FORMAT.items())
    document.to_xml(str(path))


def _write_parquet(kind: type[Rows], rows: Iterable[Any], path: Path) -> None:
    frame = kind(rows).to_pandas()
    frame.attrs.update(FORMAT)
    frame.to_parquet(path, index=False)


WRITERS: dict[str, Writer] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".ecsv": _write_ecsv,
    ".vot": _write_votable,
    ".votable": _write_votable,
    ".xml": _write_votable,
    ".parquet": _write_parquet,
}
