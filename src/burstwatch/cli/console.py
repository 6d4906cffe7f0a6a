"""What all commands print: results on standard output; progress and problems on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

import typer

from burstwatch.core.bursts import Bursts
from burstwatch.core.errors import FileError
from burstwatch.io.tables import print_csv

SOME_INPUT_UNUSED, NOTHING_DONE = 1, 2
LOG_EVERY_S = 10


def say(message: object) -> None:
    print(_printable(str(message)), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[..., None]]:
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
            say(f"{title}: {done:.0f}/{total} {note}".strip())

    yield advance


def print_bursts(bursts: Bursts, readable: bool) -> None:
    """A table for people, or CSV for programs."""
    if not readable:
        print_csv(bursts, sys.stdout)
    elif bursts:
        width = max(len("receiver"), *(len(f"{burst.station} {burst.receiver}") for burst in bursts))
        print(f"{'receiver':{width}}  type  start (UTC)          end       {'MHz':>9}  score  peak dB")
        for b in bursts:
            name, band = _printable(f"{b.station} {b.receiver}"), f"{b.freq_low_mhz:.0f}-{b.freq_high_mhz:.0f}"
            print(
                f"{name:{width}}  {b.type:4}  {b.start:%F %T}  {b.end:%T}  {band:>9}  {b.score:5.2f}  {b.peak_db:7.1f}"
            )


def exit_for(problems: Sequence[FileError], usable_files: int) -> None:
    """Names each problem, and leaves with the status they call for."""
    for problem in problems:
        say(f"error: {problem}")
    if problems:
        raise typer.Exit(SOME_INPUT_UNUSED if usable_files else NOTHING_DONE)


def _printable(text: str) -> str:
    """File names and headers must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
