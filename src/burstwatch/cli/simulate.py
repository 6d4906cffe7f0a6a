from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.console import counted, progress, say, ticking
from burstwatch.cli.options import NewFolder, Seed
from burstwatch.core.errors import BurstwatchError
from burstwatch.io.discover import find_files


def simulate(
    output: NewFolder,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Observations, one a day.")] = 1,
    minutes: Annotated[float, typer.Option(min=2, max=1440, help="The length of each.")] = 30,
    burst: Annotated[
        list[str] | None, typer.Option(help="I, II, III, IIIs, IV, V or none. May repeat.", show_default="random")
    ] = None,
    interference: Annotated[
        list[str] | None, typer.Option(help="A kind, such as sweeps, or none. May repeat.", show_default="random")
    ] = None,
    band: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="MHz.", show_default="random")
    ] = None,
    background: Annotated[
        list[Path] | None, typer.Option(help="Quiet real files or folders to add to. They set the band and length.")
    ] = None,
    start: Annotated[
        datetime, typer.Option(parser=datetime.fromisoformat, metavar="TIME", help="ISO 8601, UTC.")
    ] = "2025-06-21T10:00",  # type: ignore[assignment]
    split: Annotated[str, typer.Option(help="train, val or test.")] = "train",
    seed: Seed = 0,
) -> None:
    """Write simulated CALLISTO files with labels."""
    from burstwatch.datasets.simulate.files import write_simulated
    from burstwatch.datasets.simulate.inject import BURSTS
    from burstwatch.datasets.simulate.interference import INTERFERENCE
    from burstwatch.pipeline.simulate import Simulation

    backgrounds, problems = find_files(background or [])
    if problems:
        raise problems[0]
    bursts, kinds = _choose(burst, BURSTS, "burst type"), _choose(interference, INTERFERENCE, "interference")
    simulation = Simulation(count, minutes, bursts, kinds, band, backgrounds, start, seed)
    split = _spelled(split, ("train", "val", "test"), "split")
    with progress("Simulating", count) as advance:
        files = write_simulated(ticking(simulation.observations(), advance), output, split)
    say(f"{counted(files, 'file')} and their labels in {output}")


def _choose(options: list[str] | None, known: Collection[str], what: str) -> list[str] | None:
    """Takes `--burst II --burst III` and `--burst II,III` alike."""
    names = [_spelled(name, [*known, "none"], what) for option in options or () for name in option.split(",")]
    return [name for name in names if name != "none"] if names else None


def _spelled(name: str, known: Collection[str], what: str) -> str:
    for candidate in known:
        if candidate.lower() == name.strip().lower():
            return candidate
    raise BurstwatchError(f"unknown {what} {name!r}; choose from {', '.join(known)}")
