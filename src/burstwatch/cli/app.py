"""The `burstwatch` command."""

import gc
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from burstwatch.cli import (
    compare,
    dataset,
    demo,
    detect,
    ensemble,
    evaluate,
    explain,
    export,
    fetch,
    finetune,
    models,
    plot,
    scan,
    serve,
    shock,
    simulate,
    stations,
    study,
    train,
    watch,
)
from burstwatch.cli.console import NOTHING_DONE, say
from burstwatch.core.errors import BurstwatchError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    *(demo.demo, detect.detect, plot.plot, shock.shock),
    *(fetch.fetch, scan.scan, export.export, compare.compare, stations.stations, watch.watch, serve.serve),
    *(
        simulate.simulate,
        train.train,
        finetune.finetune,
        evaluate.evaluate,
        study.study,
        explain.explain,
        models.models,
    ),
):
    app.command()(command)
app.add_typer(dataset.app, name="dataset")
app.add_typer(ensemble.app, name="ensemble")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"burstwatch {version('burstwatch')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find, type and measure solar radio bursts in e-CALLISTO spectrograms."""


def main() -> None:
    gc.freeze()  # what was imported lives to the end, and need not be searched for garbage
    try:
        app(prog_name="burstwatch")
    except BurstwatchError as error:
        say(f"error: {error}")
        sys.exit(NOTHING_DONE)
