"""What all commands print: results on standard output; progress and problems on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TypeVar

import typer

from burstwatch.catalog.database import Catalog
from burstwatch.core.bursts import Bursts
from burstwatch.core.errors import FileError
from burstwatch.io.tables import print_csv

SOME_INPUT_UNUSED, NOTHING_DONE = 1, 2
LOG_EVERY_S = 10
Item = TypeVar("Item")


def say(message: object) -> None:
    print(_printable(str(message)), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yields `advance(amount, note="")`. A terminal gets a bar; a log gets a line every ten seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress, TextColumn

        columns = *Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[note]}")
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(title, total=total, note="")
            yield lambda amount, note="": bar.update(task, advance=amount, note=note)
        return
    done, last_line = 0.0, monotonic()

    def advance(amount: float, note: str = "") -> None:
        nonlocal done, last_line
        done += amount
        if monotonic() - last_line > LOG_EVERY_S:
            last_line = monotonic()
            say(f"{title}: {done:.0f}{f'/{total}' * (total is not None)} {note}".strip())

    yield advance


def ticking(items: Iterable[Item], advance: Callable[[int], None]) -> Iterator[Item]:
    for item in items:
        yield item
        advance(1)


@contextmanager
def open_catalog(path: Path) -> Iterator[Catalog]:
    """For reading."""
    with Catalog(path) as catalog:
        if catalog.value("SELECT 1 FROM pending LIMIT 1"):
            say(f"warning: {path}: a scan is under way or was interrupted, so some results are still to come")
        yield catalog


def print_bursts(bursts: Bursts, readable: bool) -> None:
    """A table for people, or CSV for programs."""
    if not readable:
        print_csv(Bursts, bursts, sys.stdout)
    elif bursts:
        rows: list[list[object]] = [["receiver", "type", "start (UTC)", "end", "MHz", "score", "peak dB"]]
        for b in bursts:
            place = f"{b.start:%F %T}", f"{b.end:%T}", f"{b.freq_low_mhz:.0f}-{b.freq_high_mhz:.0f}"
            rows.append([f"{b.station} {b.receiver}", b.type, *place, f"{b.score:.2f}", f"{b.peak_db:.1f}"])
        print_table(rows)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """In plain aligned columns, which are never wrapped or read as markup."""
    cells = [list(map(_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def exit_for(problems: Sequence[FileError], usable_files: int) -> None:
    """Names each problem, and leaves with the status they call for."""
    for problem in problems:
        say(f"error: {problem}")
    if problems:
        raise typer.Exit(SOME_INPUT_UNUSED if usable_files else NOTHING_DONE)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else _printable(str(value))


def _printable(text: str) -> str:
    """File names and headers must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
