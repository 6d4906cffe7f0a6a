"""Rows of a CSV file, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from burstwatch.core.errors import FileError, describe
from burstwatch.io.documents import read_text

DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
Lower = BeforeValidator(str.lower)
Row = TypeVar("Row", bound=BaseModel)


def read_rows(path: Path, model: type[Row]) -> list[tuple[int, Row]]:
    """Each row with its line number. The header is the first line that names the model's required fields."""
    try:
        return list(_parse(read_text(path).splitlines(keepends=True), model))
    except (ValueError, csv.Error) as error:
        raise FileError(path, str(error)) from error


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def _parse(lines: Sequence[str], model: type[Row]) -> Iterator[tuple[int, Row]]:
    top, separator, names = _find_header(lines, {name for name, f in model.model_fields.items() if f.is_required()})
    reader = csv.reader(lines[top + 1 :], delimiter=separator, skipinitialspace=True)
    for row in reader:
        line, cells = top + 1 + reader.line_num, [cell.strip() for cell in row]
        if any(cells[len(names) :]):
            raise ValueError(f"line {line}: more cells than the header has names")
        if any(cells):
            if separator != ",":  # where the comma is not the separator, it may be the decimal mark
                cells = [cell.replace(",", ".") if DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]
            try:
                yield line, model.model_validate({n: cell for n, cell in zip(names, cells, strict=False) if cell})
            except ValidationError as error:
                raise ValueError(f"line {line}: {describe(error)}") from error


def _find_header(lines: Sequence[str], required: set[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower().replace(" ", "_") for cell in cells]
            if required <= set(names):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise ValueError(f"line {number + 1}: the column {twice[0]} appears twice")
                return number, separator, names
    raise ValueError(f"no header line with the columns {', '.join(sorted(required))}")
